import fc from "fast-check";
import { Graph, sampleNeighbors } from "hopkit";
import { describe, expect, test } from "vitest";
import { pickDistribution } from "../reference/neighbors";
import { dataFolder, readData, readFixture, readPairs } from "../support/data";
import { expectDistribution, expectFrequencies, range, sorted, sum, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, checkProperty, edgeKeys, endsOf, mapValues, randomEdges } from "../support/graphs";
import { expectValidSubgraph } from "../support/invariants";

const into = (src, attributes) => Graph.fromEdges({ src, dst: src.map(() => 0), attributes });

describe.each([
  ["distinct", [1, 2, 3, 4, 5, 6]],
  ["parallel", [1, 2, 1, 3, 1, 2]],
])("distribution over %s edges", (_, src) => {
  const attributes = {
    w: [1, 2, 0, 4, 0.5, 3],
    wild: [1e30, 1e-30, 2e-30, 1, 0, 3e-30],
    t: [5, 9, 1, Number.NaN, 6, 2],
  };
  const graph = into(src, attributes);
  const pickers = [{}, { replace: true }, { method: "labor" }].flatMap((picker) =>
    [undefined, "w", "wild"].map((weights) => ({ ...picker, weights })),
  );

  test.each(pickers.flatMap((picker) => [picker, { ...picker, time: { attribute: "t", until: 6 } }]))(
    "is exact for %j",
    (options) => {
      const weights = src.map((_, id) =>
        options.time && attributes.t[id] > 6 ? 0 : (attributes[options.weights]?.[id] ?? 1),
      );
      const picks = (seed) => sorted(sampleNeighbors(graph, [0], { fanouts: [3], ...options, seed }).edges.ids).join();
      expectDistribution(picks, pickDistribution(weights, 3, options.replace), 5000);
    },
  );
});

test.each([2, 9, 60])("every one of many edges is equally likely among %i picks", (fanout) => {
  const graph = into(range(150), { w: Array(150).fill(2) });
  for (const options of [{}, { method: "labor" }, { weights: "w" }]) {
    const picks = range(3000).map(
      (seed) => sampleNeighbors(graph, [0], { fanouts: [fanout], ...options, seed }).edges.ids,
    );
    expect(picks.every((ids) => new Set(ids).size === fanout)).toBe(true);
    expectFrequencies(
      picks.flatMap((ids) => [...ids]),
      uniformOver(range(150)),
    );
  }
});

// A bound that is one short leaves each edge nearly as likely as before, but slights the last few together.
test.each([
  [40, 5],
  [100, 9],
  [70, 17],
])("of %i edges, how many of the last %i are picked is hypergeometric", (degree, fanout) => {
  const graph = into(range(degree));
  const choose = (n, k) => range(k).reduce((product, i) => (product * (n - i)) / (i + 1), 1);
  const chanceOf = (late) => (choose(fanout, late) * choose(degree - fanout, fanout - late)) / choose(degree, fanout);
  const { dst, ids } = sampleNeighbors(graph, Array(40_000).fill(0), { fanouts: [fanout], seed: 1 }).edges;
  const late = Array(40_000).fill(0);
  for (const [edge, id] of ids.entries()) if (id >= degree - fanout) late[dst[edge]]++;
  expectFrequencies(late, new Map(range(fanout + 1).map((count) => [count, chanceOf(count)])));
});

test.each([
  ["sparse", 1500],
  ["dense", 9000],
])("every node of a large frontier gets all its edges, in a %s graph of several relations", (_, numEdges) => {
  const relations = { "n:a:n": randomEdges(1700, numEdges, 1), "n:b:n": randomEdges(1700, numEdges / 3, 2) };
  const graph = Graph.fromRelations(relations, { numNodes: { n: 1700 } });
  const { edges } = sampleNeighbors(graph, { n: range(1700) }, { fanouts: [-1] });
  for (const [relation, { src, dst }] of Object.entries(relations)) {
    const ids = range(src.length).sort((a, b) => dst[a] - dst[b]);
    expect(edgeKeys(edges[relation])).toEqual(ids.map((id) => `${src[id]}>${dst[id]}#${id}`));
  }
});

test.each(["uniform", "labor"])("the smallest floats weigh equally under %s", (method) => {
  const graph = into([1, 2, 3], { w: Array(3).fill(Number.MIN_VALUE) });
  expectDistribution(
    (seed) => sampleNeighbors(graph, [0], { fanouts: [1], method, weights: "w", seed }).edges.ids[0],
    uniformOver(range(3)),
    3000,
  );
});

