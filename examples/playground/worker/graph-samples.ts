// Runs the four graph samplers from one root, and names the nodes for the page.
import {
  type Heterogeneous,
  HopkitError,
  randomWalk,
  type Shape,
  type Subgraph,
  sampleHgt,
  sampleNeighbors,
  samplePinSage,
} from "hopkit";
import type { DrawnSample, GraphQuery, GraphSamples, NamedNode } from "../protocol.js";
import { type Dataset, endTypes } from "./datasets.js";
import { timed } from "./timing.js";

const FANOUTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24];
const UNEVENNESS_PENALTY = 0.05;
const NUM_TRACES = 7;
const NUM_PINSAGE_WALKS = 2000;

function findRoot({ graph, rootType, senses }: Dataset, label: string): Int32Array {
  try {
    return graph.idsOf([senses ? label.trim().toLowerCase() : label], rootType);
  } catch (error) {
    if (!(error instanceof HopkitError)) throw error;
    const hint = senses ? " Try a dictionary form, such as “ice cream”." : "";
    throw new Error(`This graph has no ${rootType} “${label}”.${hint}`);
  }
}

function nameNode({ graph, senses }: Dataset, typeName: string, id: number): NamedNode {
  const description = senses && typeName === "sense" ? senses[id] : graph.labelsOf([id], typeName)[0];
  const label = senses && typeName === "sense" ? description.split(/[,:]/)[0] : description;
  return { type: graph.nodeTypes.indexOf(typeName), label, description };
}

/** A homogeneous graph's bare values, as the records of a heterogeneous one. */
function asRecords({ graph }: Dataset, sample: Subgraph<Shape>): Subgraph<Heterogeneous> {
  if (graph.isHeterogeneous) return sample as Subgraph<Heterogeneous>;
  return {
    nodes: { [graph.nodeTypes[0]]: sample.nodes },
    nodesPerHop: { [graph.nodeTypes[0]]: sample.nodesPerHop },
    edges: { [graph.relations[0]]: sample.edges },
  } as Subgraph<Heterogeneous>;
}

function flatten(dataset: Dataset, sample: Subgraph<Shape>): Pick<DrawnSample, "nodes" | "edges"> {
  const records = asRecords(dataset, sample);
  const nodes: DrawnSample["nodes"] = [];
  const firstOfType = new Map<string, number>();
  for (const type of new Set([dataset.rootType, ...dataset.graph.nodeTypes])) {
    firstOfType.set(type, nodes.length);
    const hops = records.nodesPerHop[type].flatMap((size, hop) => Array<number>(size).fill(hop));
    for (const [i, id] of records.nodes[type].entries()) nodes.push({ ...nameNode(dataset, type, id), hop: hops[i] });
  }
  const edges = Object.entries(records.edges).flatMap(([relation, { src, dst }]) => {
    const [firstSource, firstTarget] = endTypes(relation).map((type) => firstOfType.get(type) ?? 0);
    return Array.from(src, (source, i): [number, number] => [firstSource + source, firstTarget + dst[i]]);
  });
  return { nodes, edges };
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

function sampleWalks(dataset: Dataset, root: Int32Array, metapath: string[], seed: number): Partial<GraphSamples> {
  const { graph, rootType } = dataset;
  const length = Math.max(4, metapath.length);
  const roots = new Int32Array(NUM_TRACES).fill(root[0]);
  const walks = timed(() => randomWalk(graph, roots, { metapath, length, seed }));
  const { traces, width, types } = walks.result;
  const options = { metapath, numTraversals: 3, stopProb: 0.5, numWalks: NUM_PINSAGE_WALKS, numNeighbors: 10 };
  const pinSage = timed(() => samplePinSage(graph, root, { ...options, excludeSelf: true, seed }));
  const { src, counts } = pinSage.result;
  return {
    walks: {
      call: `randomWalk(graph, roots, { metapath, length: ${length} })`,
      ms: walks.ms,
      traces: Array.from(roots, (_, row) =>
        Array.from(traces.subarray(row * width, (row + 1) * width))
          .filter((id) => id >= 0)
          .map((id, step) => nameNode(dataset, types[step], id)),
      ),
    },
    pinSage: {
      call: `samplePinSage(graph, root, { metapath, numWalks: ${NUM_PINSAGE_WALKS}, … })`,
      ms: pinSage.ms,
      ranking: Array.from(src, (id, i) => ({ ...nameNode(dataset, rootType, id), visits: counts[i] })),
    },
  };
}

export function sampleGraph(dataset: Dataset, query: GraphQuery): GraphSamples {
  const { graph, rootType, metapaths } = dataset;
  const { hops, perHop, seed } = query;
  const root = findRoot(dataset, query.root);
  const roots = graph.isHeterogeneous ? { [rootType]: root } : root;
  const sizeOf = (sample: Subgraph<Shape>): number =>
    Object.values(asRecords(dataset, sample).nodes).reduce((sum, ids) => sum + ids.length, 0);

  const numSamples = Array<number>(hops).fill(perHop);
  const hgt = timed(() => sampleHgt(graph, roots, { numSamples, seed }));
  const sampleWith = (fanouts: number[]) => sampleNeighbors(graph, roots, { fanouts, seed });
  const fanouts = fanoutsForSize(sizeOf(hgt.result), hops, (tried) => sizeOf(sampleWith(tried)));
  const neighbors = timed(() => sampleWith(fanouts));
  const metapath = metapaths.at(query.metapath);
  return {
    hgt: {
      call: `sampleHgt(graph, root, { numSamples: [${numSamples.join(", ")}] })`,
      ms: hgt.ms,
      ...flatten(dataset, hgt.result),
    },
    neighbors: {
      call: `sampleNeighbors(graph, root, { fanouts: [${fanouts.join(", ")}] })`,
      ms: neighbors.ms,
      ...flatten(dataset, neighbors.result),
    },
    ...(metapath && sampleWalks(dataset, root, metapath.relations, seed)),
  };
}
