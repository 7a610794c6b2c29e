// What a graph or a cloud holds, in lines for people to read.

import { describeRelation, describeType, Graph, nodeIds } from "../index.js";
import type { PointCloud } from "../io/index.js";
import type { PagedGraph } from "../paged/index.js";

const SHOWN_LABELS = 3;

const listing = (title: string, names: string[]): string[] =>
  names.length > 0 ? [`${title}: ${names.join(", ")}`] : [];

export const nodeAttributeNames = (graph: Graph | PagedGraph): string[] => [
  ...new Set(graph.nodeTypes.flatMap((type) => describeType(graph, type).attributes)),
];

export const edgeAttributeNames = (graph: Graph | PagedGraph): string[] => [
  ...new Set(graph.relations.flatMap((relation) => describeRelation(graph, relation).attributes)),
];

/** Such as "paid_at of order", or just the name in a homogeneous graph. */
function describeDates(graph: Graph | PagedGraph): string[] {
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

async function describeNodes(graph: Graph | PagedGraph, type: string): Promise<string> {
  const count = graph.numNodes(type);
  const present = graph instanceof Graph ? nodeIds(graph, type) : undefined;
  const numPresent = present?.length ?? count;
  const ids = Array.from({ length: Math.min(SHOWN_LABELS, numPresent) }, (_, i) => present?.[i] ?? i);
  const shown = [...(await graph.labelsOf(ids, type)), ...(numPresent > SHOWN_LABELS ? ["..."] : [])].join(", ");
  return `  ${type}: ${count} (${shown})${count > numPresent ? `, of which ${count - numPresent} removed` : ""}`;
}

function describeDegrees(graph: Graph, relation: string): string {
  const [most, mostOut] = [graph.inDegrees(relation), graph.outDegrees(relation)].map((degrees) =>
    degrees.reduce((a, b) => Math.max(a, b), 0),
  );
  return ` (at most ${most} into a node, and ${mostOut} out of one)`;
}

/** Of a paged graph it leaves out degrees and removed nodes, for which much of the file would be read. */
export async function describeGraph(graph: Graph | PagedGraph): Promise<string[]> {
  const types = await Promise.all(graph.nodeTypes.map((type) => describeNodes(graph, type)));
  const relations = graph.relations.map(
    (name) => `  ${name}: ${graph.numEdges(name)}${graph instanceof Graph ? describeDegrees(graph, name) : ""}`,
  );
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
