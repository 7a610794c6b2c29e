import { readFileSync, rmSync } from "node:fs";
import { describeRelation, Graph, gatherFeatures, randomWalk } from "hopkit";
import { LinkLoader, Loader } from "hopkit/loader";
import { importGraph, openArray } from "hopkit/paged";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";
import { serve } from "./server";
import { npy, pagedFolder } from "./support";

const { page, open, newPath } = pagedFolder();
const graph = Graph.fromRelations(
  { "user:rates:film": randomEdges(300, 6000), "user:knows:user": randomEdges(300, 2000, 2) },
  { addReverse: true, numNodes: { user: 300, film: 300 } },
);
const paged = await page(graph, { memory: 8 * 4096 });
const roots = { film: range(100) };
const schedule = { batchSize: 16, shuffle: true, seed: 3 };
const neighbors = { ...schedule, sampler: "neighbors", options: { fanouts: [4, 3], exclude: { rates: range(900) } } };
const links = { relation: "rates", ...graph.endpoints(range(60), "rates") };
const x = Float32Array.from(range(600));

async function batchesOf(loader) {
  const batches = [];
  try {
    for await (const batch of loader.epoch(1)) batches.push(batch);
  } finally {
    await loader.close();
  }
  return batches;
}

const openX = (shape) => openArray(new Blob([npy("<f4", shape, x)]));

test.each([{}, { prefetch: 0 }, { workers: 2 }])("neighbours and features are as in memory, with %o", async (how) => {
  const features = { nodes: { user: { x } }, edges: { rates: { stars: Uint8Array.from(range(6000)) } } };
  const expected = await batchesOf(new Loader(graph, roots, { ...neighbors, features }));
  expect(await batchesOf(new Loader(paged, roots, { ...neighbors, features, ...how }))).toEqual(expected);
  expect(gatherFeatures(paged, expected[0].sample, features)).toEqual(expected[0].features);
});

test("workers open a Blob, and a URL with its headers", async () => {
  const path = newPath();
  await importGraph(graph, path);
  const expected = await batchesOf(new Loader(graph, roots, neighbors));
  const server = await serve(readFileSync(path));
  const sources = [await open(new Blob([readFileSync(path)])), await open(server.url, { headers: { key: "k" } })];
  for (const source of sources)
    expect(await batchesOf(new Loader(source, roots, { ...neighbors, workers: 2 }))).toEqual(expected);
  expect(new Set(server.requests.map(({ headers }) => headers.key))).toEqual(new Set(["k"]));
});

test("HGT and links are the same for any workers", async () => {
  const hgt = { ...schedule, sampler: "hgt", options: { numSamples: [8, 8] } };
  const linked = { ...neighbors, negatives: { count: 2, avoid: { src: [1], dst: [2] } } };
  for (const make of [
    (workers) => new Loader(paged, roots, { ...hgt, workers }),
    (workers) => new LinkLoader(paged, links, { ...linked, workers }),
  ]) {
    const batches = await batchesOf(make(0));
    expect(batches.length).toBeGreaterThan(3);
    expect(await batchesOf(make(2))).toEqual(batches);
  }
});

test("an opened array gives the rows of a matrix in memory, on either kind of graph", async () => {
  const withRows = (matrix) => ({
    ...neighbors,
    features: { nodes: { user: { x: matrix, y: x }, film: { x: matrix } } },
  });
  const expected = await batchesOf(new Loader(graph, roots, withRows(x)));
  const misshapen = await openX([600]);
  const opened = withRows(await openX([300, 2]));
  expect(await batchesOf(new Loader(graph, roots, { ...opened, workers: 1 }))).toEqual(expected);
  expect(await batchesOf(new Loader(paged, roots, opened))).toEqual(expected);

  expectError(() => new Loader(graph, roots, withRows(misshapen)), /has the shape \[600\]/);
  expectError(() => gatherFeatures(graph, expected[0].sample, opened.features), /only a loader takes/);
});

test("neither an abort nor close waits for a read that has stalled", async () => {
  const control = new AbortController();
  for (const [stop, message] of [
    [(loader) => loader.close(), "the loader is closed"],
    [() => control.abort(new Error("enough")), "enough"],
  ]) {
    const stall = () => new Promise(() => stop(loader));
    const features = { nodes: { film: { x: { shape: [300], gather: stall } } } };
    const loader = new Loader(paged, roots, { ...neighbors, features, signal: control.signal });
    await expect(loader.epoch(0).next()).rejects.toThrow(message);
  }
});

test("workers refuse a file that has been replaced, and a loader a graph that is closed", async () => {
  const path = newPath();
  await importGraph(graph, path);
  const first = await open(path);
  rmSync(path);
  await importGraph(graph, path);
  const run = (workers) => batchesOf(new Loader(first, roots, { ...neighbors, workers }));
  await expect(run(1)).rejects.toMatchObject({ code: "INVALID_FILE", message: expect.stringMatching(/replaced/) });
  await first.close();
  await expect(run(1)).rejects.toThrow("is closed");
});

test("what needs a graph in memory says so", async () => {
  const walks = { sampler: "walks", options: { length: 3 }, batchSize: 1 };
  expectError(() => new Loader(paged, [0], walks), /a paged graph takes only "neighbors" and "hgt"/);
  expectError(() => randomWalk(paged, [0], { length: 3 }), /is paged.*loadGraph/);
  await expect(batchesOf(new LinkLoader(paged, { relation: "rates", ids: [0] }, neighbors))).rejects.toThrow(
    "src and dst",
  );
  expect(describeRelation(paged, "rev_rates")).toEqual(describeRelation(graph, "rev_rates"));
});
