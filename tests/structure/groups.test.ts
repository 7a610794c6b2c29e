import fc from "fast-check";
import { findCommunities, findComponents, Graph, LiveGraph } from "hopkit";
import { expect, test } from "vitest";
import { range, sum } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraph, checkProperty, endsOf } from "../support/graphs";

/** The graph's edges once each, between nodes named as in "t0 3". */
const edgesOf = ({ relations }, isWeighted) =>
  Object.entries(relations).flatMap(([name, { src, dst, attributes }]) =>
    src.map((source, id) => [
      `${endsOf(name)[0]} ${source}`,
      `${endsOf(name)[1]} ${dst[id]}`,
      isWeighted ? attributes.w[id] : 1,
    ]),
  );
const byNode = (byType) =>
  new Map(
    Object.entries(byType).flatMap(([type, groups]) => Array.from(groups, (group, id) => [`${type} ${id}`, group])),
  );

/** Each node's component, named after one of its nodes. */
function plainComponents(nodes, edges) {
  const names = new Map(nodes.map((node) => [node, node]));
  for (const [a, b] of edges) {
    const [from, to] = [names.get(a), names.get(b)];
    for (const node of nodes) if (names.get(node) === from) names.set(node, to);
  }
  return names;
}

function plainModularity(groupOf, edges, resolution) {
  const total = sum(edges.map(([, , weight]) => weight));
  if (total === 0) return 0;
  const degreeOf = (group) =>
    sum(edges.map(([a, b, weight]) => weight * ((groupOf.get(a) === group) + (groupOf.get(b) === group))));
  const within = sum(edges.map(([a, b, weight]) => weight * (groupOf.get(a) === groupOf.get(b))));
  return (
    within / total -
    resolution * sum([...new Set(groupOf.values())].map((group) => (degreeOf(group) / (2 * total)) ** 2))
  );
}

const sizesOf = (groupOf) =>
  range(new Set(groupOf.values()).size).map((group) => [...groupOf.values()].filter((own) => own === group).length);
const numPairs = (...partitions) =>
  new Set([...partitions[0].keys()].map((node) => partitions.map((groupOf) => groupOf.get(node)).join())).size;

test("components are those of plain code, numbered by falling size", () =>
  checkProperty([anyGraph], (built) => {
    const { components, count, sizes } = findComponents(built.graph);
    const groupOf = byNode(components);
    const expected = plainComponents([...groupOf.keys()], edgesOf(built));
    expect([numPairs(expected), numPairs(groupOf, expected)]).toEqual([count, count]);
    expect([...sizes]).toEqual(sizesOf(groupOf).sort((a, b) => b - a));
    expect([...sizes]).toEqual(sizesOf(groupOf));
  }));

test("communities are connected, nested and numbered by falling size, and their modularity is a plain recount", () =>
  checkProperty(
    [anyGraph, fc.boolean(), fc.constantFrom(0, 0.5, 1, 3), fc.constantFrom(undefined, 1, 4), fc.nat()],
    (built, isWeighted, resolution, maxSize, seed) => {
      const options = { weights: isWeighted ? "w" : undefined, resolution, maxSize, seed };
      const found = findCommunities(built.graph, options);
      const edges = edgesOf(built, isWeighted);
      const levels = (found.levels ?? [found.communities]).map(byNode);
      expect(levels.at(-1)).toEqual(byNode(found.communities));
      expect(found.modularity).toBeCloseTo(plainModularity(levels.at(-1), edges, resolution), 12);
      expect(numPairs(levels.at(-1))).toBe(found.count);
      for (const [round, groupOf] of levels.entries()) {
        const inside = edges.filter(([a, b, weight]) => weight > 0 && groupOf.get(a) === groupOf.get(b));
        expect(numPairs(plainComponents([...groupOf.keys()], inside))).toBe(numPairs(groupOf));
        expect(sizesOf(groupOf)).toEqual(sizesOf(groupOf).sort((a, b) => b - a));
        expect(numPairs(...levels.slice(0, round + 1))).toBe(numPairs(groupOf));
      }
      const alone = new Map([...levels[0].keys()].map((node) => [node, node]));
      expect(plainModularity(levels[0], edges, resolution)).toBeGreaterThanOrEqual(
        plainModularity(alone, edges, resolution),
      );
      expect(findCommunities(new LiveGraph(built.graph), options)).toEqual(found);
    },
  ));

/** Cliques of five nodes, each joined to the next by one edge. */
function ringOfCliques(numCliques) {
  const pairs = range(numCliques).flatMap((clique) => [
    ...range(5).flatMap((a) => range(a).map((b) => [5 * clique + a, 5 * clique + b])),
    [5 * clique, (5 * clique + 6) % (5 * numCliques)],
  ]);
  return Graph.fromEdges({ src: pairs.map(([a]) => a), dst: pairs.map(([, b]) => b) });
}

test("planted cliques are found, and maxSize splits those that modularity's resolution limit merges", () => {
  const cliques = (count) => Int32Array.from(range(5 * count), (node) => Math.floor(node / 5));
  expect(findCommunities(ringOfCliques(10), { seed: 1 }).communities).toEqual(cliques(10));
  const { communities, levels } = findCommunities(ringOfCliques(200), { maxSize: 3, seed: 1 });
  expect(Math.max(...levels[0])).toBeLessThan(100);
  expect(communities).toEqual(cliques(200));
});

test("a resolution over the total weight may overflow, and the search still ends", () => {
  const ring = { src: range(30), dst: range(30).map((node) => (node + 1) % 30) };
  const light = Graph.fromEdges({ ...ring, attributes: { w: range(30).fill(1e-3) } });
  expect(findCommunities(light, { weights: "w", resolution: 1e308, seed: 1 }).count).toBe(30);

  // Beside the heavy edge, the ring's weights are scaled down to the least floats.
  const w = [...range(30).fill(1e-300), 1e300];
  const uneven = Graph.fromEdges({ src: [...ring.src, 30], dst: [...ring.dst, 31], attributes: { w } });
  const { communities } = findCommunities(uneven, { weights: "w", maxSize: 3, seed: 1 });
  expect([...communities.keys()].filter((node) => communities[node] === communities[30])).toEqual([30, 31]);
});

test("a removed node is in no group, and parts those that it joined", () => {
  const live = new LiveGraph(Graph.fromEdges({ src: [0, 1, 2, 3, 4], dst: [1, 2, 3, 4, 5] }));
  live.removeNodes([2]);
  const groups = Int32Array.of(1, 1, -1, 0, 0, 0);
  for (const graph of [live, live.snapshot()]) {
    expect(findComponents(graph)).toEqual({ components: groups, count: 2, sizes: Int32Array.of(3, 2) });
    expect(findCommunities(graph).communities).toEqual(groups);
  }
});

test("a graph with no nodes has no groups", () => {
  const empty = Graph.fromEdges({ src: [], dst: [] });
  expect(findComponents(empty).count).toBe(0);
  expect(findCommunities(empty, { maxSize: 1 })).toMatchObject({ count: 0, modularity: 0 });
});

test.each([
  [{ weights: "w" }, 'the weight "w" of edge 1 is -1'],
  [{ weights: "nan" }, "of edge 0 is NaN"],
  [{ resolution: -1 }, "resolution is -1"],
  [{ maxSize: 0 }, "maxSize is 0"],
])("bad input is named: %j", (options, message) => {
  const graph = Graph.fromEdges({ src: [0, 1], dst: [1, 2], attributes: { w: [1, -1], nan: [Number.NaN, 1] } });
  expectError(() => findCommunities(graph, options), message);
});
