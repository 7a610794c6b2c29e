// native/stopwatch.py follows the same rules.
import { peakMb } from "../../../stress/support/meters.js";
import { median } from "../../meters.js";
import type { Timing } from "../job.js";
import type { Workload } from "./workload.js";

const FEWEST_CALLS = 3;
/** A slow implementation makes fewer calls, once it has had this many times the time asked for. */
const PATIENCE = 4;

async function firstCall(run: Workload): Promise<Pick<Timing, "firstMs" | "size">> {
  const start = performance.now();
  const sizeOfResult = await run(0);
  return { firstMs: performance.now() - start, size: sizeOfResult() };
}

export async function timeCalls(run: Workload, seconds: number): Promise<Timing> {
  const first = await firstCall(run);
  const times: number[] = [];
  for (let spentMs = 0; spentMs < 1000 * seconds * (times.length < FEWEST_CALLS ? PATIENCE : 1); ) {
    const start = performance.now();
    await run(times.length + 1);
    const tookMs = performance.now() - start;
    times.push(tookMs);
    spentMs += tookMs;
  }
  return { medianMs: median(times), calls: times.length, ...first, peakMb: peakMb() };
}
