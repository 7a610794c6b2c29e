// Imports a generated stream and samples it, within 1 GiB for the whole process. PAGED_EDGES sets the stored edges.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Homogeneous } from "hopkit";
import { importGraph, openGraph, type PagedGraph } from "hopkit/paged";
import { check, withCommas } from "../support/check.js";
import { collect, peakMb, processorMs, resetPeak } from "../support/meters.js";
import { temporaryFolder } from "../support/temporary.js";
import { EdgeStream } from "./stream.js";

const NUM_EDGES = Number(process.env.PAGED_EDGES ?? 600e6);
const MOST_MB = 2 ** 30 / 1e6;
const [BATCH_SIZE, FANOUT] = [128, 10];
/** The warm ones are enough to fill the cache several times. */
const [COLD_BATCHES, WARM_BATCHES] = [30, 300];
assert(NUM_EDGES >= 1e6 && NUM_EDGES < 2 ** 32 - 2, "PAGED_EDGES must be a number from 1e6 to 4.29e9");

function checkPeak(): string {
  const peak = peakMb();
  assert(peak <= MOST_MB, `the process took ${withCommas(peak)} MB`);
  return `peak ${withCommas(peak)} MB`;
}

/** Gives the processor time of the sample, and how many edges it has. */
async function sampleAndVerify(graph: PagedGraph<Homogeneous>, stream: EdgeStream, batch: number): Promise<number[]> {
  const roots = Array.from({ length: BATCH_SIZE }, (_, i) => stream.sourceOf(batch * BATCH_SIZE + i));
  const start = processorMs();
  const { nodes, edges, nodesPerHop, edgesPerHop } = await graph.sampleNeighbors(roots, {
    fanouts: [FANOUT, FANOUT],
    seed: batch,
  });
  const ms = processorMs() - start;
  assert.deepEqual([...edgesPerHop], [FANOUT * BATCH_SIZE, FANOUT * nodesPerHop[1]]);
  for (const [i, id] of edges.ids.entries()) {
    const [from, to] = [nodes[edges.src[i]], nodes[edges.dst[i]]];
    const [source, target] = [stream.sourceOf(id), stream.targetOf(id)];
    if (id >= stream.numRows || !((from === source && to === target) || (from === target && to === source)))
      assert.fail(`edge ${id} joins ${from} and ${to}, but its row has ${source} and ${target}`);
  }
  return [ms, edges.ids.length];
}

async function measure(numEdges: number): Promise<{ importMs: number; batchMs: number }> {
  const stream = new EdgeStream(Math.floor(numEdges / 2));
  const path = join(temporaryFolder(), "stream.hopkit");
  const costs = { importMs: Number.NaN, batchMs: Number.NaN };
  await collect();
  resetPeak();
  await check(`${withCommas(numEdges)} edges of ${withCommas(stream.numNodes)} nodes are imported`, async () => {
    const start = processorMs();
    const imported = await importGraph(stream.text(), path, {
      numNodes: stream.numNodes,
      undirected: true,
      columns: [0, 1],
      header: false,
    });
    costs.importMs = processorMs() - start;
    assert.equal(imported.numEdges, 2 * stream.numRows - stream.numLoops);
    const time = `${(costs.importMs / 1000).toFixed(1)} s of processor time, with ${stream.secondsTaken.toFixed(1)} s to make the text`;
    return `${time}, ${(imported.bytes / imported.numEdges).toFixed(2)} bytes an edge, ${checkPeak()}`;
  });
  await check(
    `batches of ${BATCH_SIZE} roots with fanouts ${FANOUT}, ${FANOUT}, each from an empty cache`,
    async () => {
      let [reads, bytes] = [0, 0];
      const times: number[] = [];
      for (let batch = 0; batch < COLD_BATCHES; batch++) {
        const graph = await openGraph<Homogeneous>(path, { memory: 2 ** 24 });
        times.push((await sampleAndVerify(graph, stream, batch))[0]);
        reads += graph.stats.reads / COLD_BATCHES;
        bytes += graph.stats.bytesRead / COLD_BATCHES;
        await graph.close();
      }
      costs.batchMs = times.sort((a, b) => a - b)[COLD_BATCHES / 2];
      return `${withCommas(reads)} reads, ${(bytes / 1e6).toFixed(1)} MB and ${costs.batchMs.toFixed(1)} ms a batch`;
    },
  );
  await check(`${WARM_BATCHES} batches through one cache`, async () => {
    const graph = await openGraph<Homogeneous>(path);
    let numVerified = 0;
    for (let batch = 0; batch < WARM_BATCHES; batch++) numVerified += (await sampleAndVerify(graph, stream, batch))[1];
    await graph.close();
    return `${withCommas(numVerified)} edges match their rows, ${withCommas(graph.stats.reads / WARM_BATCHES)} reads a batch, ${checkPeak()}`;
  });
  rmSync(path, { force: true });
  return costs;
}

const [small, large] = [await measure(NUM_EDGES / 10), await measure(NUM_EDGES)];
await check("ten times the edges cost at most 20 times the import, and 3 times the batch", () => {
  const [importing, sampling] = [large.importMs / small.importMs, large.batchMs / small.batchMs];
  const measured = `${importing.toFixed(1)} and ${sampling.toFixed(1)} times`;
  assert(importing <= 20 && sampling <= 3, measured);
  return measured;
});