test("LABOR gives targets with the same sources the same picks, and each hop new keys", () => {
  const graph = Graph.fromEdges({
    src: [...range(40), ...range(40).reverse()],
    dst: [...Array(40).fill(40), ...Array(40).fill(41)],
  });
  for (const seed of range(50))
    expect(sampleNeighbors(graph, [40, 41], { fanouts: [5], method: "labor", seed }).nodes).toHaveLength(7);

  const complete = Graph.fromEdges({ src: range(20).map((i) => 1 + (i % 4)), dst: range(20).map((i) => i >> 2) });
  const path = (seed) =>
    Array.from(
      sampleNeighbors(complete, [0], { fanouts: [1, 1], method: "labor", seed }).edges.ids,
      (id) => id % 4,
    ).join();
  expectDistribution(path, uniformOver(range(16).map((i) => `${i >> 2},${i % 4}`)), 3000);
});

test("LABOR counts parallel edges within a relation, so another relation does not part two targets' picks", () => {
  const graph = Graph.fromRelations({
    "user:views:item": { src: range(4), dst: [1, 1, 1, 1] },
    "user:buys:item": { src: [...range(4), ...range(4)], dst: range(8).map((i) => i >> 2) },
  });
  const users = (seed) =>
    sampleNeighbors(graph, { item: [0, 1] }, { fanouts: { buys: [1] }, method: "labor", seed }).nodes.user.join();
  expectDistribution(users, uniformOver(["0", "1", "2", "3"]), 2000);
});

test("full fanouts equal pyg-lib's", () => {
  for (const { relations, numNodes, roots, hops, expected } of readFixture("pyg_lib")) {
    const sample = sampleNeighbors(Graph.fromRelations(relations, { numNodes }), roots, {
      fanouts: Array(hops).fill(-1),
    });
    const edges = mapValues(sample.edges, (parts) => mapValues(parts, (ids) => [...ids]));
    expect({ ...sample, nodes: mapValues(sample.nodes, (ids) => [...ids]), edges }).toEqual(expected);
  }
});

test("every sample is valid, and each new node gets its fanout of eligible edges in the next hop", () => {
  const anyPicker = fc.constantFrom({}, { replace: true }, { method: "labor" });
  const anyOptions = fc.record({
    fanouts: fc.array(fc.integer({ min: -1, max: 3 }), { maxLength: 3 }),
    weights: fc.constantFrom(undefined, "w"),
    disjoint: fc.boolean(),
    time: fc.constantFrom(undefined, { attribute: "w", until: 2 }),
    seed: fc.nat(),
  });
  checkProperty(
    [anyGraphWithRoots, anyPicker, anyOptions],
    (built, picker, options) => {
      const { graph, model, roots } = built;
      const sample = sampleNeighbors(graph, roots, { ...picker, ...options });
      expectValidSubgraph(built, sample, { induced: false });
      if (options.disjoint) {
        const numbers = graph.nodeTypes.flatMap((type) => [...sample.rootOf[type].subarray(0, roots[type].length)]);
        expect(numbers).toEqual(range(numbers.length));
      }
      for (const [relation, { dst, ids }] of Object.entries(sample.edges)) {
        const type = endsOf(relation)[1];
        const w = graph.edgeAttribute("w", relation);
        const isEligible = (id) => (!options.weights || w[id] > 0) && (!options.time || w[id] <= 2);
        const rowsByHop = options.fanouts.map((fanout, hop) =>
          range(sample.nodesPerHop[type][hop]).flatMap((i) => {
            const row = sum(sample.nodesPerHop[type].slice(0, hop)) + i;
            const degree = model[relation].filter(
              (edge) => edge.dst === sample.nodes[type][row] && isEligible(edge.id),
            ).length;
            return Array(fanout < 0 ? degree : picker.replace && degree > 0 ? fanout : Math.min(fanout, degree)).fill(
              row,
            );
          }),
        );
        expect([...dst]).toEqual(rowsByHop.flat());
        expect(sample.edgesPerHop[relation]).toEqual(rowsByHop.map((rows) => rows.length));
        expect(ids.every(isEligible)).toBe(true);
        if (!picker.replace) expect(new Set(Array.from(ids, (id, i) => `${id} ${dst[i]}`)).size).toBe(ids.length);
      }
    },
    400,
  );
});

test("fanouts may go by relation, and one left out gets none", () => {
  const graph = Graph.fromRelations({ "a:x:b": { src: [0, 1, 2], dst: [0, 0, 0] }, "a:y:b": { src: [0], dst: [0] } });
  expect(sampleNeighbors(graph, { b: [0] }, { fanouts: { x: [2] } }).edgesPerHop).toEqual({
    "a:x:b": [2],
    "a:y:b": [0],
  });
});

