import fc from "fast-check";
import { Graph, randomWalk } from "hopkit";
import { describe, expect, test } from "vitest";
import { walkDistribution, walkOutcomes } from "../reference/walks";
import { expectFrequencies, range, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraph, build, checkProperty, endsOf, randomEdges } from "../support/graphs";

// With parallel edges, a self-loop, a dead end (4) and a node whose only weight is zero (5).
const tangle = { src: [0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 2, 1, 0, 5], dst: [1, 1, 2, 0, 2, 3, 0, 2, 1, 4, 3, 0, 5, 0] };
const mild = [1, 2, 3, 1, 0, 4, 2, 1, 5, 1, 2, 0.5, 1, 0];
const wild = [1e30, 1e-30, 2e30, 1e-18, 1e-30, 2e-30, 1e30, 1e24, 1, 1e-6, 1e18, 1e-18, 1e29, 0];

function expectExactWalks(edges, weight, graphOptions, options) {
  const { graph, model } = build({ "n:to:n": { ...edges, attributes: { weight }, ...graphOptions } }, {});
  const stored = model["n:to:n"].map((edge) => ({ ...edge, weight: options.weights ? weight[edge.id] : 1 }));
  const walks = randomWalk(graph, new Int32Array(30_000), { length: 3, ...options, returnEdgeIds: true, seed: 1 });
  expectFrequencies(walkOutcomes(walks), walkDistribution(Array(walks.width - 1).fill(stored), 0, options));
}

describe.each([{ undirected: false }, { undirected: true }])("distribution, %j", (graphOptions) => {
  test.each([
    {},
    { weights: "weight" },
    { stopProb: 0.3 },
    { stopProb: [0, 0.5, 1] },
    { restartProb: 0.3, stopProb: 0.1, p: 4, q: 0.5 },
    { p: 0.25, q: 2 },
    { p: 0.25, q: 3, weights: "weight" },
    { p: 2, q: 0.5, weights: "weight" },
    ...[1e-6, 1, 1e6].flatMap((p) =>
      [1e-6, 1, 1e6].flatMap((q) => [
        { p, q },
        { p, q, weights: "weight" },
      ]),
    ),
  ])("is exact for %j", (options) => expectExactWalks(tangle, mild, graphOptions, options));

  test.each([{}, { p: 1e6, q: 1e-6 }, { p: 1e6, q: 1e6 }])(
    "is exact for weights across 60 orders of magnitude, %j",
    (options) => {
      expectExactWalks(tangle, wild, graphOptions, { ...options, weights: "weight" });
    },
  );

  test("is exact when rejection fails at a node of many edges", () => {
    const fan = { src: [0, ...Array(150).fill(1), 7, 70, 70], dst: [1, ...range(150), 0, 0, 0] };
    const weight = fan.src.map((_, id) => (id === 1 ? 1e9 : 1 + (id % 5)));
    for (const q of [0.01, 100])
      expectExactWalks(fan, weight, graphOptions, { length: 2, p: 1e9, q, weights: "weight" });
  });
});

test("weights near the largest float keep their ratios", () => {
  const graph = Graph.fromEdges({ src: [0, 0, 0], dst: [1, 2, 3], attributes: { w: [1.5e308, 1.5e308, 0] } });
  const { traces } = randomWalk(graph, new Int32Array(5000), { length: 1, weights: "w", seed: 1 });
  expectFrequencies(
    traces.filter((_, i) => i % 2),
    uniformOver([1, 2]),
  );
});

test("a metapath is cycled, and a relation without the weights is uniform", () => {
  const weight = [1, 3, 2, 2];
  const { graph, model } = build(
    {
      "a:x:b": { src: [0, 0, 1, 1], dst: [0, 1, 1, 2], attributes: { weight } },
      "b:y:a": { src: [0, 1, 1], dst: [1, 0, 1] },
    },
    { addReverse: true },
  );
  const metapath = ["a:x:b", "b:y:a", "a:rev_y:b", "b:rev_x:a"];
  const steps = range(6)
    .map((i) => metapath[i % 4])
    .map((name) => model[name].map((edge) => ({ ...edge, weight: name.includes("x") ? weight[edge.id] : 1 })));
  const walks = randomWalk(graph, new Int32Array(30_000), {
    metapath,
    length: 6,
    weights: "weight",
    returnEdgeIds: true,
    seed: 1,
  });
  expect(walks.types.join("")).toBe("abababa");
  expectFrequencies(walkOutcomes(walks), walkDistribution(steps, 0, {}));
});

test("consecutive seeds and neighbouring walks are uncorrelated", () => {
  const graph = Graph.fromEdges({ src: Array(6).fill(0), dst: range(6) });
  const pairs = uniformOver(range(36));
  const bySeed = range(20_000).map((seed) => randomWalk(graph, [0], { length: 1, seed }).traces[1]);
  const byWalk = randomWalk(graph, new Int32Array(20_000), { length: 1, seed: 0 }).traces.filter((_, i) => i % 2);
  for (const ends of [bySeed, byWalk])
    expectFrequencies(
      range(10_000).map((i) => 6 * ends[2 * i] + ends[2 * i + 1]),
      pairs,
    );
});

