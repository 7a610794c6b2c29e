import * as hopkit from "hopkit";
import { countEdges } from "../../../src/bench/case.js";
import { readCloudData, readGraphData, readRootBatches } from "../inputs/files.js";
import type { Task } from "../job.js";
import {
  buildGraph,
  hgtOptions,
  neighborOptions,
  subgraphRoots,
  walkOptions,
  weightsOption,
} from "./hopkit-arguments.js";
import { countMatched, countVisits, lengthOf, type Workload, workload } from "./workload.js";

export function hopkitWorkload(task: Task, folder: string): Workload {
  if (task.sampler === "shuffle") return workload((seed) => hopkit.permutation(task.count, { seed }), lengthOf);
  if (task.sampler === "fps") {
    const { points, ...shape } = readCloudData(folder);
    return workload(() => hopkit.farthestPointSample(points, { count: task.count, ...shape }).indices, lengthOf);
  }
  if (task.sampler === "build") {
    const data = readGraphData(folder);
    return workload(
      () => buildGraph(data),
      (built) => built.numEdges(),
    );
  }

  const graph = buildGraph(readGraphData(folder, "weighted" in task && task.weighted));
  if (task.sampler === "matching")
    return workload((seed) => hopkit.matchNeighbors(graph, { ...weightsOption(task), seed }), countMatched);

  const ids = readRootBatches(folder, task.roots);
  const roots = (call: number): ReturnType<typeof subgraphRoots> => subgraphRoots(graph, task.roots, ids(call));
  switch (task.sampler) {
    case "hgt":
      return workload((seed) => hopkit.sampleHgt(graph, roots(seed), { ...hgtOptions(task), seed }), countEdges);
    case "neighbors":
      return workload(
        (seed) => hopkit.sampleNeighbors(graph, roots(seed), { ...neighborOptions(task), seed }),
        countEdges,
      );
    case "relabel":
      return workload((call) => hopkit.relabelOneHop(graph, ids(call)).indices, lengthOf);
    case "walks":
      return workload(
        (seed) => hopkit.randomWalk(graph, ids(seed), { ...walkOptions(task), seed }).traces,
        countVisits,
      );
    case "pinsage": {
      const { metapath, numTraversals, stopProb, numWalks, numNeighbors } = task;
      const options = { metapath, numTraversals, stopProb, numWalks, numNeighbors };
      return workload((seed) => hopkit.samplePinSage(graph, ids(seed), { ...options, seed }).src, lengthOf);
    }
  }
}
