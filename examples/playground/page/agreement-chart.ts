// A line chart of how well the embedding agrees with the groups, stage by stage.
import { svg } from "./dom.js";

const MARGIN = { left: 44, right: 14, top: 14, bottom: 44 };
const SHARES = [0, 0.25, 0.5, 0.75, 1];
const STAGES_PER_TICK = 5;

/** `agreements` begin at stage 1. The chart fills `frame`, at a unit to the pixel. */
export function drawAgreement(agreements: number[], numStages: number, chance: number, frame: Element): SVGElement {
  const { clientWidth: width, clientHeight: height } = frame;
  const x = (stage: number): number => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * stage) / numStages;
  const y = (share: number): number => MARGIN.top + (height - MARGIN.top - MARGIN.bottom) * (1 - share);
  const level = (share: number, style: string): SVGElement =>
    svg("path", { class: style, d: `M${x(0)} ${y(share)}H${x(numStages)}` });
  const label = (text: string, left: number, top: number, anchor: string): SVGElement =>
    svg("text", { x: left, y: top, "text-anchor": anchor }, text);

  const ticks = Array.from({ length: numStages / STAGES_PER_TICK + 1 }, (_, tick) => tick * STAGES_PER_TICK);
  const corners = agreements.map((share, i) => [x(i + 1), y(share)]);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Agreement by the number of walks from each node" },
    ...SHARES.flatMap((share) => [level(share, "grid"), label(`${100 * share}%`, x(0) - 8, y(share) + 4, "end")]),
    ...ticks.map((stage) => label(String(stage), x(stage), y(0) + 18, "middle")),
    label("walks from each node", x(numStages / 2), height - 6, "middle"),
    level(chance, "chance"),
    label("by chance", x(numStages), y(chance) + 16, "end"),
    svg("polyline", { points: corners.join(" ") }),
    ...corners.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 })),
  );
}
