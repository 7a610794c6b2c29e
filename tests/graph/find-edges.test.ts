import { Graph } from "hopkit";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraph, checkProperty, edgeKeys, endsOf, randomEdges } from "../support/graphs";

test("endpoints and hasEdges agree with the edge lists", () => {
  checkProperty(
    [anyGraph],
    ({ graph, model, numNodes }) => {
      for (const [relation, edges] of Object.entries(model)) {
        const ids = edges.map(({ id }) => id).reverse();
        const known = edges.map(({ src, dst, id }) => `${src}>${dst}#${id}`);
        expect(edgeKeys({ ...graph.endpoints(ids, relation), ids }).filter((key) => !known.includes(key))).toEqual([]);

        const [sources, targets] = endsOf(relation).map((type) => range(numNodes[type]));
        const src = sources.flatMap((source) => targets.map(() => source));
        const dst = sources.flatMap(() => targets);
        const expected = Uint8Array.from(src, (_, i) =>
          edges.some((edge) => edge.src === src[i] && edge.dst === dst[i]),
        );
        expect(graph.hasEdges({ src, dst }, relation)).toEqual(expected);
      }
    },
    60,
  );
});

test("ids from fromCSC may be sparse and in any order", () => {
  const indices = randomEdges(3, 900).src;
  const edgeIds = range(900).map((i) => (i * 7_654_321) % 20_000_003);
  const { src, dst } = Graph.fromCSC({ indptr: [0, 300, 600, 900], indices, edgeIds }).endpoints(edgeIds);
  expect([src, [...dst]]).toEqual([indices, range(900).map((i) => Math.floor(i / 300))]);
});

test("bad input is named", () => {
  const graph = Graph.fromCSC({ indptr: [0, 3, 5], indices: [0, 1, 1, 0, 1], edgeIds: [4, 0, 4, 4, 2] });
  expectError(() => graph.endpoints([0, 4]), "ids[1] is 4, but the graph has 3 edges with that id");
  expectError(() => graph.endpoints([1]), "has no edge with that id");
  expectError(() => graph.withoutEdges([2]).endpoints([2]), "has no edge with that id");
  expectError(() => graph.endpoints([5]), "ids[0] is 5");
  expectError(() => graph.hasEdges({ src: [0], dst: [0, 1] }), "dst has length 2");
  expectError(() => graph.hasEdges({ src: [2], dst: [0] }), "src[0] is 2");
  expectError(() => graph.hasEdges([0, 1]), "src and dst");
  expect(graph.endpoints([0, 2])).toEqual({ src: Int32Array.of(1, 1), dst: Int32Array.of(0, 1) });
});
