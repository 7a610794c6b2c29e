import { Graph, gatherRows, relabelOneHop, toEdgeIndex } from "hopkit";
import { expect, test } from "vitest";
import { readFixture } from "../support/data";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, checkProperty, endsOf, mapValues } from "../support/graphs";

const plain = (result) => mapValues(result, (array) => [...array]);

test("equals torch_sparse", () => {
  for (const { src, dst, nodes, bipartite, expected } of readFixture("torch_sparse").relabel) {
    expect(plain(relabelOneHop(Graph.fromEdges({ src, dst }, { numNodes: 30 }), nodes, { bipartite }))).toEqual(
      expected,
    );
  }
});

test("gives whole columns in input order, for any relation", () => {
  checkProperty([anyGraphWithRoots], ({ graph, model, roots }) => {
    for (const relation of graph.relations) {
      const [source, target] = endsOf(relation);
      const result = relabelOneHop(graph, roots[target], { relation, bipartite: true });
      const edges = roots[target].flatMap((node) => model[relation].filter(({ dst }) => dst === node));
      const given = source === target ? roots[target] : [];
      const nodes = [...given, ...new Set(edges.map(({ src }) => src).filter((src) => !given.includes(src)))];
      expect([...result.nodes]).toEqual(nodes);
      expect([...result.edgeIds]).toEqual(edges.map(({ id }) => id));
      expect([...result.indices]).toEqual(edges.map(({ src }) => nodes.lastIndexOf(src)));
    }
  });
});

test("gathers values in their own type", () => {
  const graph = Graph.fromCSC({ indptr: [0, 2, 3, 4, 4], indices: [2, 1, 3, 0] });
  expect(relabelOneHop(graph, [1, 0], { values: BigInt64Array.of(5n, 6n, 7n, 8n) })).toEqual({
    indptr: Int32Array.of(0, 1, 3, 3, 3),
    indices: Int32Array.of(2, 3, 0),
    edgeIds: Int32Array.of(2, 0, 1),
    nodes: Int32Array.of(1, 0, 3, 2),
    values: BigInt64Array.of(7n, 5n, 6n),
  });
  expectError(() => relabelOneHop(graph, [0], { values: new Uint8Array(3) }), "values has length 3");
});

test("needs a relation among several, and bipartite between types", () => {
  const graph = Graph.fromRelations({ "a:to:b": { src: [0], dst: [0] } }, { addReverse: true });
  expectError(() => relabelOneHop(graph, [0]), "relation is missing");
  expectError(() => relabelOneHop(graph, [0], { relation: "to" }), "bipartite");
});

test("toEdgeIndex and gatherRows make tensors", () => {
  expect(toEdgeIndex({ src: [1, 2], dst: Int32Array.of(3, 4) })).toEqual(BigInt64Array.of(1n, 2n, 3n, 4n));
  expect(gatherRows(Float32Array.of(0, 1, 2, 3, 4, 5), 2, [2, 0, 2])).toEqual(Float32Array.of(4, 5, 0, 1, 4, 5));
  const wide = new Uint8Array(120).map((_, i) => i);
  expect(gatherRows(wide, 40, [1])).toEqual(wide.slice(40, 80));
  expectError(() => gatherRows(wide, 40, [-1]), "ids[0] is -1");
  expectError(() => gatherRows(wide, 40, [3]), "features has 3 rows");
  expectError(() => gatherRows(wide, 7, [0]), "does not divide");
  expectError(() => toEdgeIndex({ src: [1], dst: [] }), "dst has length 0");
});
