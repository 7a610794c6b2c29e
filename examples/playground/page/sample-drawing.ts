// Draws a subgraph, with a shape for each type and a ring for each hop.
import type { DrawnSample, NamedNode } from "../protocol.js";
import { svg, typeClass } from "./dom.js";
import { shorten } from "./format.js";
import { radialLayout } from "./radial-layout.js";
import { RayLabels } from "./ray-labels.js";

/** The pixels between the outer ring and the frame's side, and the least share of the width that this ring's radius has. */
const LABEL_ROOM = 94;
const SMALLEST_RADIUS = 0.22;
const SPIRAL_STEPS = 32;
const SHAPES = ["M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M-4.5-4.5h9v9h-9z", "M0-7L7 0L0 7L-7 0z"];

/** Gives a class. */
export type ColourOf = (node: DrawnSample["nodes"][number]) => string;

const point = (angle: number, radius: number): string =>
  `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;

/** Stays between its two rings, where a plain curve to a distant angle would cut through the centre. */
function spiral(startAngle: number, startRadius: number, endAngle: number, endRadius: number): string {
  const corners = Array.from({ length: SPIRAL_STEPS + 1 }, (_, step) => {
    const along = step / SPIRAL_STEPS;
    const eased = along * along * (3 - 2 * along);
    return point(startAngle + eased * (endAngle - startAngle), startRadius + along * (endRadius - startRadius));
  });
  return `M${corners.join("L")}`;
}

export function typeMark(type: number, colour = typeClass(type)): SVGElement {
  const attributes = { viewBox: "-7 -7 14 14", class: `mark ${colour}`, "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: SHAPES[type % SHAPES.length] }));
}

/** Fills `frame` at a unit to the pixel, so that labels keep their size on a small screen. */
export function drawSample(
  sample: DrawnSample,
  colourOf: ColourOf,
  frame: Element,
  onPick: (node: NamedNode) => void,
): SVGElement {
  const { clientWidth: width, clientHeight: height } = frame;
  const { hops, nodes, edges } = sample;
  const places = radialLayout(sample);
  const outerRadius = Math.max(SMALLEST_RADIUS * width, Math.min(width, height) / 2 - LABEL_ROOM);
  const radiusOf = (hop: number): number => (outerRadius * hop) / hops;
  const labels = new RayLabels(frame);

  const rings = Array.from({ length: hops }, (_, hop) => svg("circle", { class: "ring", r: radiusOf(hop + 1) }));

  // An edge and its reverse are drawn once.
  const links = new Map<string, SVGElement>();
  for (const edge of edges) {
    const [inner, outer] = edge.toSorted((a, b) => nodes[a].hop - nodes[b].hop || a - b);
    if (inner === outer || links.has(`${inner} ${outer}`)) continue;
    const [from, to] = [radiusOf(nodes[inner].hop), radiusOf(nodes[outer].hop)];
    const [start, end] = [places[inner === 0 ? outer : inner].angle, places[outer].angle];
    const isBranch = places[outer].parent === inner;
    const d = isBranch
      ? spiral(start, from, end, to)
      : `M${point(start, from)}C${point(start, 0.6 * from)} ${point(end, 0.6 * from)} ${point(end, to)}`;
    const style = isBranch ? `branch ${colourOf(nodes[outer])}` : "crossing";
    links.set(`${inner} ${outer}`, svg("path", { d, class: style }));
  }

  const marks = nodes.map((node, i) => {
    const { angle, isLeaf } = places[i];
    const mark = svg(
      "g",
      { class: `node ${colourOf(node)}`, transform: `translate(${point(angle, radiusOf(node.hop))})` },
      svg("title", {}, node.description),
      svg("path", { d: SHAPES[node.type % SHAPES.length], transform: `scale(${i === 0 ? 1.9 : 1})` }),
    );
    if (i === 0) mark.append(svg("text", { class: "root", y: 22, "text-anchor": "middle" }, shorten(node.label, 20)));
    else if (isLeaf) mark.append(labels.place(node.label, angle, radiusOf(node.hop)) ?? "");
    mark.addEventListener("click", () => onPick(node));
    return mark;
  });

  const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  const name = `${nodes.length} nodes within ${hops} hops of ${nodes[0].label}`;
  return svg("svg", { viewBox, role: "img", "aria-label": name }, ...rings, ...links.values(), ...marks.reverse());
}
