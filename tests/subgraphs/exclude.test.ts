import fc from "fast-check";
import { Graph, inducedSubgraph, sampleHgt, sampleNeighbors } from "hopkit";
import { describe, expect, test } from "vitest";
import { hgtDistribution, hgtOutcome } from "../reference/hgt";
import { pickDistribution } from "../reference/neighbors";
import { add, expectDistribution, expectFrequencies, orders, range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, build, checkProperty, edgeKeys, mapValues } from "../support/graphs";

const none = Number.NaN;

describe("one node's picks, among parallel, timed and untimed edges", () => {
  const src = [1, 2, 1, 3, 1, 2, 0, 1, 2, 3, 1, 0];
  const t = [5, none, 1, none, 6, 2, 9, 4, 3, 6, none, 5];
  const w = [1, 2, 3, 4, 0.5, 3, 1, 2, 0, 1, 5, 2];
  const graph = Graph.fromRelations(
    { "a:x:b": { src, dst: src.map(() => 0), attributes: { t, w } } },
    { addReverse: true },
  );
  const gone = [0, 3, 4, 5];
  const exclude = { x: [4, 0, 0], rev_x: [3, 5, 4] };
  const limits = [
    [undefined, () => true],
    [{ until: 6 }, (time) => time <= 6],
    [{ until: 6, strict: true }, (time) => time < 6],
    [{ until: 6, window: 3, shared: true }, (time) => time > 3 && time <= 6],
    [{ until: 6, window: 4, strict: true }, (time) => time > 2 && time < 6],
  ];

  describe.each(limits)("with the time %j", (limit, isInTime) => {
    const time = limit && { attribute: "t", ...limit };
    const eligible = range(t.length).filter((id) => !gone.includes(id) && (Number.isNaN(t[id]) || isInTime(t[id])));
    const pickers = [{}, { replace: true }, { method: "labor" }];

    test.each(pickers.flatMap((picker) => [picker, { ...picker, weights: "w" }]))("are exact for %j", (picker) => {
      // Repeated roots draw independently, except under LABOR.
      const [numCalls, numRoots] = picker.method ? [1500, 1] : [1, 5000];
      const outcomes = range(numCalls).flatMap((seed) => {
        const options = { fanouts: [2], ...picker, time, exclude, seed };
        const { ids } = sampleNeighbors(graph, { b: Array(numRoots).fill(0) }, options).edges["a:x:b"];
        return range(numRoots).map((root) => sorted(ids.subarray(2 * root, 2 * root + 2)).join());
      });
      const weights = w.map((weight, id) => (eligible.includes(id) ? (picker.weights ? weight : 1) : 0));
      expectFrequencies(outcomes, pickDistribution(weights, 2, picker.replace));
    });

    test.runIf(time)("are the latest that are left", () => {
      const latestFirst = eligible.toSorted((a, b) => (t[b] || 0) - (t[a] || 0) || b - a);
      for (const fanout of range(10)) {
        const { edges } = sampleNeighbors(graph, { b: [0] }, { fanouts: [fanout], method: "last", time, exclude });
        expect([...edges["a:x:b"].ids]).toEqual(latestFirst.slice(0, fanout));
      }
    });
  });
});

test.each([undefined, { attribute: "t", until: 9, shared: true }])(
  "LABOR's targets share keys as if the excluded parallel edges had never been, with the time %j",
  (time) => {
    const src = [2, 2, 3, 2, 3, 3, 2, 3, 2, 4];
    const dst = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1];
    const graph = Graph.fromEdges({ src, dst, attributes: { t: [9, 8, none, 1, 2, 5, 4, 3, none, 1] } });
    const exclude = [0, 5];
    const left = range(10).filter((id) => !exclude.includes(id));
    const keyOf = (id) => `${src[id]} ${left.filter((o) => o < id && src[o] === src[id] && dst[o] === dst[id]).length}`;
    const keyOrders = orders([...new Set(left.map(keyOf))]);
    const exact = new Map();
    for (const order of keyOrders) {
      const byKey = left.toSorted((a, b) => order.indexOf(keyOf(a)) - order.indexOf(keyOf(b)));
      const picks = [0, 1].flatMap((target) => byKey.filter((id) => dst[id] === target).slice(0, 2));
      add(exact, sorted(picks).join(), 1 / keyOrders.length);
    }
    const options = { fanouts: [2], method: "labor", time, exclude };
    expectDistribution(
      (seed) => sorted(sampleNeighbors(graph, [0, 1], { ...options, seed }).edges.ids).join(),
      exact,
      3000,
    );
  },
);

