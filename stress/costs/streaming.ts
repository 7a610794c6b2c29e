// JSON Lines must take memory that follows the graph, however much else the lines hold.
import assert from "node:assert/strict";
import { readGraph } from "hopkit/io";
import { check } from "../support/check.js";
import { collect, peakMb, resetPeak } from "../support/meters.js";

const [NUM_LINES, NUM_NODES, LINES_PER_CHUNK] = [5_000_000, 500_000, 1000];
/** The graph's 12 bytes an edge, the reader's 16, the labels, and the garbage collector's room. */
const MOST_MB = 400;

for (const padding of [0, 300]) {
  await check(`5M lines of JSON Lines, each with ${padding} characters of other text`, async () => {
    let numBytes = 0;
    const text = "x".repeat(padding);
    const lineOf = (i: number): string =>
      `{"source":"n${i % NUM_NODES}","target":"n${(i * 7919) % NUM_NODES}","weight":${i % 99},"text":"${text}"}\n`;
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for (let first = 0; first < NUM_LINES; first += LINES_PER_CHUNK) {
        const chunk = Buffer.from(Array.from({ length: LINES_PER_CHUNK }, (_, i) => lineOf(first + i)).join(""));
        numBytes += chunk.length;
        yield chunk;
      }
    }
    const before = await collect();
    resetPeak();
    const graph = await readGraph(chunks());
    const grown = peakMb() - before;
    assert.deepEqual([graph.numNodes(), graph.numEdges()], [NUM_NODES, NUM_LINES]);
    const measured = `${(numBytes / 1e6).toFixed(0)} MB of text took ${grown.toFixed(0)} MB at the peak`;
    assert.ok(grown < MOST_MB, measured);
    return measured;
  });
}
