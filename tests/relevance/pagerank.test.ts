import fc from "fast-check";
import { Graph, permutation, personalizedPageRank } from "hopkit";
import { describe, expect, test } from "vitest";
import { exactPageRank, unspreadMasses } from "../reference/pagerank";
import { readFixture } from "../support/data";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, checkProperty, endsOf, mapValues, randomEdges } from "../support/graphs";

const sum = (values) => values.reduce((total, value) => total + value, 0);

function dense({ nodes, scores }, count) {
  const all = Array(count).fill(0);
  for (const [i, node] of nodes.entries()) all[node] = scores[i];
  return all;
}

/** Everything that the docs promise of scores, by global id. */
function expectBounds(scores, residual, { edges, restarts, restartProb = 0.15, tolerance }) {
  const exact = exactPageRank(edges, restarts, restartProb);
  const degrees = restarts.map(() => 0);
  for (const [source] of edges) degrees[source]++;
  const unspread = unspreadMasses(edges, restarts, restartProb, scores);
  const isWrong = (score, node) =>
    !(score <= exact[node] + 1e-14 && unspread[node] <= (tolerance ?? 1e-4) * Math.max(degrees[node], 1) + 1e-13) ||
    (restarts[node] > 0 && score === 0);
  expect(scores.findIndex(isWrong)).toBe(-1);
  expect(sum(exact) - sum(scores)).toBeCloseTo(residual, 12);
  expect(residual).toBeLessThanOrEqual(tolerance === undefined ? 1e-4 : tolerance * (edges.length + scores.length));
}

test.each(readFixture("igraph"))("scores equal igraph's: %#", ({ edges, build, roots, options, scores }) => {
  const result = personalizedPageRank(Graph.fromEdges(edges, build), roots, { ...options, tolerance: 1e-13 });
  const errors = dense(result, build.numNodes).map((score, node) => Math.abs(score - scores[node]));
  expect(Math.max(...errors)).toBeLessThan(1e-9);
});

test("the bounds and the order hold on any graph, at any tolerance and with none", () => {
  const tolerances = fc.integer({ min: -15, max: 1 }).map((power) => 10 ** power);
  const settings = fc.record({
    tolerance: fc.option(tolerances, { nil: undefined, freq: 4 }),
    restartProb: fc.constantFrom(0.15, 0.05, 0.6, 1),
    weights: fc.constantFrom(undefined, "w"),
  });
  checkProperty([anyGraphWithRoots, settings], ({ graph, model, relations, numNodes, roots }, options) => {
    const types = graph.nodeTypes;
    const startOf = (type) => sum(types.slice(0, types.indexOf(type)).map((before) => numNodes[before]));
    const edges = Object.entries(model).flatMap(([relation, list]) => {
      const [source, target] = endsOf(relation).map(startOf);
      const [, { attributes }] = Object.entries(relations).find(([name]) => name.includes(/r\d:/.exec(relation)[0]));
      return list.map(({ src, dst, id }) => [source + src, target + dst, options.weights ? attributes.w[id] : 1]);
    });
    const starts = types.flatMap((type) => roots[type].map((id) => startOf(type) + id));
    fc.pre(starts.length > 0);
    const restarts = Array(graph.numNodes()).fill(0);
    for (const root of starts) restarts[root] += 1 / starts.length;

    const { nodes, scores, residual } = personalizedPageRank(graph, roots, options);
    const all = types.flatMap((type) => dense({ nodes: nodes[type], scores: scores[type] }, numNodes[type]));
    expectBounds(all, residual, { edges, restarts, ...options });
    for (const type of types) {
      const byId = dense({ nodes: nodes[type], scores: scores[type] }, numNodes[type]);
      const ranked = [...byId.keys()].filter((id) => byId[id] > 0).sort((a, b) => byId[b] - byId[a]);
      expect([...nodes[type]]).toEqual(ranked);
    }
    const best = (part) => part.slice(0, 2);
    expect(personalizedPageRank(graph, roots, { ...options, count: 2 })).toEqual({
      nodes: mapValues(nodes, best),
      scores: mapValues(scores, best),
      residual,
    });
  });
});

const ring = (size) => {
  const src = [...Array(size).keys()];
  return { src, dst: src.map((node) => (node + 1) % size) };
};

test.each([
  ["an undirected graph with hubs", randomEdges(1500, 5000), true, 0.15],
  ["a directed graph with hubs", randomEdges(1500, 5000), false, 0.15],
  ["a directed ring, on which over-relaxing diverges", ring(9), false, 0.01],
  ["a long directed ring", ring(400), false, 0.02],
  ["an undirected ring", ring(200), true, 0.02],
])("the bounds hold on %s", (_, { src, dst }, undirected, restartProb) => {
  const graph = Graph.fromEdges({ src, dst }, { undirected });
  const stored = graph.edges();
  const edges = Array.from(stored.src, (source, i) => [source, stored.dst[i], 1]);
  const restarts = Array.from({ length: graph.numNodes() }, (_, node) => Number(node === 3));
  for (const tolerance of [undefined, 1e-5, 1e-13]) {
    const result = personalizedPageRank(graph, [3], { restartProb, tolerance });
    expectBounds(dense(result, restarts.length), result.residual, { edges, restarts, restartProb, tolerance });
  }
});

