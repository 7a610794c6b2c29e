// Measures the batches per second that hopkit's workers hand to the main thread: node run-loader.js JOB
import type { Subgraph, Walks } from "hopkit";
import { Loader } from "hopkit/loader";
import { countEdges } from "../../../src/bench/case.js";
import { readGraphData, readRootPool } from "../inputs/files.js";
import type { Job, Throughput } from "../job.js";
import { answer, readJob } from "./answer.js";
import { buildGraph, hgtOptions, neighborOptions, subgraphRoots, walkOptions } from "./hopkit-arguments.js";
import { countVisits } from "./workload.js";

interface Batches {
  epoch(epoch: number): AsyncIterable<{ sample: Subgraph | Walks }>;
  close(): Promise<void>;
}

function openLoader({ task, folder, parallelism }: Job): Batches {
  if (task.sampler !== "hgt" && task.sampler !== "neighbors" && task.sampler !== "walks")
    throw new Error(`${task.sampler} is not measured in a loader`);
  const graph = buildGraph(readGraphData(folder, "weighted" in task && task.weighted));
  const pool = readRootPool(folder, task.roots);
  const batchSize = Math.min(task.roots.perCall, pool.length);
  const schedule = { batchSize, dropLast: true, seed: 1, workers: parallelism?.cores };
  if (task.sampler === "walks")
    return new Loader(graph, pool, { sampler: "walks", options: walkOptions(task), ...schedule });
  const roots = subgraphRoots(graph, task.roots, pool);
  return task.sampler === "hgt"
    ? new Loader(graph, roots, { sampler: "hgt", options: hgtOptions(task), ...schedule })
    : new Loader(graph, roots, { sampler: "neighbors", options: neighborOptions(task), ...schedule });
}

async function* endlessSamples(loader: Batches): AsyncGenerator<Subgraph | Walks, never> {
  for (let epoch = 0; ; epoch++) for await (const { sample } of loader.epoch(epoch)) yield sample;
}

async function countPerSecond(samples: AsyncIterator<unknown>, seconds: number): Promise<number> {
  const start = performance.now();
  let count = 0;
  for (; performance.now() - start < 1000 * seconds; count++) await samples.next();
  return (1000 * count) / (performance.now() - start);
}

const job = readJob();
const loader = openLoader(job);
const samples = endlessSamples(loader);
const { value: first } = await samples.next();
const size = "traces" in first ? countVisits(first.traces) : countEdges(first);
// The first batch shows that one worker is up, but the other may not be yet.
await countPerSecond(samples, job.seconds / 2);
answer<Throughput>({ batchesPerSecond: await countPerSecond(samples, job.seconds), size });
await loader.close();
