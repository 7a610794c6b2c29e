import fc from "fast-check";
import { connectNodes, findPath, Graph, LiveGraph } from "hopkit";
import { expect, test } from "vitest";
import { range, sum } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, checkProperty, endsOf, mapValues } from "../support/graphs";

const named = (byType) => Object.entries(byType).flatMap(([type, ids]) => Array.from(ids, (id) => `${type} ${id}`));

/** The stored edges, between nodes named as in "t0 3". */
const edgesOf = ({ model, relations }, hasLengths) =>
  Object.entries(model).flatMap(([relation, edges]) => {
    const [source, target] = endsOf(relation);
    const given = relations[relation] ?? relations[`${target}:${relation.split(":")[1].slice(4)}:${source}`];
    return edges.map(({ src, dst, id }) => ({
      from: `${source} ${src}`,
      to: `${target} ${dst}`,
      length: hasLengths ? given.attributes.w[id] : 1,
      relation,
      id,
    }));
  });
const bothWays = (edges) => edges.flatMap((edge) => [edge, { ...edge, from: edge.to, to: edge.from }]);

/** Bellman and Ford's. */
function plainDistances(starts, edges) {
  const distances = new Map(starts.map((node) => [node, 0]));
  const at = (node) => distances.get(node) ?? Number.POSITIVE_INFINITY;
  for (let round = 0; round < 36; round++)
    for (const { from, to, length } of edges) distances.set(to, Math.min(at(to), at(from) + length));
  return at;
}

const anyEnds = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 2 });
const pickNodes = (numNodes, picks) =>
  mapValues(numNodes, (size, type) =>
    picks.filter(([own]) => `t${own % Object.keys(numNodes).length}` === type).map(([, id]) => id % size),
  );

test("a path is made of the graph's edges, and is as short as plain code finds", () =>
  checkProperty(
    [anyGraphWithRoots, anyEnds, anyEnds, fc.boolean(), fc.constantFrom({}, { lengths: "w" }, { maxHops: 2 })],
    (built, starts, ends, undirected, options) => {
      const [from, to] = [starts, ends].map((picks) => pickNodes(built.numNodes, picks));
      const edges = (undirected ? bothWays : Array.from)(edgesOf(built, options.lengths));
      const best = Math.min(...named(to).map(plainDistances(named(from), edges)));
      for (const graph of [built.graph, new LiveGraph(built.graph)]) {
        const path = findPath(graph, from, to, { ...options, undirected });
        expect(path !== null).toBe(best <= (options.maxHops ?? Number.MAX_VALUE));
        if (!path) continue;
        const nodes = path.types.map((type, i) => `${type} ${path.nodes[i]}`);
        expect([named(from).includes(nodes[0]), named(to).includes(nodes.at(-1))]).toEqual([true, true]);
        expect(new Set(nodes).size).toBe(path.ids.length + 1);
        const steps = path.relations.map((relation, i) =>
          edges.find(
            (e) => e.relation === relation && e.id === path.ids[i] && e.from === nodes[i] && e.to === nodes[i + 1],
          ),
        );
        expect([path.cost, sum(steps.map(({ length }) => length))]).toEqual([best, best]);
      }
    },
    600,
  ));

/** The length of a minimum spanning forest of these nodes, and its number of trees. */
function spanningForest(nodes, edges) {
  const groups = new Map(nodes.map((node) => [node, node]));
  let [length, numTrees] = [0, nodes.length];
  for (const edge of edges.toSorted((a, b) => a.length - b.length)) {
    const [a, b] = [groups.get(edge.from), groups.get(edge.to)];
    if (!a || !b || a === b) continue;
    for (const node of nodes) if (groups.get(node) === a) groups.set(node, b);
    length += edge.length;
    numTrees--;
  }
  return { length, numTrees };
}

test("connectNodes gives a forest that joins what can be joined, within twice the best that brute force finds", () =>
  checkProperty(
    [
      anyGraphWithRoots.filter(({ numNodes }) => sum(Object.values(numNodes)) <= 11),
      fc.constantFrom("w", undefined),
      fc.boolean(),
    ],
    (built, lengths, isLive) => {
      const edges = edgesOf(built, lengths);
      const terminals = [...new Set(named(built.roots))];
      const others = named(mapValues(built.numNodes, range)).filter((node) => !terminals.includes(node));
      const [best] = range(2 ** others.length)
        .map((mask) => spanningForest([...terminals, ...others.filter((_, i) => (mask >> i) & 1)], edges))
        .sort((a, b) => a.numTrees - b.numTrees || a.length - b.length);

      const found = connectNodes(isLive ? new LiveGraph(built.graph) : built.graph, built.roots, { lengths });
      const nodes = [...new Set(named(found.nodes))];
      for (const [type, ids] of Object.entries(built.roots))
        expect([...found.nodes[type]].slice(0, ids.length)).toEqual(ids);
      const used = Object.entries(found.edges).flatMap(([relation, { src, dst, ids }]) =>
        Array.from(ids, (id, i) => {
          const [source, target] = endsOf(relation);
          const [from, to] = [`${source} ${found.nodes[source][src[i]]}`, `${target} ${found.nodes[target][dst[i]]}`];
          return edges.find((e) => e.relation === relation && e.id === id && e.from === from && e.to === to);
        }),
      );
      const forest = spanningForest(nodes, used);
      expect([forest.numTrees, used.length]).toEqual([best.numTrees, nodes.length - best.numTrees]);
      expect(forest.length).toBeLessThanOrEqual(2 * best.length);
      for (const node of nodes.filter((node) => !terminals.includes(node)))
        expect(used.filter(({ from, to }) => from === node || to === node).length).toBeGreaterThan(1);
    },
    200,
  ));

const square = (km) => Graph.fromEdges({ src: [0, 1, 0, 2], dst: [1, 3, 2, 3], attributes: { km } });

test("an infinite length closes its edge", () => {
  const closed = Number.POSITIVE_INFINITY;
  expect(findPath(square([closed, 0, 5, 5]), [0], [3], { lengths: "km" })).toEqual({
    nodes: Int32Array.of(0, 2, 3),
    ids: Int32Array.of(2, 3),
    cost: 10,
  });
  expect(findPath(square([closed, 0, 5, closed]), [0], [3], { lengths: "km" })).toBeNull();
  expect(connectNodes(square([closed, 0, 5, closed]), [0, 3], { lengths: "km" }).nodes).toEqual(Int32Array.of(0, 3));
});

test("paths follow a live graph's changes", () => {
  const live = new LiveGraph(square([1, 1, 5, 5]));
  const cost = () => findPath(live, [0], [3], { lengths: "km" })?.cost;
  expect(cost()).toBe(2);
  live.removeNodes([1]);
  expect(cost()).toBe(10);
  expect([...connectNodes(live, [0, 3]).nodes]).toEqual([0, 3, 2]);
  live.addEdges({ src: [0, 0], dst: [3, 3], attributes: { km: [Number.POSITIVE_INFINITY, 7] } });
  expect(cost()).toBe(7);
});

test.each([
  [[1, -1, 1, 1], { lengths: "km" }, 'the length "km" of edge 1 is -1'],
  [[1, 1, Number.NaN, 1], { lengths: "km" }, "of edge 2 is NaN"],
  [[1, 1, 1, 1], { lengths: "km", maxHops: 2 }, "maxHops is given, but goes only without lengths"],
  [[1, 1, 1, 1], { lengths: "miles" }, "lengths"],
])("bad input is named: %j %j", (km, options, message) => {
  expectError(() => findPath(square(km), [0], [3], options), message);
});
