// What the footprint and latency scripts measure with. Memory needs node --expose-gc.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../src/bench/random.js";

export async function residentMegabytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    (globalThis as { gc?: () => void }).gc?.();
    await sleep(100);
  }
  return process.memoryUsage.rss() / 1e6;
}

export const random = seededRandom(1);

export function randomEdges(numNodes: number, count: number): { src: Int32Array; dst: Int32Array } {
  const ids = (): Int32Array => new Int32Array(count).map(() => random() * numNodes);
  return { src: ids(), dst: ids() };
}

export function milliseconds(call: () => unknown): number {
  const start = performance.now();
  call();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

/** The median time of a call on one random root. */
export function oneRootMicroseconds(numNodes: number, sample: (root: number) => unknown): number {
  const times = Array.from({ length: 20_000 }, () => {
    const root = Math.floor(random() * numNodes);
    const start = performance.now();
    sample(root);
    return 1000 * (performance.now() - start);
  });
  return median(times);
}
