// The fastest library's median time over hopkit's, as bars that grow from 1× on a log scale.
import type { Results } from "../results.js";
import { comparisons } from "./comparisons.js";
import { times } from "./format.js";

const WIDTH = 820;
const NAMES_END = 150;
const PLOT = { left: 170, right: 690, top: 56 };
const ROW_HEIGHT = 20;
const BAR_HEIGHT = 12;
const TITLE = "hopkit's speed over the fastest library's (log scale)";

// The chart has its own backdrop, since a page's theme need not be the one that the media query sees.
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 15px; font-weight: 600 }
  .value { font-size: 11px }
  .backdrop { fill: #fff }
  .grid { stroke: #d8dee4 }
  .parity { stroke: #1f2328 }
  .bar { fill: #2f7ed8 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 }
    .backdrop { fill: #0d1117 }
    .grid { stroke: #30363d }
    .parity { stroke: #e6edf3 }
  }
`;

const escaped = (content: string): string => content.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const text = (x: number, y: number, content: string, attributes = ""): string =>
  `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${escaped(content)}</text>`;

/** The stretch of 1, 2, 5, 10, ... that covers all the ratios, and 1. */
function ticksAround(ratios: number[]): number[] {
  const ladder = Array.from({ length: 13 }, (_, decade) => [1, 2, 5].map((step) => step * 10 ** (decade - 6))).flat();
  const [least, most] = [Math.min(1, ...ratios), Math.max(2, ...ratios)];
  return ladder.slice(
    ladder.findLastIndex((tick) => tick <= least),
    ladder.findIndex((tick) => tick >= most) + 1,
  );
}

export function chart({ cases }: Results): string {
  const bars = comparisons(cases);
  const ticks = ticksAround(bars.map(({ ratio }) => ratio));
  const pixelsPerLog = (PLOT.right - PLOT.left) / Math.log(ticks[ticks.length - 1] / ticks[0]);
  const xOf = (ratio: number): number => Math.round(PLOT.left + pixelsPerLog * Math.log(ratio / ticks[0]));
  const yOf = (row: number): number => PLOT.top + 4 + row * ROW_HEIGHT;
  const bottom = yOf(bars.length);

  const axis = ticks.flatMap((tick) => [
    `<path d="M${xOf(tick)} ${PLOT.top}V${bottom}" class="${tick === 1 ? "parity" : "grid"}"/>`,
    text(xOf(tick), PLOT.top - 6, times(tick), 'text-anchor="middle"'),
  ]);
  const rows = bars.flatMap(({ name, fastest, ratio }, row) => {
    const [left, right, y] = [xOf(Math.min(1, ratio)), xOf(Math.max(1, ratio)), yOf(row)];
    return [
      text(NAMES_END, y + 10, name, 'text-anchor="end"'),
      `<rect x="${left}" y="${y}" width="${right - left}" height="${BAR_HEIGHT}" class="bar"/>`,
      text(right + 5, y + 10, `${times(ratio)} ${fastest.implementation}`, 'class="value"'),
    ];
  });
  const height = bottom + 12;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${TITLE}</title>`,
    `<style>${STYLE}</style>`,
    `<rect width="${WIDTH}" height="${height}" rx="6" class="backdrop"/>`,
    text(PLOT.left, 24, TITLE, 'class="title"'),
    ...axis,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
