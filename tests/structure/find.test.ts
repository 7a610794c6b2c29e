import { Graph, LiveGraph } from "hopkit";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { anyGraph, checkProperty, endsOf } from "../support/graphs";

test("findEdges gives each pair's lowest id, or -1", () =>
  checkProperty([anyGraph], ({ graph, model, numNodes }) => {
    for (const [relation, edges] of Object.entries(model)) {
      const [sources, targets] = endsOf(relation).map((type) => range(numNodes[type]));
      const pairs = { src: sources.flatMap((id) => targets.map(() => id)), dst: sources.flatMap(() => targets) };
      const expected = Int32Array.from(
        pairs.src,
        (source, i) => edges.find(({ src, dst }) => src === source && dst === pairs.dst[i])?.id ?? -1,
      );
      for (const form of [graph, new LiveGraph(graph)]) expect(form.findEdges(pairs, relation)).toEqual(expected);
    }
  }));

test("findIds gives -1 for a label that is unknown or removed", () => {
  const graph = Graph.fromEdges({ src: ["a", "b"], dst: ["b", "c"] });
  expect([...graph.findIds(["c", "z", "a"])]).toEqual([2, -1, 0]);
  const live = new LiveGraph(graph);
  live.removeNodes(["c"]);
  expect([...live.findIds(["c", "b"])]).toEqual([-1, 1]);
  expect([...Graph.fromEdges({ src: [0], dst: [1] }).findIds(["1", "2", "01"])]).toEqual([1, -1, -1]);
});