describe("time", () => {
  const none = Number.NaN;
  const graph = Graph.fromEdges(
    { src: [1, 2, 3, 4, 5, 6], dst: Array(6).fill(0), attributes: { t: [7, none, 3, 7, none, none] } },
    { nodeAttributes: { t: [0, 0, 5, 99, 0, none, none] } },
  );

  test("an edge's time is its own, else its source's, and until is inclusive and by root", () => {
    const { edges } = sampleNeighbors(graph, [0, 0, 0], { fanouts: [-1], time: { attribute: "t", until: [2, 5, 7] } });
    expect([0, 1, 2].map((row) => sorted(edges.ids.filter((_, i) => edges.dst[i] === row)))).toEqual([
      [4, 5],
      [1, 2, 4, 5],
      range(6),
    ]);
  });

  test("last takes the latest, ties to the higher id and untimed edges last", () => {
    const latest = (fanout, until) => [
      ...sampleNeighbors(graph, [0], { fanouts: [fanout], method: "last", time: { attribute: "t", until } }).edges.ids,
    ];
    expect([latest(1, 9), latest(6, 9), latest(3, 6)]).toEqual([[3], [3, 0, 1, 2, 5, 4], [1, 2, 5]]);
  });

  test.skipIf(!dataFolder).each([1, 1000])(
    "no MovieLens rating from a root's future appears, with seconds times %i",
    (scale) => {
      const rows = String(readData("movielens/ratings.csv"))
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => line.split(","));
      const t = rows.map((row) => scale * Number(row[3]));
      const ratings = Graph.fromRelations(
        { "user:rates:film": { src: rows.map((row) => row[0]), dst: rows.map((row) => row[1]), attributes: { t } } },
        { addReverse: true },
      );
      const events = range(200).map((i) => i * 500);
      // Just before each rating, which float32 could not tell from the rating's own time.
      const until = events.map((id) => t[id] - 1);
      const user = ratings.idsOf(
        events.map((id) => rows[id][0]),
        "user",
      );
      for (const method of ["uniform", "labor", "last"]) {
        const { edges, rootOf } = sampleNeighbors(
          ratings,
          { user },
          { fanouts: [10, 10], method, time: { attribute: "t", until: { user: until } }, seed: 1 },
        );
        for (const [relation, { dst, ids }] of Object.entries(edges)) {
          expect(ids.length).toBeGreaterThan(1000);
          expect(ids.filter((id, i) => t[id] > until[rootOf[endsOf(relation)[1]][dst[i]]])).toHaveLength(0);
        }
      }
    },
  );
});

test.skipIf(!dataFolder)("LABOR samples fewer distinct nodes than uniform on Enron", () => {
  const graph = Graph.fromEdges(readPairs("enron/Email-Enron.txt"));
  const roots = range(1024).map((i) => i * 35);
  const meanNodes = (method) =>
    sum(range(20).map((seed) => sampleNeighbors(graph, roots, { fanouts: [10, 10], method, seed }).nodes.length)) / 20;
  expect(meanNodes("labor") / meanNodes("uniform")).toBeLessThan(0.9);
});

const small = Graph.fromRelations({ "a:x:b": { src: [0], dst: [0], attributes: { t: [-1] } } });

test.each([
  [{ fanouts: [-2] }, "fanouts[0] is -2"],
  [{ fanouts: { z: [1] } }, 'unknown relation "z"'],
  [{ fanouts: { x: [1], "a:x:b": [1] } }, "twice"],
  [{ method: "latest" }, "must be one of"],
  [{ method: "last" }, "needs time"],
  [{ method: "labor", replace: true }, "replace goes only"],
  [{ method: "last", weights: "t", time: { attribute: "t", until: 0 } }, "weights go only"],
  [{ weights: "t" }, "is -1"],
  [{ time: { attribute: "when", until: 0 } }, "no edge or node attribute"],
  [{ time: { attribute: "t" } }, "time.until is missing"],
  [{ time: { attribute: "t", until: {} } }, "time.until.b is missing"],
  [{ time: { attribute: "t", until: { b: [1, 2] } } }, "time.until.b has length 2"],
  [{ time: { attribute: "t", until: { b: [Number.NaN] } } }, "time.until.b[0] is NaN"],
])("bad input is named: %j", (options, message) =>
  expectError(() => sampleNeighbors(small, { b: [0] }, { fanouts: [1], ...options }), message),
);

test("a sample too large for memory is refused", () => {
  expectError(() => sampleNeighbors(small, { b: [0] }, { fanouts: [2e9], replace: true }), "4 GiB", "TOO_LARGE");
});
