import fc from "fast-check";
import { Graph, inducedSubgraph, sampleHgt } from "hopkit";
import { describe, expect, test } from "vitest";
import { hgtDistribution, hgtOutcome } from "../reference/hgt";
import { dataFolder, readFixture, readPairs } from "../support/data";
import { expectDistribution, range, sorted, subsets, sum, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, build, checkProperty, mapValues, randomEdges } from "../support/graphs";
import { expectValidSubgraph } from "../support/invariants";

const small = build(
  {
    "author:writes:paper": { src: [0, 1, 1, 2, 3, 3, 0, 4], dst: [0, 0, 1, 1, 1, 1, 2, 3] },
    "paper:cites:paper": { src: [1, 2, 3, 0], dst: [0, 0, 1, 2] },
  },
  { numNodes: { author: 5, paper: 4 }, addReverse: true },
);
const star = (size) => Graph.fromEdges({ src: range(size).map((i) => i + 1), dst: Array(size).fill(0) });

describe("distribution", () => {
  test.each([
    ["squared budgets", { paper: [0, 1] }, { numSamples: { author: [1], paper: [1] } }],
    ["no replacement", { paper: [0, 1] }, { numSamples: { author: [3], paper: [1] } }],
    ["budgets that carry over", { paper: [0] }, { numSamples: { author: [1, 1, 1], paper: [1, 1, 0] } }],
    ["a repeated root", { paper: [0, 1, 0] }, { numSamples: { author: [2], paper: [0] } }],
    ["replacement", { paper: [0, 1] }, { numSamples: { author: [4, 1], paper: [2, 1] }, replace: true }],
    ["capped neighbours", { paper: [0, 1] }, { numSamples: { author: [1, 1], paper: [1, 0] }, maxNeighbors: 2 }],
  ])("is exact with %s", (_, roots, options) => {
    const exact = hgtDistribution(small.model, roots, options);
    expectDistribution((seed) => hgtOutcome(sampleHgt(small.graph, roots, { ...options, seed })), exact);
  });

  test("is exact over a budget of many blocks", () => {
    const src = range(45).flatMap((node) => Array(1 + (node % 4)).fill(node + 1));
    const { graph, model } = build({ "n:to:n": { src, dst: src.map(() => 0) } }, { numNodes: { n: 46 } });
    const options = { numSamples: { n: [2] }, maxNeighbors: Number.POSITIVE_INFINITY };
    expectDistribution(
      (seed) => hgtOutcome(sampleHgt(graph, { n: [0] }, { ...options, seed })),
      hgtDistribution(model, { n: [0] }, options),
      60_000,
    );
  });

  test("takes each pair of four neighbours equally often, unlike torch_sparse", () => {
    const graph = star(4);
    const pair = (seed) =>
      sorted(sampleHgt(graph, [0], { numSamples: [4], maxNeighbors: 2, seed }).nodes.slice(1)).join();
    expectDistribution(pair, uniformOver(subsets([1, 2, 3, 4], 2).map(String)));
  });
});

test("gives all 50 edges of 50 sampled authors their true ids, unlike torch_sparse", () => {
  const graph = Graph.fromRelations({ "author:writes:paper": { src: range(200).reverse(), dst: Array(200).fill(0) } });
  const { nodes, edges } = sampleHgt(graph, { paper: [0] }, { numSamples: [50], seed: 1 });
  const { src, ids } = edges["author:writes:paper"];
  expect(ids).toHaveLength(50);
  expect([...ids]).toEqual(Array.from(src, (row) => 199 - nodes.author[row]));
});

test("equals torch_sparse where that is exact", () => {
  for (const { relations, numNodes, roots, hops, nodes, edgeIds } of readFixture("torch_sparse").hgt) {
    const sample = sampleHgt(Graph.fromRelations(relations, { numNodes }), roots, {
      numSamples: Array(hops).fill(1000),
    });
    expect(mapValues(sample.nodes, sorted)).toEqual(mapValues(numNodes, (_, type) => nodes[type] ?? []));
    expect(mapValues(sample.edges, ({ ids }) => sorted(ids))).toEqual(
      mapValues(relations, (_, name) => edgeIds[name] ?? []),
    );
  }
});

test("every sample is a valid induced subgraph", () => {
  const anyOptions = fc.record({
    numSamples: fc.array(fc.nat(5), { maxLength: 3 }),
    maxNeighbors: fc.integer({ min: 1, max: 6 }),
    replace: fc.boolean(),
    seed: fc.maxSafeInteger(),
  });
  checkProperty([anyGraphWithRoots, anyOptions], (built, options) => {
    expectValidSubgraph(built, sampleHgt(built.graph, built.roots, options), { induced: true });
    expectValidSubgraph(built, inducedSubgraph(built.graph, built.roots), { induced: true });
  });
});

test("a seed fixes the result whatever came before, and results outlive later calls", () => {
  const graph = Graph.fromEdges(randomEdges(2000, 30_000), { numNodes: 2000 });
  const draw = (seed) => sampleHgt(graph, [1, 2, 3], { numSamples: [200, 200], seed });
  const first = draw(7);
  const copy = structuredClone(first);
  expect(draw(8)).not.toEqual(copy);
  expect(draw(undefined)).not.toEqual(draw(undefined));
  expect(draw(7)).toEqual(copy);
  expect(first).toEqual(copy);
});