describe("with no tolerance", () => {
  test("a user's best unseen films are the right ten, among many users who rate much", () => {
    const [numTastes, numCopies, numFilms] = [60, 20, 1500];
    const draws = permutation(2 ** 20, { seed: 1 });
    const tastes = range(numTastes).map((taste) => [
      ...new Set(range(1000).map((i) => Math.floor(numFilms * (draws[1000 * taste + i] / 2 ** 20) ** 4))),
    ]);
    const numUsers = numTastes * numCopies;
    const ratings = range(numUsers).flatMap((user) => tastes[user % numTastes].map((film) => [user, film]));
    const graph = Graph.fromRelations(
      { "user:rates:film": { src: ratings.map(([user]) => user), dst: ratings.map(([, film]) => film) } },
      { addReverse: true },
    );
    // Copies of a user share every score but the root's restarts, so one node for each taste gives the films' scores.
    const edges = tastes.flatMap((films, taste) =>
      films.flatMap((film) => [
        [numFilms + taste, film, 1],
        [film, numFilms + taste, 1],
      ]),
    );
    const restarts = range(numFilms + numTastes).map((node) => Number(node === numFilms));
    const exact = exactPageRank(edges, restarts, 0.15).slice(0, numFilms);
    const bestUnseen = (films) => [...films].filter((film) => !tastes[0].includes(film)).slice(0, 10);

    const { nodes, scores, residual } = personalizedPageRank(graph, { user: [0] });
    expect(residual).toBeLessThanOrEqual(1e-4);
    expect(bestUnseen(nodes.film)).toEqual(bestUnseen(range(numFilms).sort((a, b) => exact[b] - exact[a])));
    const found = dense({ nodes: nodes.film, scores: scores.film }, numFilms);
    expect(sum(found.map((score, film) => Math.abs(score - exact[film])))).toBeLessThanOrEqual(residual);
    expect(personalizedPageRank(graph, { user: [0] }, { tolerance: 1e-6 }).residual).toBeGreaterThan(0.1);
  });

  test.each([true, false])("a hub's leaves get their share, where undirected is %s", (undirected) => {
    const numLeaves = 1_000_000;
    const star = { src: new Int32Array(numLeaves), dst: new Int32Array(numLeaves).map((_, i) => i + 1) };
    const { nodes, scores, residual } = personalizedPageRank(Graph.fromEdges(star, { undirected }), [0]);
    expect([nodes.length, residual <= 1e-4]).toEqual([numLeaves + 1, true]);
    expect(Math.abs(scores[0] - 1 / 1.85)).toBeLessThanOrEqual(1e-4);
  });
});

describe("ordinary input", () => {
  test("isolated roots share the time, and tie by id", () => {
    const graph = Graph.fromEdges({ src: [], dst: [] }, { numNodes: 5 });
    expect(personalizedPageRank(graph, [4, 1])).toEqual({
      nodes: Int32Array.of(1, 4),
      scores: Float64Array.of(0.5, 0.5),
      residual: 0,
    });
    const noRelations = Graph.fromRelations({}, { numNodes: { a: 2 } });
    expect(personalizedPageRank(noRelations, { a: [1] }).scores).toEqual({ a: Float64Array.of(1) });
  });

  test("the edges of a relation without the attribute weigh 1, and so do roots without weights", () => {
    const graph = Graph.fromRelations({
      "a:heavy:b": { src: [0], dst: [0], attributes: { w: [3] } },
      "a:plain:b": { src: [0], dst: [1] },
    });
    const { scores } = personalizedPageRank(graph, { a: [0], b: [0] }, { weights: "w", rootWeights: { b: [0] } });
    expect(scores.b[0] / scores.b[1]).toBeCloseTo(3, 12);
  });

  test.each([1e308, 5e-324])("weights of %d are as good as any", (unit) => {
    const graph = Graph.fromEdges({ src: [0, 0, 1], dst: [1, 2, 0], attributes: { w: [unit, unit, unit] } });
    expect(personalizedPageRank(graph, [0, 1], { weights: "w", rootWeights: [unit, unit] })).toEqual(
      personalizedPageRank(graph, [0, 1]),
    );
  });

  test("the smallest and largest tolerances end", () => {
    const graph = Graph.fromEdges(ring(3), { undirected: true });
    expect(personalizedPageRank(graph, [0], { tolerance: 5e-324 }).residual).toBeLessThan(1e-200);
    expect(personalizedPageRank(graph, [0], { tolerance: Infinity }).scores).toEqual(Float64Array.of(0.15));
  });
});

test.each([
  [[], {}, /roots is empty/],
  [[3], {}, /roots\[0\] is 3, but the graph has 3 nodes/],
  [[0, 1], { rootWeights: [0, 0] }, /rootWeights are all zero/],
  [[0, 1], { rootWeights: [1] }, /rootWeights has length 1, but it goes with 2 roots/],
  [[0, 1], { rootWeights: [1, NaN] }, /rootWeights\[1\] is NaN/],
  [[0], { restartProb: 0 }, /restartProb is 0/],
  [[0], { tolerance: 0 }, /tolerance is 0, but must be a positive number/],
  [[0], { tolerance: NaN }, /tolerance is NaN/],
  [[0], { count: -1 }, /count is -1/],
  [[0], { weights: "w" }, /the weight "w" of edge 1 is -1/],
])("roots %j with %j are refused", (roots, options, message) => {
  const graph = Graph.fromEdges({ ...ring(3), attributes: { w: [1, -1, 1] } });
  expectError(() => personalizedPageRank(graph, roots, options), message);
});
