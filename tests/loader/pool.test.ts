import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as core from "hopkit";
import { Pool } from "hopkit/loader";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { range } from "../support/distribution";
import { randomEdges, seededRandom } from "../support/graphs";

const hopkit = { ...core };
const { Graph, LiveGraph, PointIndex } = core;

function makeGraph(numNodes, numEdges) {
  const random = seededRandom(2);
  return Graph.fromEdges({
    ...randomEdges(numNodes, numEdges),
    attributes: { w: new Float32Array(numEdges).map(random) },
  });
}
const makePoints = (length, Type = Float32Array) => new Type(length).map(seededRandom(length));
const digest = (result) =>
  Object.entries(result).map(([key, value]) => [
    key,
    value.buffer
      ? `${value.constructor.name} ${value.buffer.constructor.name} ${createHash("md5").update(value).digest("hex")}`
      : value,
  ]);

// The large graph and the large index have memories of their own, which workers share. The small ones are copied.
const [small, large] = [makeGraph(2000, 8000), makeGraph(2000, 400_000)];
const roots = range(1500);
const [cloud, holed] = [makePoints(3 * 5000), makePoints(3 * 900, Float64Array).fill(Number.NaN, 30, 40)];
const ragged = { offsets: [0, 0, 50, 400, 401, 900], skipInvalid: true };
const metapath = Array(3).fill(small.relations[0]);
const CALLS = [
  ["randomWalk", small, roots, { length: 9, stopProb: 0.1, returnEdgeIds: true, seed: 1 }],
  ["randomWalk", large, roots, { length: 5, weights: "w", p: 0.3, q: 4, seed: 2 }],
  ["randomWalk", new LiveGraph(small), roots, { metapath, seed: 3 }],
  ["randomWalk", small, [], { length: 0 }],
  ["samplePinSage", large, roots, { numTraversals: 2, stopProb: 0.5, numWalks: 9, numNeighbors: 30, seed: 4 }],
  ["recommend", small, roots, { metapath, weights: "w" }],
  ["nearestPoints", cloud, cloud, { k: 5 }],
  ["nearestPoints", cloud, cloud.subarray(0, 30 * 200), { k: 3, dim: 30 }],
  ["nearestPoints", holed, makePoints(3 * 500), { k: 4, radius: 0.2, order: "index", pad: "first", ...ragged }],
  ["nearestPoints", new PointIndex(cloud), makePoints(3 * 700), { k: 2 }],
  ["nearestPoints", new PointIndex(makePoints(3 * 220_000)), cloud, { k: 2 }],
  ["nearestEdges", cloud, { radius: 0.05 }],
  ["nearestEdges", holed, { k: 3, ...ragged }],
  ["nearestEdges", new Float32Array(), { k: 3 }],
  ["farthestPointSample", cloud, { numClouds: 50, count: 7, start: "random", seed: 5 }],
  ["farthestPointSample", holed, { minDistance: 0.3, include: [60, 899], ...ragged }],
];

describe.each([1, 2, 3, 7])("on %i workers", (workers) => {
  const pool = new Pool({ workers });
  afterAll(() => pool.close());

  test("each call gives the bytes of its namesake, though all are made at once", async () => {
    const results = await Promise.all(CALLS.map(([name, ...args]) => pool[name](...args)));
    for (const [i, [name, ...args]] of CALLS.entries())
      expect(digest(results[i]), `${i}: ${name}`).toEqual(digest(hopkit[name](...args)));
  });

  test("embeddings repeat, and tell planted groups apart", async () => {
    const random = seededRandom(1);
    const src = range(20_000).map((edge) => edge % 2000);
    const dst = src.map((node) => (node % 10) + 10 * Math.floor(200 * random()));
    const graph = Graph.fromEdges({ src, dst }, { undirected: true });
    const options = { dim: 16, walk: { length: 20 }, walksPerNode: 8, window: 4, normalize: true, seed: 1 };
    const found = await pool.embedNodes(graph, options);
    expect(digest(await (workers === 1 ? hopkit : pool).embedNodes(graph, options))).toEqual(digest(found));
    const { src: nearest, dst: nodes } = hopkit.nearestEdges(found.vectors, { dim: 16, k: 1 });
    expect(nearest.filter((other, i) => other % 10 !== nodes[i] % 10)).toEqual(new Int32Array());
  });
});

function openPool() {
  const pool = new Pool({ workers: 2 });
  onTestFinished(() => pool.close());
  return pool;
}
const WALK = { length: 5, seed: 1 };
const expectToWork = async (pool) =>
  expect(digest(await pool.randomWalk(large, roots, WALK))).toEqual(digest(hopkit.randomWalk(large, roots, WALK)));

