// What the benchmarks measure with. Memory needs node --expose-gc.
import { seededRandom } from "../src/bench/random.js";

export { collect as residentMegabytes } from "../stress/support/meters.js";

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
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median time of a call on one random root. */
export function oneRootMicroseconds(numNodes: number, sample: (root: number) => unknown): number {
  const times = Array.from({ length: 20_000 }, () => {
    const root = Math.floor(random() * numNodes);
    return 1000 * milliseconds(() => sample(root));
  });
  return median(times);
}
