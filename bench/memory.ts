// For the footprint scripts, which run under node --expose-gc.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "./random.js";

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