test("every step is a real edge with the id reported, and only a dead end stops a walk", () => {
  const anyBias = fc.constantFrom(1, 1, 0.1, 1e6);
  checkProperty(
    [anyGraph, fc.nat(), fc.boolean(), anyBias, anyBias],
    ({ graph, model, numNodes }, seed, weighted, p, q) => {
      for (const relation of graph.relations) {
        const [source, target] = endsOf(relation);
        const options = {
          metapath: [relation],
          weights: weighted ? "w" : undefined,
          ...(source === target ? { length: 4, p, q } : {}),
        };
        const { traces, width, edgeIds } = randomWalk(graph, range(numNodes[source]), {
          ...options,
          returnEdgeIds: true,
          seed,
        });
        expect(randomWalk(graph, range(numNodes[source]), { ...options, seed }).traces).toEqual(traces);
        const weights = graph.edgeAttribute("w", relation);
        const wrong = range(edgeIds.length).filter((i) => {
          const [from, to] = traces.subarray(i + Math.floor(i / (width - 1)));
          const open = model[relation].filter(({ src, id }) => src === from && (!weighted || weights[id] > 0));
          return open.length === 0
            ? to !== -1 || edgeIds[i] !== -1
            : !open.some(({ dst, id }) => dst === to && id === edgeIds[i]);
        });
        expect(wrong).toEqual([]);
      }
    },
  );
});

test.each([3000, 300_000, 5_000_000])("among %i nodes, the index without edge ids gives the same walks", (numNodes) => {
  const spread = (ids) => ids.map((id) => id * (numNodes / 1000));
  const { src, dst } = randomEdges(1000, 20_000, 1);
  const graph = Graph.fromEdges({ src: spread(src), dst: spread(dst) }, { numNodes });
  for (const bias of [{}, { p: 0.5, q: 2 }]) {
    const walk = (returnEdgeIds) =>
      randomWalk(graph, spread(range(1000)), { length: 8, ...bias, returnEdgeIds, seed: 1 });
    expect(walk(false).traces).toEqual(walk(true).traces);
  }
});

test("a hub with a million edges is not skewed by extreme p and q", () => {
  const leaves = new Int32Array(1e6).map((_, i) => i + 1);
  const graph = Graph.fromEdges(
    { src: leaves, dst: new Int32Array(1e6), attributes: { w: new Float32Array(1e6).fill(2) } },
    { undirected: true },
  );
  // Either way, going back weighs as much as all the other leaves together.
  const exact = new Map([
    ["back", 0.5],
    ["low", 0.25],
    ["high", 0.25],
  ]);
  for (const options of [{ q: 1e6 }, { p: 1e-6 }, { q: 1e6, weights: "w" }, { p: 1e-6, weights: "w" }]) {
    const { traces } = randomWalk(graph, Array(4000).fill(7), { length: 2, ...options, seed: 1 });
    expectFrequencies(
      [...traces.filter((_, i) => i % 3 === 2)].map((end) => (end === 7 ? "back" : end > 5e5 ? "high" : "low")),
      exact,
    );
  }
});

test("a seed's walks do not depend on which indexes exist", () => {
  const make = () => Graph.fromEdges(randomEdges(200, 2000), { undirected: true });
  const used = make();
  randomWalk(used, [0], { length: 5, q: 2 });
  expect(randomWalk(used, range(100), { length: 9, seed: 3 })).toEqual(
    randomWalk(make(), range(100), { length: 9, seed: 3 }),
  );
});

test("no roots, no steps and an isolated root are ordinary", () => {
  const graph = Graph.fromEdges({ src: [], dst: [] }, { numNodes: 2 });
  expect(randomWalk(graph, [], { length: 2 }).traces).toHaveLength(0);
  expect(randomWalk(graph, [1], { length: 0 })).toEqual({ traces: Int32Array.of(1), width: 1, types: ["node"] });
  expect([...randomWalk(graph, [1], { length: 2, p: 2 }).traces]).toEqual([1, -1, -1]);
});

const typed = Graph.fromRelations(
  { "a:x:b": { src: [0, 0], dst: [0, 0], attributes: { minus: [1, -1], nan: [Number.NaN, 1], huge: [1, 1 / 0] } } },
  { addReverse: true },
);

test.each([
  [[0], { metapath: ["x", "x"] }, "metapath[1] (a:x:b) starts at a, but a:x:b before it ends at b"],
  [[0], { metapath: ["x"], length: 2 }, "cannot be repeated"],
  [[0], { metapath: ["z"] }, 'unknown relation "z"'],
  [[0], { metapath: undefined, length: 2 }, "metapath is missing"],
  [[1], {}, "roots[0] is 1, but a has 1 node"],
  [[0], { weights: "minus" }, "of edge 1 of a:x:b is -1"],
  [[0], { weights: "nan" }, "is NaN"],
  [[0], { weights: "huge" }, "is Infinity"],
  [[0], { weights: "none" }, "no edge attribute"],
  [[0], { stopProb: 1.5 }, "stopProb is 1.5"],
  [[0], { stopProb: [0.5] }, "stopProb has length 1, but the walk has 2 steps"],
  [[0], { restartProb: 0.5 }, "within one node type"],
  [[0], { q: 2 }, "within one node type"],
  [[0], { p: 0 }, "p is 0"],
  [[0], { length: -1 }, "length is -1"],
])("bad input is named: %j %j", (roots, options, message) => {
  expectError(() => randomWalk(typed, roots, { metapath: ["x", "rev_x"], ...options }), message);
});

test("an output too large for memory is refused", () => {
  expectError(
    () => randomWalk(typed, new Int32Array(1e6), { metapath: ["x", "rev_x"], length: 1e4 }),
    "1000000 walks of 10000 steps",
    "TOO_LARGE",
  );
});
