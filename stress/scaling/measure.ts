// Measures one case at one scale, and prints a `Cost` as JSON: measure.ts CASE SCALE FOLDER
import { collect, peakMb, processorMs, resetPeak } from "../support/meters.js";
import { cases, savedInputs } from "./cases.js";

export interface Cost {
  /** Processor time per call. */
  ms: number;
  items: number;
  /** The most that the first calls add to the inputs: lazy indexes, scratch and results. */
  mb: number;
}

const NUM_FIRST_CALLS = 2;
const NUM_ROUNDS = 5;
const ROUND_MS = 200;

const [name, scale, folder] = process.argv.slice(2);
const cleanUps: (() => Promise<void>)[] = [];
const call = cases[name].prepare(savedInputs(Number(scale), folder), (cleanUp) => cleanUps.push(cleanUp));

const inputsMb = await collect();
resetPeak();
let numCalls = 0;
while (numCalls < NUM_FIRST_CALLS) {
  await call(numCalls++);
  await collect();
}
const mb = peakMb() - inputsMb;

// Noise only adds time, so the best round counts.
let ms = Number.POSITIVE_INFINITY;
let items = 0;
for (let round = 0; round < NUM_ROUNDS; round++) {
  const [firstCall, start, deadline] = [numCalls, processorMs(), performance.now() + ROUND_MS];
  do items += await call(numCalls++);
  while (performance.now() < deadline);
  ms = Math.min(ms, (processorMs() - start) / (numCalls - firstCall));
}
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
console.log(JSON.stringify({ ms, items: items / (numCalls - NUM_FIRST_CALLS), mb } satisfies Cost));