test.each([{}, { maxNeighbors: 2 }, { replace: true }])("HGT's distribution is exact with %j", (settings) => {
  const { graph, model } = build(
    {
      "a:x:b": { src: [0, 1, 1, 2, 3, 1, 0, 2], dst: [0, 0, 0, 0, 0, 1, 2, 2] },
      "b:y:b": { src: [0, 0, 1], dst: [1, 2, 2], undirected: true },
    },
    { addReverse: true },
  );
  const gone = { "a:x:b": [1, 4, 6], "b:rev_x:a": [1, 4, 6], "b:y:b": [0] };
  const left = mapValues(model, (edges, relation) => edges.filter(({ id }) => !gone[relation].includes(id)));
  const options = { numSamples: { a: [2, 1], b: [0, 1] }, ...settings };
  const exclude = { x: [1], rev_x: [4, 6], y: [0] };
  expectDistribution(
    (seed) => hgtOutcome(sampleHgt(graph, { b: [0] }, { ...options, exclude, seed })),
    hgtDistribution(left, { b: [0] }, options),
    2000,
  );
});

// The contract is only the distribution, but equal draws from one seed show that on far more graphs.
test("every sampler draws what it would on withoutEdges", () => {
  const anyOptions = fc.record({
    fanouts: fc.array(fc.integer({ min: -1, max: 3 }), { minLength: 1, maxLength: 3 }),
    weights: fc.constantFrom(undefined, "w"),
    replace: fc.boolean(),
    method: fc.constantFrom("uniform", "labor"),
    frontier: fc.constantFrom("new", "all"),
    time: fc.constantFrom(undefined, { attribute: "w", until: 3 }, { attribute: "w", until: 3, window: 2 }),
    seed: fc.nat(),
  });
  const unordered = (sample) => ({ ...sample, edges: mapValues(sample.edges, (edges) => edgeKeys(edges).sort()) });
  checkProperty([anyGraphWithRoots, anyOptions, fc.array(fc.nat(), { maxLength: 30 })], (built, given, picks) => {
    const { graph, model, roots } = built;
    const exclude = mapValues(model, (edges) =>
      picks.flatMap((pick) => edges[(pick + edges.length ** 2) % 50]?.id ?? []),
    );
    const options = { ...given, replace: given.replace && given.method === "uniform" };
    const calls = [
      (from, more) => sampleNeighbors(from, roots, { ...options, ...more }),
      (from, more) => unordered(sampleHgt(from, roots, { numSamples: [2, 2], maxNeighbors: 2, seed: 1, ...more })),
      (from, more) => unordered(inducedSubgraph(from, roots, more)),
    ];
    const without = graph.withoutEdges(exclude);
    for (const call of calls) {
      const expected = call(without, {});
      expect(call(graph, { exclude })).toEqual(expected);
      expect(call(without, { exclude })).toEqual(expected);
    }
  });
});

test("picks pass long stretches of excluded edges", () => {
  const graph = Graph.fromEdges({ src: range(3000), dst: Array(3000).fill(0) });
  const left = [0, 1, 700, 701, 1025, 2047, 2998];
  const exclude = range(3000).filter((id) => !left.includes(id));
  expect([...sampleNeighbors(graph, [0], { fanouts: [7], exclude }).edges.ids]).toEqual(left);
});

test("an id that fromCSC gave to several edges excludes them all", () => {
  const graph = Graph.fromCSC({ indptr: [0, 4, 6], indices: [0, 1, 1, 0, 0, 1], edgeIds: [9, 70_000, 9, 2, 9, 1] });
  const idsLeft = (exclude) => [...sampleNeighbors(graph, [0, 1], { fanouts: [-1], exclude }).edges.ids];
  expect(idsLeft([9])).toEqual([70_000, 2, 1]);
  expect(idsLeft([70_000, 5, 30_000, 1])).toEqual([9, 9, 2, 9]);
});

test.each([
  [{ x: [1] }, "exclude.x[0] is 1, but a:x:b has 1 edge id"],
  [{ x: [-1] }, "exclude.x[0] is -1"],
  [{ z: [0] }, 'unknown relation "z"'],
  [[0], "exclude is"],
])("a bad exclude is named: %j", (exclude, message) => {
  const graph = Graph.fromRelations({ "a:x:b": { src: [0], dst: [0] } });
  expectError(() => sampleNeighbors(graph, { b: [0] }, { fanouts: [1], exclude }), message);
  expectError(() => sampleHgt(graph, { b: [0] }, { numSamples: [1], exclude }), message);
  expectError(() => inducedSubgraph(graph, { b: [0] }, { exclude }), message);
});
