// What a graph or a cloud holds, in lines for people to read.

import { describeRelation, describeType, type Graph, nodeIds } from "../index.js";
import type { PointCloud } from "../io/index.js";

const SHOWN_LABELS = 3;

const listing = (title: string, names: string[]): string[] =>
  names.length > 0 ? [`${title}: ${names.join(", ")}`] : [];

export const nodeAttributeNames = (graph: Graph): string[] => [
  ...new Set(graph.nodeTypes.flatMap((type) => describeType(graph, type).attributes)),
];

export const edgeAttributeNames = (graph: Graph): string[] => [
  ...new Set(graph.relations.flatMap((relation) => describeRelation(graph, relation).attributes)),
];

/** Such as "paid_at of order", or just the name in a homogeneous graph. */
function describeDates(graph: Graph): string[] {
  const of = (name: string, owner: string): string => (graph.isHeterogeneous ? `${name} of ${owner}` : name);
  const relations = graph.relations.map((relation) => describeRelation(graph, relation));
  return [
    ...graph.nodeTypes.flatMap((type) => {
      const { dates, inheritedDates } = describeType(graph, type);
      return dates.map((name) => of(name, type) + (inheritedDates.includes(name) ? " (inherited)" : ""));
    }),
    ...edgeAttributeNames(graph).flatMap((name) =>
      relations.filter(({ dates }) => dates.includes(name)).map((relation) => of(name, relation.name)),
    ),
  ];
}

export function describeGraph(graph: Graph): string[] {
  const types = graph.nodeTypes.map((type) => {
    const [count, present] = [graph.numNodes(type), nodeIds(graph, type)];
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
  return [
    `${graph.numNodes()} nodes`,
    ...types,
    `${graph.numEdges()} edges`,
    ...relations,
    ...listing("node attributes", nodeAttributeNames(graph)),
    ...listing("edge attributes", edgeAttributeNames(graph)),
    ...listing("dates", describeDates(graph)),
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
