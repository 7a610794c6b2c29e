// Each task as a call to hopkit. Whatever is done before `workload` is off the clock.
import { join } from "node:path";
import * as hopkit from "hopkit";
import type { Pool } from "hopkit/loader";
import { countEdges } from "../../../src/bench/case.js";
import { temporaryFolder } from "../../../stress/support/temporary.js";
import {
  batchesOf,
  type GraphData,
  isTyped,
  readCloudData,
  readGraphData,
  readNumNodes,
  readRootBatches,
  textPath,
} from "../inputs/files.js";
import type { CloudTask, RootedTask, Task } from "../job.js";
import { countMatched, countVisits, countWhere, lengthOf, type Workload, workload } from "./workload.js";

function buildGraph(data: GraphData): hopkit.Graph {
  const { numNodes, relations } = data;
  if (isTyped(data)) {
    const lists = relations.map(({ source, name, target, src, dst }) => [`${source}:${name}:${target}`, { src, dst }]);
    return hopkit.Graph.fromRelations(Object.fromEntries(lists), { numNodes, addReverse: true }) as hopkit.Graph;
  }
  const [{ src, dst, weight }] = relations;
  const attributes = weight && { weight };
  return hopkit.Graph.fromEdges({ src, dst, attributes }, { numNodes: numNodes.node }) as hopkit.Graph;
}

const numEdges = (graph: hopkit.Graph): number => graph.numEdges();

/** A pool, or the core's functions of the same names, whose results can be awaited just as well. */
type Host = Pick<Pool, "randomWalk" | "nearestPoints" | "embedNodes">;

/** The system has the file cached, as it has just been written. Eight batches fill hopkit's own cache. */
async function onPaged(
  graph: hopkit.Graph,
  memory: number,
  fanouts: number[],
  roots: (call: number) => Int32Array,
): Promise<Workload> {
  const { importGraph, openGraph } = await import("hopkit/paged");
  const path = join(temporaryFolder(), "graph.hopkit");
  await importGraph(graph, path);
  const paged = await openGraph(path, { memory });
  const sample = workload((seed) => paged.sampleNeighbors(roots(seed), { fanouts, seed }), countEdges);
  for (let seed = 500; seed < 508; seed++) await sample(seed);
  return sample;
}

function onCloud(task: CloudTask, folder: string, host: Host): Workload {
  const { points, dim, numClouds } = readCloudData(folder);
  switch (task.sampler) {
    case "fps":
      return workload(
        () => hopkit.farthestPointSample(points, { count: task.count, dim, numClouds }).indices,
        lengthOf,
      );
    case "knn": {
      const searched = points.filter((_, at) => Math.floor(at / dim) % task.every === 0);
      return workload(async () => (await host.nearestPoints(searched, points, { k: task.k, dim })).indices, lengthOf);
    }
    case "voxels":
      return workload(() => hopkit.voxelSample(points, { size: task.size }).counts, lengthOf);
  }
}

function fromRoots(task: RootedTask, folder: string, host: Host): Workload | Promise<Workload> {
  const weights = "weighted" in task && task.weighted ? "weight" : undefined;
  const time = "until" in task && task.until !== undefined ? { attribute: "weight", until: task.until } : undefined;
  const graph = buildGraph(readGraphData(folder, Boolean(weights ?? time)));
  const ids = readRootBatches(folder, task.roots);
  const roots = (call: number): Int32Array | Record<string, Int32Array> =>
    graph.isHeterogeneous ? { [task.roots.type]: ids(call) } : ids(call);
  switch (task.sampler) {
    case "hgt":
      return workload(
        (seed) => hopkit.sampleHgt(graph, roots(seed), { numSamples: task.numSamples, seed }),
        countEdges,
      );
    case "neighbors": {
      if (task.memory) return onPaged(graph, task.memory, task.fanouts, ids);
      const options = { fanouts: task.fanouts, method: task.labor ? "labor" : "uniform", weights, time } as const;
      return workload((seed) => hopkit.sampleNeighbors(graph, roots(seed), { ...options, seed }), countEdges);
    }
    case "blocks": {
      const options = { fanouts: task.fanouts, frontier: "all" } as const;
      return workload(
        (seed) => hopkit.toBlocks(hopkit.sampleNeighbors(graph, roots(seed), { ...options, seed })),
        (blocks) => blocks.reduce((sum, block) => sum + countEdges(block), 0),
      );
    }
    case "relabel":
      return workload((call) => hopkit.relabelOneHop(graph, ids(call)).indices, lengthOf);
    case "walks": {
      const options = { length: task.length, metapath: task.metapath, ...task.node2vec, weights };
      return workload(
        async (seed) => (await host.randomWalk(graph, ids(seed), { ...options, seed })).traces,
        countVisits,
      );
    }
    case "pinsage": {
      const { metapath, numTraversals, stopProb, numWalks, numNeighbors } = task;
      const options = { metapath, numTraversals, stopProb, numWalks, numNeighbors };
      return workload((seed) => hopkit.samplePinSage(graph, ids(seed), { ...options, seed }).src, lengthOf);
    }
    case "recommend": {
      const options = { metapath: ["rates", "rev_rates", "rates"], count: task.count };
      return workload((call) => hopkit.recommend(graph, ids(call), options).nodes, lengthOf);
    }
    case "paths": {
      const search = (ends: Int32Array): number => {
        let numNodes = 0;
        for (let at = 0; at < ends.length; at += 2)
          numNodes += hopkit.findPath(graph, [ends[at]], [ends[at + 1]])?.nodes.length ?? 0;
        return numNodes;
      };
      return workload((call) => search(ids(call)), Number);
    }
    case "pagerank": {
      const tolerance = task.error / (graph.numEdges() + graph.numNodes());
      return workload(
        (call) => hopkit.personalizedPageRank(graph, ids(call), { tolerance }).scores as Float64Array,
        (scores) => countWhere(scores, (score) => score > 1 / graph.numNodes()),
      );
    }
  }
}

