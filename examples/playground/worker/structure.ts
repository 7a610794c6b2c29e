// The communities of sampled nodes, and the path between two nodes.
import { findCommunities, findPath } from "hopkit";
import type { DrawnSample, GraphSamples } from "../protocol.js";
import { type Dataset, nameNode } from "./datasets.js";
import type { Root } from "./root.js";
import { timed } from "./timing.js";

/** They are found once for a graph, when first asked for. */
export function markCommunities(dataset: Dataset, samples: DrawnSample[]): GraphSamples["communities"] {
  dataset.communities ??= findCommunities(dataset.graph, { seed: 1 });
  const { communities, count, modularity } = dataset.communities;
  for (const node of samples.flatMap(({ nodes }) => nodes)) {
    const ofType = ArrayBuffer.isView(communities) ? communities : communities[dataset.graph.nodeTypes[node.type]];
    node.community = ofType[node.id];
  }
  return { count, modularity };
}

export function pathBetween(dataset: Dataset, from: Root, to: Root): GraphSamples["path"] {
  const { result, ms } = timed("path", () => findPath(dataset.graph, from.byType, to.byType, { undirected: true }));
  return {
    call: "findPath(graph, root, end, { undirected: true })",
    ms,
    nodes: Array.from(result?.nodes ?? [], (id, i) => nameNode(dataset, result?.types?.[i] ?? from.type, id)),
  };
}
