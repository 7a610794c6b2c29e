import { Worker } from "node:worker_threads";
import { Graph, gatherFeatures, gatherRows, inducedSubgraph, sampleNeighbors } from "hopkit";
import { Loader } from "hopkit/loader";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { range } from "../support/distribution.js";
import { expectError } from "../support/errors.js";
import { anyGraphWithRoots, checkProperty, mapValues, randomEdges } from "../support/graphs.js";

/** Row `id` is 100 * id, 100 * id + 1, and so on. */
const rowsOf = (Type, ids, width) => Type.from([...ids].flatMap((id) => range(width).map((at) => 100 * id + at)));

describe("gatherFeatures", () => {
  test("gives the sample's rows for every type and relation, after edges were taken out", () => {
    checkProperty(
      [anyGraphWithRoots],
      ({ graph: whole, relations, numNodes, roots }) => {
        const graph = whole.withoutEdges(mapValues(relations, ({ src }) => (src.length ? [src.length - 1] : [])));
        const sample = sampleNeighbors(graph, roots, { fanouts: [3, 3], seed: 1 });
        const nodeRows = (ids) => ({ x: rowsOf(Float32Array, ids, 33), y: rowsOf(Int16Array, ids, 1) });
        const features = {
          nodes: { t0: nodeRows(range(numNodes.t0)) },
          edges: mapValues(relations, ({ src }) => ({ e: rowsOf(Float64Array, src.keys(), 2) })),
        };
        expect(gatherFeatures(graph, sample, features)).toEqual({
          nodes: mapValues(sample.nodes, (ids, type) => (type === "t0" ? nodeRows(ids) : {})),
          edges: mapValues(sample.edges, ({ ids }) => ({ e: rowsOf(Float64Array, ids, 2) })),
        });
      },
      60,
    );
  });

  const graph = Graph.fromRelations({ "a:r:b": { src: [0, 1], dst: [0, 2] } }, { addReverse: true });
  const sample = inducedSubgraph(graph, { a: [1], b: [2] });

  test("lets a reverse have matrices of its own", () => {
    const [first, second] = [BigInt64Array.of(1n, 2n), BigInt64Array.of(3n, 4n)];
    const edges = { r: { e: first, f: first }, rev_r: { f: second } };
    expect(gatherFeatures(graph, sample, { edges }).edges["b:rev_r:a"]).toEqual({
      e: first.slice(1),
      f: second.slice(1),
    });
  });

  test("names the cause of bad input", () => {
    const gather =
      (features, from = sample) =>
      () =>
        gatherFeatures(graph, from, features);
    const x = new Float32Array(4);
    expectError(
      gather({ nodes: { b: { x } } }),
      "features.nodes.b.x has length 4, but needs a row of one width for each of b's 3 nodes",
    );
    expectError(gather({ edges: { r: { x: x.slice(1) } } }), "a:r:b's 2 edge ids");
    expectError(gather({ nodes: { a: { x: x.slice(4) } } }), "has length 0");
    expectError(
      gather({ nodes: { a: x } }),
      "features.nodes.a is a Float32Array, but must be an object of typed arrays by name",
    );
    expectError(gather({ nodes: { a: { x: [1, 2] } } }), "must be a typed array");
    expectError(gather({ node: {} }), 'did you mean "nodes"');
    expectError(gather({ nodes: { a: { x } } }, { nodes: { a: [2] } }), "sample.nodes.a[0] is 2, but a has 2 nodes");
    expectError(gather({ nodes: { a: { x } } }, { sample }), "sample.nodes is");
  });
});

test("gatherRows fills the rows of -1 with a value that the array can hold", () => {
  expect([...gatherRows(Float32Array.of(1, 2), 2, [-1, 0], { fill: Number.NaN })]).toEqual([
    Number.NaN,
    Number.NaN,
    1,
    2,
  ]);
  expect([...gatherRows(BigInt64Array.of(5n), 1, [0, -1], { fill: -1 })]).toEqual([5n, -1n]);
  expectError(() => gatherRows(Uint8Array.of(1), 1, [-1], {}), "ids[0] is -1");
  expectError(() => gatherRows(Uint8Array.of(1), 1, [-2], { fill: 0 }), "ids[0] is -2");
  for (const fill of [-1, 0.5, Number.NaN, "0", null])
    expectError(() => gatherRows(Uint8Array.of(1), 1, [-1], { fill }), "must be a number that fits Uint8Array");
});

describe("a loader's features", () => {
  const graph = Graph.fromRelations(
    { "user:rates:item": randomEdges(2000, 300_000) },
    { numNodes: { user: 2000, item: 2000 }, addReverse: true },
  );
  const x = rowsOf(Float32Array, range(2000), 41);
  const stars = new Uint8Array(300_000).map((_, id) => id);
  const open = (features, more) => {
    const settings = { sampler: "neighbors", options: { fanouts: [9, 9] }, batchSize: 16, seed: 1, features };
    const loader = new Loader(graph, { item: range(40) }, { ...settings, ...more });
    onTestFinished(() => loader.close());
    return loader;
  };

  test.each([0, 2])("are what gatherFeatures gave when it was made, with %i workers", async (workers) => {
    const given = x.slice();
    const loader = open({ nodes: { user: { x: given } }, edges: { rates: { stars } } }, { workers });
    given.fill(0);
    // Workers that start after a break need the features too.
    for await (const _ of loader.epoch(0)) break;
    const seen = [];
    for await (const { index, sample, features } of loader.epoch(1)) {
      const expected = gatherFeatures(graph, sample, { nodes: { user: { x } }, edges: { rates: { stars } } });
      expect(features.edges).toEqual(expected.edges);
      expect(features.nodes.user.x.join()).toBe(expected.nodes.user.x.join());
      expect(features.nodes.user.x.buffer).toBeInstanceOf(ArrayBuffer);
      seen.push(index);
    }
    expect(seen).toEqual([0, 1, 2]);
  });

  test("are one copy for all workers, or none if they were shared already", async () => {
    const post = vi.spyOn(Worker.prototype, "postMessage");
    onTestFinished(() => post.mockRestore());
    const shared = new Float32Array(new SharedArrayBuffer(8004), 4);
    await open({ nodes: { user: { shared } }, edges: { rates: { stars } } }, { workers: 2 })
      .epoch(0)
      .next();
    const sent = post.mock.calls.flatMap(([{ features }]) => (features ? [...features.nodes, ...features.edges] : []));
    const buffers = new Set(sent.flatMap((matrices) => [...matrices.values()].map(({ buffer }) => buffer)));
    expect([...buffers].map((buffer) => buffer instanceof SharedArrayBuffer)).toEqual([true, true]);
    expect(buffers.has(shared.buffer)).toBe(true);
  });

  test("are checked when it is made", () => {
    expectError(() => open({ nodes: { user: { x: x.subarray(1) } } }), "features.nodes.user.x has length 81999");
    expectError(
      () => new Loader(graph, [0], { sampler: "walks", options: { metapath: ["rates"] }, batchSize: 1, features: {} }),
      'the sampler "walks" makes no subgraph',
    );
  });
});