test.each([
  ["randomWalk", small, [...roots, 5000], WALK],
  ["randomWalk", small, roots, { lenght: 3 }],
  ["randomWalk", Graph.fromEdges({ src: [0], dst: [1], attributes: { w: [-1] } }), [0], { ...WALK, weights: "w" }],
  ["nearestPoints", cloud, cloud.slice().fill(Number.NaN, 9000), { k: 1 }],
  [
    "nearestPoints",
    cloud.slice().fill(Number.NaN, 14_000),
    cloud,
    { k: 1, numClouds: 5, queryOffsets: [0, 5000, 5000, 5000, 5000, 5000] },
  ],
  ["nearestEdges", makePoints(3 * 40_000), { radius: Number.POSITIVE_INFINITY }],
  ["farthestPointSample", holed, { numClouds: 9, count: 2 }],
])("%s fails as its namesake does, and the next call works (%#)", async (name, ...args) => {
  const pool = openPool();
  const { code, message, option } = await (async () => hopkit[name](...args))().catch((error) => error);
  await expect(pool[name](...args)).rejects.toMatchObject({ name: "HopkitError", code, message, option });
  await expectToWork(pool);
});

test("changes to the arguments after the call reach no result", async () => {
  const [pool, points, starts] = [openPool(), cloud.slice(), Int32Array.from(roots)];
  const calls = [pool.nearestPoints(points, points, { k: 2 }), pool.randomWalk(small, starts, WALK)];
  for (const array of [points, starts]) array.fill(0);
  const expected = [hopkit.nearestPoints(cloud, cloud, { k: 2 }), hopkit.randomWalk(small, roots, WALK)];
  expect((await Promise.all(calls)).map(digest)).toEqual(expected.map(digest));
});

test("progress rises to the total", async () => {
  const seen = [];
  await openPool().randomWalk(small, roots, { ...WALK, onProgress: (progress) => seen.push(progress) });
  expect(seen).toEqual([256, 512, 768, 1024, 1280, 1500].map((done) => ({ done, total: 1500 })));
});

test.each([
  (pool, options) => pool.randomWalk(large, roots, { ...WALK, ...options }),
  (pool, options) => pool.nearestEdges(cloud, { k: 9, ...options }),
  (pool, options) => pool.embedNodes(small, options),
])("an abort rejects its own call, and the next one works (%#)", async (call) => {
  const [pool, controller] = [openPool(), new AbortController()];
  const aborted = call(pool, { signal: controller.signal, onProgress: () => controller.abort("enough") });
  await Promise.all([expect(aborted).rejects.toBe("enough"), expectToWork(pool)]);
});

test("a worker's death fails its call, and the next one works", async () => {
  const pool = openPool();
  const failed = pool.embedNodes(small, { walksPerNode: 1000 });
  const [worker] = await once(process, "worker");
  worker.terminate();
  await expect(failed).rejects.toMatchObject({ code: "WORKER_FAILED" });
  await expectToWork(pool);
});

test("closing rejects calls that are under way, waiting or later", async () => {
  const pool = openPool();
  const calls = [pool.embedNodes(small, { onProgress: () => pool.close() }), pool.randomWalk(small, roots, WALK)];
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow("the pool is closed")));
  await expect(pool.randomWalk(small, roots, WALK)).rejects.toThrow("the pool is closed");
});

const runScript = (body) =>
  spawnSync(
    process.execPath,
    [
      "--expose-gc",
      "--input-type=module",
      "-e",
      `import { Graph } from "hopkit"; import { Loader, Pool } from "hopkit/loader";
      const graph = Graph.fromEdges({ src: [0, 1], dst: [1, 0] }); ${body}`,
    ],
    { encoding: "utf8", timeout: 25_000 },
  );

test("idle workers do not keep Node alive", () => {
  const script =
    "globalThis.pool = new Pool(); console.log((await pool.randomWalk(graph, [0], { length: 2 })).traces.join())";
  expect(runScript(script)).toMatchObject({ status: 0, stdout: "0,1,0\n" });
});

test("a closed loader can be collected, and its graph with it", () => {
  const script = `const kept = await (async () => {
      const own = Graph.fromEdges({ src: [0], dst: [0] });
      const loader = new Loader(own, [0], { sampler: "walks", options: { length: 2 }, batchSize: 1, workers: 1 });
      await loader.epoch(0).next();
      await loader.close();
      return new WeakRef(loader);
    })();
    do await new Promise((resume) => setTimeout(() => resume(gc()), 20)); while (kept.deref());`;
  expect(runScript(script).status).toBe(0);
});

test("the workers of a pool or a loader that is dropped are ended, even in the middle of an epoch", () => {
  const script = `let [started, ended] = [0, 0];
    process.on("worker", (worker) => worker.on("exit", () => ended++) && started++);
    await (async () => {
      const { signal } = (globalThis.controller = new AbortController());
      await new Pool({ workers: 2 }).randomWalk(graph, [0], { length: 2, signal });
      await new Loader(graph, [0, 1], { sampler: "walks", options: { length: 2 }, batchSize: 1, workers: 1, signal }).epoch(0).next();
    })();
    while (ended < started) await new Promise((resume) => setTimeout(resume, 20, gc()));
    console.log(ended);`;
  expect(runScript(script)).toMatchObject({ status: 0, stdout: "3\n" });
});