test.skipIf(!dataFolder)("types come out balanced on ACM, where a breadth-first sample is nearly all papers", () => {
  const graph = Graph.fromRelations(
    { "paper:by:author": readPairs("acm/pa.txt"), "paper:on:subject": readPairs("acm/ps.txt") },
    { addReverse: true },
  );
  const roots = { paper: range(64).map((i) => i * 60) };
  const paperShare = ({ nodesPerHop }) => {
    const [papers, authors] = [nodesPerHop.paper, nodesPerHop.author].map((counts) => sum(counts.slice(1)));
    return papers / (papers + authors);
  };
  const everything = Array(2).fill(Number.POSITIVE_INFINITY);
  expect(paperShare(sampleHgt(graph, roots, { numSamples: everything, maxNeighbors: everything[0] }))).toBeGreaterThan(
    0.9,
  );
  for (const seed of range(5)) {
    expect(Math.abs(paperShare(sampleHgt(graph, roots, { numSamples: Array(6).fill(32), seed })) - 0.5)).toBeLessThan(
      0.1,
    );
  }
});

describe("time", () => {
  const graph = Graph.fromRelations(
    {
      "author:writes:paper": { src: [0, 0, 1, 0, 0], dst: [0, 1, 0, 2, 3] },
      "paper:cites:paper": { src: [4], dst: [0] },
    },
    { nodeAttributes: { paper: { year: [2000, 2005, 2010, 2020, Number.NaN] } }, addReverse: true },
  );
  const timesOf = (roots, until) => {
    const { nodes, times } = sampleHgt(graph, roots, { numSamples: [9, 9, 9], time: { attribute: "year", until } });
    return mapValues(nodes, (ids, type) => Object.fromEntries(Array.from(ids, (id, row) => [id, times[type][row]])));
  };

  test("an untimed node keeps the latest time of the hop in which it entered", () => {
    expect(timesOf({ paper: [0, 1] })).toEqual({
      author: { 0: 2005, 1: 2000 },
      paper: { 0: 2000, 1: 2005, 2: 2010, 3: 2020, 4: 2000 },
    });
  });

  test("until is inclusive, and keeps out inherited times too", () => {
    expect(Object.keys(timesOf({ paper: [0] }, 2010).paper)).toEqual(["0", "1", "2", "4"]);
    expect(timesOf({ paper: [3] }, 2010)).toEqual({ author: {}, paper: { 3: 2020 } });
  });

  test("a root with no time has NaN", () => {
    expect(timesOf({ author: [1] }).author).toEqual({ 0: 2000, 1: Number.NaN });
  });
});

describe("ordinary edge cases", () => {
  test("no roots, isolated roots and no hops", () => {
    expect(sampleHgt(small.graph, {}, { numSamples: [3] }).nodesPerHop).toEqual({ author: [0, 0], paper: [0, 0] });
    expect(sampleHgt(star(3), [2], { numSamples: [3, 3] }).nodesPerHop).toEqual([1, 0, 0]);
    expect(sampleHgt(star(3), [0], { numSamples: [] }).nodesPerHop).toEqual([1]);
    expect(sampleHgt(Graph.fromEdges({ src: [], dst: [] }), [], { numSamples: [1] }).nodes).toHaveLength(0);
  });

  test("a type left out of numSamples gets none", () => {
    expect(sampleHgt(small.graph, { paper: [0] }, { numSamples: { author: [9] } }).nodesPerHop).toEqual({
      author: [0, 2],
      paper: [1, 0],
    });
  });

  test("huge counts take all there is", () => {
    for (const replace of [false, true])
      expect(sampleHgt(star(9), [0], { numSamples: [2 ** 40], replace }).nodes).toHaveLength(10);
  });

  test("a type may be named __proto__", () => {
    const graph = Graph.fromRelations({ "__proto__:constructor:__proto__": { src: [1], dst: [0] } });
    const { nodes } = sampleHgt(graph, { ["__proto__"]: [0] }, { numSamples: [1] });
    expect(Object.entries(nodes)).toEqual([["__proto__", Int32Array.of(0, 1)]]);
  });
});

test.each([
  [{ paper: [0, 9] }, {}, "roots.paper[1] is 9, but paper has 4 nodes"],
  [{ paper: [-1] }, {}, "roots.paper[0] is -1"],
  [{ paper: [0.5] }, {}, "roots.paper[0] is 0.5"],
  [{ paper: [Number.NaN] }, {}, "roots.paper[0] is NaN"],
  [{ paper: [2 ** 32] }, {}, "is 4294967296, but paper has 4 nodes"],
  [{ paper: BigInt64Array.of(2n ** 32n) }, {}, "is 4294967296, but paper has 4 nodes"],
  [{ papr: [0] }, {}, 'did you mean "paper"'],
  [[0], {}, "keyed by node type"],
  [{}, { numSample: [1] }, 'did you mean "numSamples"'],
  [{}, { numSamples: undefined }, "numSamples is missing"],
  [{}, { numSamples: [1, -1] }, "numSamples[1] is -1"],
  [{}, { numSamples: { paper: [1], author: [1, 1] } }, "numSamples.author has 2 hops, but numSamples.paper has 1"],
  [{}, { maxNeighbors: 0 }, "maxNeighbors is 0"],
  [{}, { seed: 0.5 }, "seed is 0.5"],
  [{}, { time: { attribute: "year" } }, "no edge or node attribute"],
])("bad input is named, and the graph still works: %#", (roots, options, message) => {
  const good = () => sampleHgt(small.graph, { paper: [0] }, { numSamples: [2], seed: 1 });
  const before = good();
  expectError(() => sampleHgt(small.graph, roots, { numSamples: [1], ...options }), message);
  expect(good()).toEqual(before);
});
