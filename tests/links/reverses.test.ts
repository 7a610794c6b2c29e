import fc from "fast-check";
import { Graph, inducedSubgraph, LiveGraph, sampleHgt, sampleLinks, sampleNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { range, sorted } from "../support/distribution";
import { checkProperty, mapValues } from "../support/graphs";

const idsIn = ({ edges }) => mapValues(edges, ({ ids }) => sorted(new Set(ids)));
const idsOf = (graph) => Object.fromEntries(graph.relations.map((name) => [name, sorted(graph.edges(name).ids)]));
const everyNode = { a: range(4), b: range(4) };

test.each(["rev_buys", "bought_by"])("every way of leaving an edge out takes its twin in %s along", (name) =>
  checkProperty(
    [
      fc.array(fc.record({ src: fc.nat(3), dst: fc.nat(3), place: fc.nat(3), isOut: fc.boolean() }), { maxLength: 20 }),
      fc.constantFrom("a", "b"),
      fc.constantFrom("built", "with generated reverses", "through CSC", "live"),
      fc.boolean(),
    ],
    (events, target, form, isFromReverse) => {
      // Shuffled, but with the edges between two nodes in their order.
      const placeOf = ({ src, dst }) => events.find((other) => other.src === src && other.dst === dst).place;
      const order = range(events.length).sort((i, j) => placeOf(events[i]) - placeOf(events[j]));
      const [forward, backward] = [`a:buys:${target}`, `${target}:${name}:a`];
      const relations = {
        [forward]: { src: events.map(({ src }) => src), dst: events.map(({ dst }) => dst) },
        [backward]: { src: order.map((i) => events[i].dst), dst: order.map((i) => events[i].src) },
      };
      const addReverse = form === "with generated reverses" && name !== "rev_buys";
      const built = Graph.fromRelations(relations, { numNodes: { a: 4, b: 4 }, addReverse });
      const packed = form === "through CSC" ? Graph.fromCSC(built.toCSC()) : built;
      const graph = form === "live" ? new LiveGraph(packed) : packed;

      const idsWhere = (isOut) => ({
        [forward]: range(events.length).filter((id) => events[id].isOut === isOut),
        [backward]: range(events.length).filter((id) => events[order[id]].isOut === isOut),
      });
      const side = isFromReverse ? backward : forward;
      const exclude = { [side]: idsWhere(true)[side] };
      const left = idsWhere(false);
      if (addReverse)
        Object.assign(left, { [`${target}:rev_buys:a`]: left[forward], [`a:rev_${name}:${target}`]: left[backward] });

      expect(idsOf(packed.withoutEdges(exclude))).toEqual(left);
      expect(idsIn(sampleNeighbors(graph, everyNode, { fanouts: [-1], exclude }))).toEqual(left);
      expect(idsIn(sampleHgt(graph, everyNode, { numSamples: [], exclude }))).toEqual(left);
      expect(idsIn(inducedSubgraph(graph, everyNode, { exclude }))).toEqual(left);
    },
    100,
  ),
);

const hidingFirst = (graph, relation = "buys") =>
  idsIn(sampleLinks(graph, { relation, ids: [0] }, { sampler: "neighbors", options: { fanouts: [-1] } }).sample);
const buys = { src: [0, 0, 1], dst: [0, 1, 0] };

test("a link is hidden in a reverse of any name, and not in a relation that only overlaps it", () => {
  const graph = Graph.fromRelations({
    "user:buys:item": buys,
    "item:bought_by:user": { src: [0, 1, 0], dst: [1, 0, 0] },
    "item:seen_by:user": { src: [0, 1, 1], dst: [0, 0, 1] },
  });
  expect(hidingFirst(graph)).toEqual({
    "user:buys:item": [2],
    "item:bought_by:user": [1],
    "item:seen_by:user": [0, 1],
  });
  expect(hidingFirst(graph, "bought_by")["user:buys:item"]).toEqual([0]);
});

test("ids pair parallel edges where both sides have the same ones", () => {
  const twice = Graph.fromRelations({ "a:x:b": { src: [0, 0], dst: [0, 0] }, "b:y:a": { src: [0, 0], dst: [0, 0] } });
  const withIds = (edgeIds) => Graph.fromCSC({ ...twice.toCSC(), edgeIds });
  // The columns hold y's edges, and then x's.
  expect(idsOf(withIds([7, 3, 3, 7]).withoutEdges({ x: [3] }))).toEqual({ "a:x:b": [7], "b:y:a": [7] });
  expect(idsOf(withIds([8, 4, 3, 7]).withoutEdges({ x: [3] }))).toEqual({ "a:x:b": [7], "b:y:a": [4] });
});

test("a live graph's relation is a reverse for as long as it has the same pairs", () => {
  const live = new LiveGraph(
    Graph.fromRelations({ "user:buys:item": buys, "item:bought_by:user": { src: buys.dst, dst: buys.src } }),
  );
  const isHidden = () => !hidingFirst(live)["item:bought_by:user"].includes(0);
  const ends = (src, dst) => ({ src: Int32Array.of(src), dst: Int32Array.of(dst) });
  expect(isHidden()).toBe(true);
  live.addEdges(ends(1, 1), "buys");
  live.addEdges(ends(0, 1), "bought_by");
  expect(isHidden()).toBe(false);
  live.removeEdges([3], "bought_by");
  live.addEdges(ends(1, 1), "bought_by");
  expect(isHidden()).toBe(true);
});
