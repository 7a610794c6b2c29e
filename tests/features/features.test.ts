import { Worker } from "node:worker_threads";
import { Graph, gatherFeatures, gatherRows, inducedSubgraph, LiveGraph, sampleNeighbors } from "hopkit";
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

describe("a matrix with a shape", () => {
  const graph = Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 1000 });
  const sample = inducedSubgraph(graph, [1, 0]);
  const shaped = (...shape) => ({ values: rowsOf(Float32Array, range(shape[0]), shape[1] * (shape[2] ?? 1)), shape });
  const gather = (from, x) => gatherFeatures(from, sample, { nodes: { x } }).nodes.x;
  const settings = { sampler: "neighbors", options: { fanouts: [1] }, batchSize: 1 };

  test("gives its rows, whatever its axes", () => {
    expect(gather(graph, shaped(1000, 2, 3))).toEqual(rowsOf(Float32Array, [1, 0], 6));
    expect(gather(graph, { values: Int16Array.from(range(1000)), shape: [1000] })).toEqual(Int16Array.of(1, 0));
    expect(gatherRows(shaped(4, 2, 3), 6, [3])).toEqual(rowsOf(Float32Array, [3], 6));
  });

  test("is refused if that is wrong, though its length divides evenly", () => {
    expectError(
      () => gather(graph, shaped(500, 2)),
      "has the shape [500, 2], but needs a row for each of the graph's 1000",
    );
    expectError(() => gather(graph, { ...shaped(1000, 2), shape: [1000, 1] }), "the shape [1000, 1] takes 1000");
    expectError(() => gather(graph, { values: new Uint8Array(1), shape: [] }), "has the shape []");
    expectError(() => gather(graph, { values: new Uint8Array(1000) }), "features.nodes.x.shape is");
    expectError(() => gatherRows(shaped(4, 6), 3, [0]), "width is 3, but features has the shape [4, 6]");
  });

  test.each([0, 1])(
    "is the only kind that fits once a live graph has gained nodes, with %i workers",
    async (workers) => {
      const live = new LiveGraph(graph);
      const stale = shaped(1000, 128);
      live.removeNodes([5]);
      live.addNodes(0);
      expect(gather(live, stale.values)).toEqual(rowsOf(Float32Array, [1, 0], 128));
      const before = live.snapshot();
      live.addNodes(24);
      expect(gather(before, stale.values)).toHaveLength(256);
      const after = live.snapshot();
      const fresh = shaped(1024, 128);
      for (const grown of [live, after, after.withoutEdges([0]), after.withAttributes({}), new LiveGraph(after)]) {
        expectError(() => gather(grown, stale.values), "has gained nodes as a live graph; pass { values, shape }");
        expectError(() => gather(grown, stale), "has the shape [1000, 128]");
        expect(gather(grown, fresh)).toEqual(rowsOf(Float32Array, [1, 0], 128));
      }
      expectError(
        () => new Loader(after, [1], { ...settings, features: { nodes: { x: stale.values } } }),
        "has gained",
      );
      const loader = new Loader(after, [1], { ...settings, workers, features: { nodes: { x: fresh } } });
      onTestFinished(() => loader.close());
      expect((await loader.epoch(0).next()).value.features.nodes.x).toEqual(rowsOf(Float32Array, [1, 0], 128));
    },
  );

  test("is needed only for the types and relations that grew", () => {
    const relations = { "a:r:b": { src: ["x"], dst: [0] }, "a:s:b": { src: ["x"], dst: [0] } };
    const live = new LiveGraph(Graph.fromRelations(relations, { addReverse: true }));
    live.addEdges({ src: ["y"], dst: [0] }, "r");
    const whole = inducedSubgraph(live, { a: [1], b: [0] });
    const x = Uint8Array.of(7, 8);
    for (const features of [{ nodes: { a: { x } } }, { edges: { r: { x } } }, { edges: { rev_r: { x } } }])
      expectError(() => gatherFeatures(live, whole, features), "is a flat array");
    const edges = { s: { x }, r: { x: { values: x, shape: [2] } } };
    const rows = gatherFeatures(live, whole, { nodes: { b: { x } }, edges });
    expect([rows.nodes.b.x, rows.edges["b:rev_r:a"].x]).toEqual([x, Uint8Array.of(8)]);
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
    const sent = post.mock.calls.flatMap(([{ common }]) => (common ? Object.values(common.features).flat() : []));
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
