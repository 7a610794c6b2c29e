import fc from "fast-check";
import { coarsen, Graph, matchNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { matchingDistribution } from "../reference/matching";
import { add, expectDistribution, range, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { build, checkProperty, randomEdges } from "../support/graphs";

const undirected = (edges, numNodes) => Graph.fromEdges(edges, { undirected: true, numNodes });

// With parallel edges, a self-loop, tied weights and zeros.
const knot = {
  src: [0, 1, 0, 2, 2, 3, 4, 1],
  dst: [1, 2, 1, 2, 3, 0, 3, 3],
  attributes: { w: [2, 2, 1, 9, 3, 0, -0, 2] },
};
const knotEdges = build({ "n:to:n": { ...knot, undirected: true } }, {}).model["n:to:n"].map((edge) => ({
  ...edge,
  weight: knot.attributes.w[edge.id],
}));

test.each([
  ["uniform", undefined],
  ["heaviest", "w"],
])("the %s matching has the exact distribution", (rule, weights) => {
  for (const w of [knot.attributes.w, Float32Array.from(knot.attributes.w)]) {
    const graph = undirected({ ...knot, attributes: { w } });
    expectDistribution(
      (seed) => matchNeighbors(graph, { weights, seed }).join(),
      matchingDistribution(5, knotEdges, rule),
    );
  }
});

test("the normalized cut has the exact distribution", () => {
  const w = knot.attributes.w.map((weight) => weight + 1);
  const graph = undirected({ ...knot, attributes: { w } });
  const leaders = (seed) =>
    coarsen(graph, { weights: "w", normalizedCut: true, seed })[0]
      .parents.map((parent, _, all) => all.indexOf(parent))
      .join();
  expectDistribution(
    leaders,
    matchingDistribution(
      5,
      knotEdges.map((edge) => ({ ...edge, weight: w[edge.id] })),
      "cut",
    ),
    3000,
  );
});

test("in a complete graph, whose nodes probe before they scan, every partner is equally likely", () => {
  const size = 28;
  const pairs = range(size).flatMap((node) => range(size - 1).map((step) => [(node + step + 1) % size, node]));
  const graph = Graph.fromEdges({ src: pairs.map(([src]) => src), dst: pairs.map(([, dst]) => dst) });
  expectDistribution((seed) => matchNeighbors(graph, { seed }).lastIndexOf(0), uniformOver(range(size).slice(1)));
});

test("a path of three matches either way, unlike in DGL", () => {
  const graph = undirected({ src: [0, 1], dst: [1, 2] });
  expectDistribution((seed) => matchNeighbors(graph, { seed }).join(), uniformOver(["0,1,1", "0,0,2"]));
});

test("weights follow edge ids, unlike in DGL", () => {
  const graph = Graph.fromEdges({
    src: [0, 1, 2, 3, 1, 2, 3, 0],
    dst: [1, 0, 3, 2, 2, 1, 0, 3],
    attributes: { w: [9, 9, 9, 9, 1, 1, 1, 1] },
  });
  expectDistribution((seed) => matchNeighbors(graph, { weights: "w", seed }).join(), uniformOver(["0,0,2,2"]), 100);
});

test("each level is a maximal matching, and keeps the weight between clusters", () => {
  const anyOptions = fc.record({
    weights: fc.constantFrom("weight", undefined),
    normalizedCut: fc.boolean(),
    seed: fc.nat(1e6),
  });
  checkProperty(
    [fc.integer({ min: 1, max: 400 }), fc.nat(900), anyOptions],
    (numNodes, count, options) => {
      const edges = randomEdges(numNodes, count, options.seed);
      let fine = undirected(
        { ...edges, attributes: { weight: edges.src.map((_, id) => (options.weights ? id % 7 : 1)) } },
        numNodes,
      );
      for (const { graph, parents } of coarsen(fine, { ...options, levels: 3 })) {
        const sizes = parents.reduce((counts, parent) => add(counts, parent, 1), new Map());
        const pairs = new Set();
        const between = {};
        const { src, dst, ids } = fine.edges();
        const weights = fine.edgeAttribute("weight");
        for (const [i, id] of ids.entries()) {
          const [from, to] = [parents[src[i]], parents[dst[i]]];
          if (from !== to) between[[from, to]] = (between[[from, to]] ?? 0) + weights[id];
          else if (src[i] !== dst[i]) pairs.add(from);
        }
        expect([...sizes].filter(([parent, size]) => size !== (pairs.has(parent) ? 2 : 1))).toEqual([]);
        expect(
          Object.keys(between).filter((ends) => !ends.split(",").some((parent) => pairs.has(Number(parent)))),
        ).toEqual([]);

        const coarse = graph.edges();
        const summed = graph.edgeAttribute("weight");
        expect([graph.numNodes(), graph.numEdges()]).toEqual([sizes.size, Object.keys(between).length]);
        expect(
          Object.fromEntries(Array.from(coarse.ids, (id, i) => [[coarse.src[i], coarse.dst[i]], summed[id]])),
        ).toEqual(between);
        fine = graph;
      }
    },
    80,
  );
});

test("a graph with no edges leaves every node alone", () => {
  expect([...matchNeighbors(Graph.fromEdges({ src: [], dst: [] }, { numNodes: 3 }))]).toEqual([0, 1, 2]);
  expect(coarsen(Graph.fromEdges({ src: [], dst: [] }))[0].graph.numNodes()).toBe(0);
});

test("bad graphs are named, with the cure", () => {
  expectError(
    () => matchNeighbors(Graph.fromEdges({ src: [0, 1, 1, 2, 3], dst: [1, 0, 2, 3, 1] })),
    /node 1 .* undirected: true/,
  );
  expectError(() => coarsen(Graph.fromRelations({ "a:x:b": { src: [0], dst: [0] } })), /heterogeneous.*fromEdges/);
  expectError(
    () => coarsen(undirected({ src: [0], dst: [1], attributes: { w: [-1] } }), { weights: "w" }),
    "of edge 0 is -1",
  );
});

test("weights that sum past float64 are refused as that, and those just short of it work", () => {
  const square = (heavy) =>
    Graph.fromEdges(
      { src: [0, 1, 2, 3], dst: [1, 2, 3, 0], attributes: { w: Array(4).fill(heavy) } },
      { undirected: true },
    );
  expectError(
    () => coarsen(square(1e308), { levels: 2, weights: "w", seed: 1 }),
    "sum to more than a float64",
    "TOO_LARGE",
  );
  const [half] = coarsen(square(8e307), { levels: 2, weights: "w", seed: 1 });
  expect([...half.graph.edgeAttribute("weight")]).toEqual([1.6e308, 1.6e308]);
});
