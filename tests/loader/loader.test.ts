import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { Graph, HopkitError, sampleNeighbors } from "hopkit";
import { Loader } from "hopkit/loader";
import { describe, expect, onTestFinished, test } from "vitest";
import { range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";

function makeGraph(numEdges) {
  const edges = randomEdges(2000, numEdges);
  const w = Float32Array.from(edges.src, (_, id) => id % 9);
  return Graph.fromRelations(
    { "user:rates:item": { ...edges, attributes: { w } } },
    { numNodes: { user: 2000, item: 2000 }, addReverse: true },
  );
}

// Workers get copies of the small graph, and share the large one.
const [small, large] = [makeGraph(5000), makeGraph(400_000)];
const ids = range(100).map((i) => 7 * i);
const metapath = ["rev_rates", "rates"];
const jobs = {
  hgt: [{ item: ids }, { numSamples: [30, 30] }],
  neighbors: [
    { item: ids },
    {
      fanouts: [40, 40],
      weights: "w",
      method: "labor",
      time: { attribute: "w", until: { item: ids.map((id) => id % 9) } },
    },
  ],
  walks: [ids, { metapath, length: 8, weights: "w", returnEdgeIds: true }],
  pinsage: [ids, { metapath, numTraversals: 2, stopProb: 0.5, numWalks: 20, numNeighbors: 5 }],
};

function open(graph, sampler, settings, roots = jobs[sampler][0]) {
  const loader = new Loader(graph, roots, { sampler, options: jobs[sampler][1], batchSize: 16, seed: 5, ...settings });
  onTestFinished(() => loader.close());
  return loader;
}

async function collect(loader, epoch = 0) {
  const batches = [];
  for await (const batch of loader.epoch(epoch)) batches.push(batch);
  return batches;
}

const digest = (value) =>
  createHash("sha1")
    .update(
      JSON.stringify(value, (_, part) =>
        ArrayBuffer.isView(part) ? Buffer.from(part.buffer).toString("base64") : part,
      ),
    )
    .digest("hex");

function watchWorkers() {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on("worker", note);
  onTestFinished(() => process.off("worker", note));
  return workers;
}

const isRunning = (worker) => worker.threadId !== -1;

describe.each([
  ["copied", small],
  ["shared", large],
])("with a %s graph", (_, graph) => {
  test.each(Object.keys(jobs))(
    "%s batches are the same bytes for any workers, prefetch and shards",
    async (sampler) => {
      const run = async (settings) =>
        (await collect(open(graph, sampler, { shuffle: true, ...settings }), 3)).map(digest);
      const expected = await run({});
      expect(new Set(expected).size).toBe(7);
      expect(await run({ workers: 1, prefetch: 0 })).toEqual(expected);
      expect(await run({ workers: 3 })).toEqual(expected);
      const shards = await Promise.all(range(3).map((index) => run({ shard: { index, count: 3 } })));
      expect(shards.flat()).toEqual(expected);
    },
  );

  test("a sampler's error in a worker is the same error, after the batches before it", async () => {
    const outcomes = [];
    for (const workers of [0, 2]) {
      const epoch = open(graph, "hgt", { workers }, { item: ids.with(20, 9000) }).epoch(0);
      expect((await epoch.next()).value.index).toBe(0);
      outcomes.push(await epoch.next().catch((error) => error));
    }
    expect(outcomes[1]).toBeInstanceOf(HopkitError);
    expect(outcomes[1]).toMatchObject({ code: "INVALID_ARGUMENT", message: outcomes[0].message });
    expect(outcomes[0].message).toContain("is 9000, but item has 2000 nodes");
  });
});

test("workers and the main thread can all outgrow their scratch at once, and pages can be used again", async () => {
  const graph = makeGraph(400_000);
  const draw = (size) =>
    digest(sampleNeighbors(graph, { item: range(size) }, { fanouts: [60, 20], disjoint: true, seed: 1 }));
  const before = [10, 100, 400].map(draw);
  const settings = { options: { fanouts: [100, 50], disjoint: true }, batchSize: 25 };
  const expected = (await collect(open(graph, "neighbors", settings))).map(digest);
  for (const _ of range(3)) {
    const loader = open(graph, "neighbors", { ...settings, workers: 2 });
    for await (const batch of loader.epoch(0)) {
      expect(digest(batch)).toBe(expected[batch.index]);
      if (batch.index < 3) expect(draw([10, 100, 400][batch.index])).toBe(before[batch.index]);
    }
    await loader.close();
  }
});

test("an epoch covers each root once, with its own until, and epochs differ", async () => {
  const loader = open(small, "neighbors", { shuffle: true });
  const batches = await collect(loader);
  expect([
    loader.length,
    open(small, "hgt", { dropLast: true }).length,
    open(small, "hgt", { shard: { index: 1, count: 3 } }).length,
  ]).toEqual([7, 6, 2]);
  expect(sorted(batches.flatMap(({ positions }) => [...positions]))).toEqual(range(100));
  for (const { positions, sample } of batches) {
    expect(sample.nodes.item.slice(0, positions.length)).toEqual(positions.map((at) => ids[at]));
    const { dst, ids: edgeIds } = sample.edges["user:rates:item"];
    expect(edgeIds.every((id, i) => id % 9 <= ids[positions[sample.rootOf.item[dst[i]]]] % 9)).toBe(true);
  }
  expect((await collect(loader, 1))[0].positions).not.toEqual(batches[0].positions);
  const repeated = open(large, "walks", {}, Array(32).fill(1));
  expect(
    new Set([...(await collect(repeated, 0)), ...(await collect(repeated, 1))].map(({ sample }) => digest(sample)))
      .size,
  ).toBe(4);
});

test("a worker that dies rejects the epoch, and the next epoch starts afresh", async () => {
  const workers = watchWorkers();
  const loader = open(large, "hgt", { workers: 2, batchSize: 1 });
  const seen = [];
  const consume = async () => {
    for await (const { index } of loader.epoch(0)) if (seen.push(index) === 3) await workers[0].terminate();
  };
  await expect(consume()).rejects.toMatchObject({ code: "WORKER_FAILED" });
  expect(seen).toEqual(range(seen.length));
  expect(await collect(loader)).toHaveLength(100);
});

describe("stopping", () => {
  test("break ends busy workers", async () => {
    const workers = watchWorkers();
    for await (const _ of open(large, "hgt", { workers: 2, batchSize: 1 }).epoch(0)) break;
    expect(workers.map(isRunning)).toEqual([false, false]);
  });

  test.each([0, 2])("an abort rejects with its reason, with %i workers", async (count) => {
    const workers = watchWorkers();
    const controller = new AbortController();
    const epoch = open(large, "hgt", { workers: count, signal: controller.signal }).epoch(0);
    await epoch.next();
    const exits = workers.map((worker) => once(worker, "exit"));
    controller.abort(new Error("enough"));
    expect(await Promise.all(exits)).toHaveLength(count);
    await expect(epoch.next()).rejects.toThrow("enough");
  });

  test("between epochs, a dead worker is replaced and an abort ends the workers", async () => {
    const workers = watchWorkers();
    const controller = new AbortController();
    const loader = open(large, "hgt", { workers: 1, signal: controller.signal });
    await loader.epoch(0).next();
    await workers[0].terminate();
    expect(await collect(loader)).toHaveLength(7);
    controller.abort();
    await once(workers[1], "exit");
  });

  test("close ends the workers, and an unfinished epoch rejects", async () => {
    const workers = watchWorkers();
    const loader = open(large, "hgt", { workers: 2 });
    const epoch = loader.epoch(0);
    await epoch.next();
    await loader.close();
    expect(workers.map(isRunning)).toEqual([false, false]);
    await expect(epoch.next()).rejects.toThrow("the loader is closed");
  });

  test("a forgotten close does not keep Node alive", () => {
    const script = `
      import { Graph } from "hopkit";
      import { Loader } from "hopkit/loader";
      const graph = Graph.fromEdges({ src: [0], dst: [0] });
      globalThis.loader = new Loader(graph, Array(50).fill(0), { sampler: "walks", options: { length: 1 }, batchSize: 1, workers: 2 });
      console.log((await loader.epoch(0).next()).value.sample.traces.join());`;
    const child = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      encoding: "utf8",
      timeout: 30_000,
    });
    expect(child).toMatchObject({ status: 0, stdout: "0,0\n" });
  });
});

test.each([
  [{ options: { numSamples: [1], seed: 1 } }, "options.seed"],
  [{ sampler: "walk" }, 'sampler is "walk"'],
  [{ batchSize: 0 }, "batchSize is 0"],
  [{ worker: 1 }, 'did you mean "workers"'],
  [{ shard: { index: 2, count: 2 } }, "shard.index is 2"],
  [{ shard: { index: 0, count: 2 }, shuffle: true, seed: undefined }, "seed is missing"],
])("bad settings are named: %j", (settings, message) => expectError(() => open(small, "hgt", settings), message));

test("roots are of one type, and until has one time per root", () => {
  expectError(() => open(small, "hgt", {}, { user: [0], item: [0] }), "one node type");
  expectError(() => open(small, "neighbors", {}, { item: [0] }), "time.until.item has length 100");
});
