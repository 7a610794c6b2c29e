// Writes a graph as GraphML, with integer columns on its nodes.
import { type ByType, describeRelation, type Graph, nodeIds, type RelationDescription, type Shape } from "../index.js";
import { nodeNames, partOf } from "./node-types.js";
import { lines } from "./output.js";
import { xmlId, xmlText } from "./text.js";

export type NodeColumns = Record<string, ByType<Shape, Int32Array>>;

/** By type, and then by node id. */
type XmlIds = Record<string, string[]>;

const key = (owner: "node" | "edge", name: string, type: string): string =>
  `<key id="${name}" for="${owner}" attr.name="${name}" attr.type="${type}"/>`;

const data = (name: string, value: string | number): string => `<data key="${name}">${value}</data>`;

function xmlIdsOf(graph: Graph, type: string): string[] {
  const everyId = new Int32Array(graph.numNodes(type)).map((_, id) => id);
  return nodeNames(graph, everyId, type).map(xmlId);
}

function nodeElements(graph: Graph, type: string, xmlIds: XmlIds, columns: NodeColumns): Generator<Uint8Array> {
  const ids = nodeIds(graph, type);
  const labels = graph.labelsOf(ids, type);
  const typeData = graph.isHeterogeneous ? data("type", xmlText(type)) : "";
  return lines(ids.length, (row) => {
    const values = Object.entries(columns).map(([name, column]) => data(name, partOf(column, type)[ids[row]]));
    return `<node id="${xmlIds[type][ids[row]]}">${data("label", xmlText(labels[row]))}${typeData}${values.join("")}</node>`;
  });
}

/** The positions of an undirected relation's edges, each of which is stored both ways under one id. */
function oneWay(ids: Int32Array): Int32Array {
  const isSeen = new Uint8Array(ids.reduce((highest, id) => Math.max(highest, id), -1) + 1);
  return ids.map((_, at) => at).filter((at) => isSeen[ids[at]]++ === 0);
}

function edgeElements(
  graph: Graph,
  relation: RelationDescription,
  xmlIds: XmlIds,
  weights?: string,
): Generator<Uint8Array> {
  const { name, source, target, isUndirected, attributes } = relation;
  const { src, dst, ids } = graph.edges(name);
  const kept = isUndirected ? oneWay(ids) : undefined;
  const [sources, targets] = [xmlIds[source], xmlIds[target]];
  const values = weights !== undefined && attributes.includes(weights) && graph.edgeAttribute(weights, name);
  const relationData = graph.isHeterogeneous ? data("relation", xmlText(name)) : "";
  return lines((kept ?? ids).length, (row) => {
    const at = kept?.[row] ?? row;
    const ends = `source="${sources[src[at]]}" target="${targets[dst[at]]}" directed="${!isUndirected}"`;
    return `<edge ${ends}>${relationData}${values ? data("weight", values[ids[at]]) : ""}</edge>`;
  });
}

/** Generated reverses are left out. The attribute `weights` is written as `weight`, where Gephi looks for it. */
export function* graphml(graph: Graph, columns: NodeColumns, weights?: string): Generator<Uint8Array> {
  const relations = graph.relations
    .map((name) => describeRelation(graph, name))
    .filter(({ isGenerated }) => !isGenerated);
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    key("node", "label", "string"),
    ...(graph.isHeterogeneous ? [key("node", "type", "string"), key("edge", "relation", "string")] : []),
    ...Object.keys(columns).map((name) => key("node", name, "int")),
    ...(weights === undefined ? [] : [key("edge", "weight", "double")]),
    `<graph edgedefault="${relations.every(({ isUndirected }) => isUndirected) ? "undirected" : "directed"}">\n`,
  ];
  yield Buffer.from(head.join("\n"));
  const xmlIds = Object.fromEntries(graph.nodeTypes.map((type) => [type, xmlIdsOf(graph, type)]));
  for (const type of graph.nodeTypes) yield* nodeElements(graph, type, xmlIds, columns);
  for (const relation of relations) yield* edgeElements(graph, relation, xmlIds, weights);
  yield Buffer.from("</graph>\n</graphml>\n");
}
