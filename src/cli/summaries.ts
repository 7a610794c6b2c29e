// What a graph or a cloud holds, in lines for people to read.
import type { Graph } from "../graph/graph.js";
import type { Layout } from "../graph/layout.js";
import { nodeAttributeNames } from "../graph/names.js";
import { storeOf } from "../graph/reader.js";
import type { PointCloud } from "../io/index.js";
import { presentNodes } from "./node-types.js";

const SHOWN_LABELS = 3;

const listing = (title: string, names: string[]): string[] =>
  names.length > 0 ? [`${title}: ${names.join(", ")}`] : [];

/** Such as "paid_at of order", or just the name in a homogeneous graph. */
function describeDates({ schema, types, relations, edgeAttributes }: Layout): string[] {
  const of = (name: string, owner: { name: string }): string =>
    schema.heterogeneous ? `${name} of ${owner.name}` : name;
  return [
    ...types.flatMap((type) =>
      [...type.dates].map((name) => of(name, type) + (type.inheritedDates.has(name) ? " (inherited)" : "")),
    ),
    ...[...edgeAttributes.values()].flatMap(({ name, dates }) => [...dates].map((index) => of(name, relations[index]))),
  ];
}

export function describeGraph(graph: Graph): string[] {
  const types = graph.nodeTypes.map((type) => {
    const [count, present] = [graph.numNodes(type), presentNodes(graph, type)];
    const first = graph.labelsOf(present.subarray(0, SHOWN_LABELS), type);
    const shown = [...first, ...(present.length > SHOWN_LABELS ? ["..."] : [])].join(", ");
    return `  ${type}: ${count} (${shown})${count > present.length ? `, of which ${count - present.length} removed` : ""}`;
  });
  const relations = graph.relations.map((relation) => {
    const [most, mostOut] = [graph.inDegrees(relation), graph.outDegrees(relation)].map((degrees) =>
      degrees.reduce((a, b) => Math.max(a, b), 0),
    );
    return `  ${relation}: ${graph.numEdges(relation)} (at most ${most} into a node, and ${mostOut} out of one)`;
  });
  // The public way to the names, toCSC, would copy the whole graph.
  const { layout } = storeOf(graph);
  return [
    `${graph.numNodes()} nodes`,
    ...types,
    `${graph.numEdges()} edges`,
    ...relations,
    ...listing("node attributes", nodeAttributeNames(layout)),
    ...listing("edge attributes", [...layout.edgeAttributes.keys()]),
    ...listing("dates", describeDates(layout)),
  ];
}

export function describeCloud({ points, dim, attributes }: PointCloud): string[] {
  let finite = 0;
  for (let at = 0; at < points.length; at += dim) if (points.subarray(at, at + dim).every(Number.isFinite)) finite++;
  return [
    `${points.length / dim} points of ${dim} float${8 * points.BYTES_PER_ELEMENT} coordinates, ${finite} of them finite`,
    ...listing("attributes", Object.keys(attributes)),
  ];
}