/** The other entry points are imported only where they are used, since they would count towards the peak of memory. */
export async function workloadOf(task: Task, folder: string): Promise<Workload> {
  const pool = task.threads ? new (await import("hopkit/loader")).Pool({ workers: task.threads }) : undefined;
  const host = pool ?? (hopkit as unknown as Host);
  switch (task.sampler) {
    case "shuffle":
      return workload((seed) => hopkit.permutation(task.count, { seed }), lengthOf);
    case "fps":
    case "knn":
    case "voxels":
      return onCloud(task, folder, host);
    case "build": {
      const data = readGraphData(folder);
      return workload(() => buildGraph(data), numEdges);
    }
    case "first_walks": {
      const [data, roots] = [readGraphData(folder), readRootBatches(folder, task.roots)];
      return workload(
        (seed) => hopkit.randomWalk(buildGraph(data), roots(seed), { length: task.length, seed }).traces,
        countVisits,
      );
    }
    case "read_text": {
      const numNodes = readNumNodes(folder).node;
      const { memory } = task;
      if (!memory) {
        const { readGraph } = await import("hopkit/io");
        return workload(() => readGraph(textPath(folder), { numNodes, pool }), numEdges);
      }
      const [{ importGraph }, path] = [await import("hopkit/paged"), join(temporaryFolder(), "graph.hopkit")];
      return workload(async () => (await importGraph(textPath(folder), path, { numNodes, memory })).numEdges, Number);
    }
    case "communities": {
      // The rivals too are given each pair once, as an undirected edge.
      const { numNodes, relations } = readGraphData(folder);
      const [{ src, dst }] = relations;
      const [low, high] = [src, dst].map((ends) => ends.filter((_, i) => src[i] < dst[i]));
      const graph = hopkit.Graph.fromEdges({ src: low, dst: high }, { numNodes: numNodes.node, undirected: true });
      return workload((seed) => 1e6 * hopkit.findCommunities(graph, { seed }).modularity, Math.round);
    }
    case "components": {
      const graph = buildGraph(readGraphData(folder));
      return workload(() => hopkit.findComponents(graph).count, Number);
    }
    case "links": {
      const data = readGraphData(folder);
      const graph = buildGraph(data);
      const [src, dst] = [data.relations[0].src, data.relations[0].dst].map((ends) => batchesOf(ends, task.count));
      const options = { sampler: "neighbors", options: { fanouts: task.fanouts }, negatives: { count: 1 } } as const;
      return workload(
        (seed) => hopkit.sampleLinks(graph, { src: src(seed), dst: dst(seed) }, { ...options, seed }).sample,
        countEdges,
      );
    }
    case "matching": {
      const graph = buildGraph(readGraphData(folder, task.weighted));
      const weights = task.weighted ? "weight" : undefined;
      return workload((seed) => hopkit.matchNeighbors(graph, { weights, seed }), countMatched);
    }
    case "embed": {
      const graph = buildGraph(readGraphData(folder));
      const { dim, length, window, negatives } = task;
      return workload(
        (seed) => host.embedNodes(graph, { dim, walk: { length }, walksPerNode: 1, window, negatives, seed }),
        ({ vectors }) => countWhere(vectors as Float32Array, (value) => value !== 0),
      );
    }
    default:
      return fromRoots(task, folder, host);
  }
}
