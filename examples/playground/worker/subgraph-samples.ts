// An HGT sample and a neighbour sample of about the same size, with their nodes named for the page.
import { type Graph, type Heterogeneous, type Shape, type Subgraph, sampleHgt, sampleNeighbors } from "hopkit";
import type { DrawnSample, GraphQuery, GraphSamples, NamedNode } from "../protocol.js";
import { type Dataset, endTypes, nameNode } from "./datasets.js";
import type { Root } from "./root.js";
import { timed } from "./timing.js";

const FANOUTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24];
const UNEVENNESS_PENALTY = 0.05;

/** A homogeneous graph's bare values, as the records of a heterogeneous one. */
export function asRecords(
  graph: Pick<Graph, "isHeterogeneous" | "nodeTypes" | "relations">,
  sample: Subgraph<Shape>,
): Subgraph<Heterogeneous> {
  if (graph.isHeterogeneous) return sample as Subgraph<Heterogeneous>;
  return {
    nodes: { [graph.nodeTypes[0]]: sample.nodes },
    nodesPerHop: { [graph.nodeTypes[0]]: sample.nodesPerHop },
    edges: { [graph.relations[0]]: sample.edges },
  } as Subgraph<Heterogeneous>;
}

/** `name` is given a node's type, its id, and its position among the sample's nodes of that type. */
export function flatten(
  root: Root,
  records: Subgraph<Heterogeneous>,
  name: (type: string, id: number, i: number) => NamedNode,
): Pick<DrawnSample, "hops" | "nodes" | "edges"> {
  const nodes: DrawnSample["nodes"] = [];
  const firstOfType = new Map<string, number>();
  for (const type of new Set([root.type, ...Object.keys(records.nodes)])) {
    firstOfType.set(type, nodes.length);
    const hops = records.nodesPerHop[type].flatMap((size, hop) => Array<number>(size).fill(hop));
    for (const [i, id] of records.nodes[type].entries()) nodes.push({ ...name(type, id, i), id, hop: hops[i] });
  }
  const edges = Object.entries(records.edges).flatMap(([relation, { src, dst }]) => {
    const [firstSource, firstTarget] = endTypes(relation).map((type) => firstOfType.get(type) ?? 0);
    return Array.from(src, (source, i): [number, number] => [firstSource + source, firstTarget + dst[i]]);
  });
  return { hops: records.nodesPerHop[root.type].length - 1, nodes, edges };
}

/** Neighbour sampling has no size option, so this searches for fanouts that give about this size, preferring even ones. */
function fanoutsForSize(size: number, hops: number, sizeWith: (fanouts: number[]) => number): number[] {
  let best = { fanouts: [] as number[], miss: Number.POSITIVE_INFINITY };
  for (const first of FANOUTS) {
    for (const later of FANOUTS) {
      const fanouts = [first, ...Array<number>(hops - 1).fill(later)];
      const excess = sizeWith(fanouts) - size;
      const miss = Math.abs(excess) / size + UNEVENNESS_PENALTY * Math.abs(Math.log2(first / later));
      if (miss <= best.miss) best = { fanouts, miss };
      if (excess > 0) break;
    }
  }
  return best.fanouts;
}

export function sampleSubgraphs(
  dataset: Dataset,
  root: Root,
  { hops, perHop, seed }: GraphQuery,
): Pick<GraphSamples, "hgt" | "neighbors"> {
  const { graph } = dataset;
  const sizeOf = (sample: Subgraph<Shape>): number =>
    Object.values(asRecords(graph, sample).nodes).reduce((sum, ids) => sum + ids.length, 0);
  const drawn = (sample: Subgraph<Shape>) =>
    flatten(root, asRecords(graph, sample), (type, id) => nameNode(dataset, type, id));

  const numSamples = Array<number>(hops).fill(perHop);
  const hgt = timed("hgt", () => sampleHgt(graph, root.byType, { numSamples, seed }));
  const sampleWith = (fanouts: number[]) => sampleNeighbors(graph, root.byType, { fanouts, seed });
  const fanouts = fanoutsForSize(sizeOf(hgt.result), hops, (tried) => sizeOf(sampleWith(tried)));
  const neighbors = timed("neighbors", () => sampleWith(fanouts));
  return {
    hgt: {
      call: `sampleHgt(graph, root, { numSamples: [${numSamples.join(", ")}] })`,
      ms: hgt.ms,
      ...drawn(hgt.result),
    },
    neighbors: {
      call: `sampleNeighbors(graph, root, { fanouts: [${fanouts.join(", ")}] })`,
      ms: neighbors.ms,
      ...drawn(neighbors.result),
    },
  };
}
