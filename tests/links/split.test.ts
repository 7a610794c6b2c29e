import fc from "fast-check";
import { Graph, splitEdges } from "hopkit";
import { expect, test } from "vitest";
import { expectDistribution, orders, range, sorted, uniformOver } from "../support/distribution.js";
import { expectError } from "../support/errors.js";
import { anyGraph, checkProperty, endsOf, mapValues, randomEdges } from "../support/graphs.js";

const lists = (parts) => parts.map((part) => [...part]);
const path = (count, attributes) =>
  Graph.fromEdges({ src: range(count), dst: range(count).map((id) => id + 1), attributes });

test("puts each id in one part, with the edges of its pair or of its time", () => {
  checkProperty([anyGraph, fc.nat(), fc.constantFrom(undefined, "w")], ({ graph: whole, relations }, seed, time) => {
    const graph = whole.withoutEdges(mapValues(relations, ({ src }) => (src.length > 1 ? [1] : [])));
    const relation = graph.relations[seed % graph.relations.length];
    const parts = lists(splitEdges(graph, { relation, shares: [0.5, 0, 0.3, 0.2, 0], time, seed }));
    const { src, dst, ids } = graph.edges(relation);
    expect(sorted(parts.flat())).toEqual(sorted(new Set(ids)));
    expect([parts, parts[1], parts[4]]).toEqual([parts.map(sorted), [], []]);

    const times = graph.edgeAttribute("w", relation);
    const [source, target] = endsOf(relation);
    const groupOf = (i) => (time ? times[ids[i]] : source === target ? sorted([src[i], dst[i]]) : [src[i], dst[i]]);
    const placed = Array.from(ids, (id, i) => [`${groupOf(i)}`, parts.findIndex((part) => part.includes(id))]);
    expect(new Set(placed.map(String)).size).toBe(new Map(placed).size);
    const inOrder = parts.flatMap((part) => sorted(part.map((id) => times[id])));
    if (time) expect(inOrder).toEqual(sorted(inOrder));
  });
});

test("deals every split equally often", () => {
  const graph = path(4);
  const exact = uniformOver(orders(range(4)).map((order) => `${sorted(order.slice(0, 2))}|${order[2]}|${order[3]}`));
  expectDistribution((seed) => splitEdges(graph, { shares: [0.5, 0.25, 0.25], seed }).join("|"), exact, 3000);
});

test("gives parts of the sizes asked for", () => {
  const sizes = (graph, shares) => splitEdges(graph, { shares, seed: 1 }).map(({ length }) => length);
  expect(sizes(path(10), [0.7, 0.2, 0.1])).toEqual([7, 2, 1]);
  expect(sizes(path(1000), Float32Array.of(0.8, 0.1, 0.1))).toEqual([800, 100, 100]);
  expect(sizes(path(0), [0.5, 0.5])).toEqual([0, 0]);
  const [first, second] = sizes(Graph.fromEdges(randomEdges(5000, 200_000), { undirected: true }), [0.9, 0.1]);
  expect(first + second).toBe(200_000);
  expect(Math.abs(second - 20_000)).toBeLessThan(30);
});

test("orders times of any sign and size, and counts both zeros as one time", () => {
  const graph = path(8, { t: [Infinity, 1.7e9 + 1e-6, -0, -2.5, 1.7e9, -Infinity, 0, -1e-300] });
  const parts = lists(splitEdges(graph, { shares: range(8).map(() => 1 / 8), time: "t" }));
  expect(parts).toEqual([[5], [3], [7], [], [2, 6], [4], [1], [0]]);
});

test("keeps together what a repeated id ties together", () => {
  // The id 9 is on 1>0 and on 2>1, and each of those has a reverse with an id of its own.
  const graph = Graph.fromCSC({ indptr: [0, 1, 3, 4, 5], indices: [1, 0, 2, 1, 3], edgeIds: [9, 4, 9, 2e9, 0] });
  for (const seed of range(20))
    expect(
      splitEdges(graph, { shares: [0.5, 0.5], seed })
        .map(String)
        .sort(),
    ).toEqual(["0", "4,9,2000000000"]);
});

test("names the cause of bad input", () => {
  const graph = path(2, { t: [1, Number.NaN] });
  expectError(() => splitEdges(graph, { shares: [0.8, 0.1] }), "shares sum to 0.9, but must sum to 1");
  expectError(() => splitEdges(graph, { shares: [] }), "shares sum to 0,");
  expectError(() => splitEdges(graph, { shares: [80, 20] }), "shares[0] is 80");
  expectError(() => splitEdges(graph), "shares is missing");
  expectError(() => splitEdges(graph, { shares: [1], time: "t" }), "NaN for the edge with id 1");
  expectError(() => splitEdges(graph, { shares: [1], time: "tt" }), 'time is "tt"');
  const two = Graph.fromRelations({
    "a:x:a": { src: [0], dst: [0], attributes: { t: [1] } },
    "a:y:a": { src: [], dst: [] },
  });
  expectError(() => splitEdges(two, { shares: [1] }), "relation is missing");
  expectError(() => splitEdges(two, { relation: "y", shares: [1], time: "t" }), "a:y:a has no such attribute");
});
