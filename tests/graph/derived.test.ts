import fc from "fast-check";
import { coarsen, Graph, inducedSubgraph, randomWalk, sampleHgt, sampleNeighbors, samplePinSage } from "hopkit";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/errors.js";
import { anyGraph, checkProperty, edgeKeys, endsOf, mapValues, randomEdges } from "../support/graphs.js";

const reloaded = (graph) => Graph.fromBytes(graph.toBytes());
const originalOf = (relation) => /r\d+/.exec(relation)[0];

describe("withoutEdges", () => {
  test("takes out those ids and their reverses, and keeps the rest as it was", () => {
    checkProperty(
      [anyGraph, fc.array(fc.tuple(fc.nat(99), fc.nat(99)), { maxLength: 40 })],
      (built, picks) => {
        const { graph } = built;
        // Relations that happen to be each other's reverses are the subject of tests/links/reverses.
        const pairsOf = ({ src, dst }) =>
          Array.from(src, (source, i) => `${source}>${dst[i]}`)
            .sort()
            .join();
        const lists = Object.keys(built.relations).map((relation) => graph.edges(relation));
        const isTurned = (edges, { src, dst }) => src.length > 0 && pairsOf(edges) === pairsOf({ src: dst, dst: src });
        fc.pre(!lists.some((edges, i) => lists.slice(0, i).some((other) => isTurned(edges, other))));
        const before = graph.toBytes();
        const ids = {};
        const gone = new Set();
        for (const [which, edge] of picks) {
          const relation = graph.relations[which % graph.relations.length];
          const all = graph.edges(relation).ids;
          if (all.length === 0) continue;
          ids[relation] = [...(ids[relation] ?? []), all[edge % all.length]];
          gone.add(`${originalOf(relation)} ${all[edge % all.length]}`);
        }
        const rest = reloaded(graph.withoutEdges(ids));
        for (const relation of graph.relations) {
          const stays = (id) => !gone.has(`${originalOf(relation)} ${id}`);
          const edges = graph.edges(relation);
          expect(edgeKeys(rest.edges(relation))).toEqual(edgeKeys(edges).filter((_, i) => stays(edges.ids[i])));
          expect(rest.edgeAttribute("w", relation)).toEqual(
            graph.edgeAttribute("w", relation).map((value, id) => (stays(id) ? value : Number.NaN)),
          );
        }
        expect(rest.withoutEdges(ids).toBytes()).toEqual(rest.toBytes());
        expect(graph.withoutEdges({}).toBytes()).toEqual(before);
      },
      100,
    );
  });

  test.each([3, 40_000])(
    "takes %i ids out of a graph with a memory of its own, on which samplers then run",
    (count) => {
      const { src, dst } = randomEdges(20_000, 200_000);
      const w = Float32Array.from(src, (_, id) => 1 + (id % 7));
      const options = { undirected: true, numNodes: 20_000 };
      const graph = Graph.fromEdges({ src, dst, attributes: { w } }, options);
      const gone = new Set(Array.from({ length: count }, (_, i) => (i * 7919) % 200_000));
      const rest = graph.withoutEdges([...gone]);
      const kept = src.map((_, id) => id).filter((id) => !gone.has(id));
      const keep = (values) => values.filter((_, id) => !gone.has(id));
      const built = Graph.fromEdges({ src: keep(src), dst: keep(dst), attributes: { w: keep(w) } }, options);

      expect(rest.edges().ids.join()).toBe(
        built
          .edges()
          .ids.map((id) => kept[id])
          .join(),
      );
      const calls = [
        (on) => sampleNeighbors(on, [0, 5], { fanouts: [4, 4], weights: "w", seed: 1 }).nodes,
        (on) => sampleNeighbors(on, [0, 5], { fanouts: [4], time: { attribute: "w", until: 3 }, seed: 1 }).nodes,
        (on) => sampleHgt(on, [0, 5], { numSamples: [8, 8], seed: 1 }).nodes,
        (on) => inducedSubgraph(on, [0, 1, 2, 3, 4]).edges.src,
        (on) => randomWalk(on, [0, 5], { length: 9, weights: "w", p: 2, seed: 1 }).traces,
        (on) => samplePinSage(on, [0], { numWalks: 9, stopProb: 0, numTraversals: 2, numNeighbors: 3, seed: 1 }),
        (on) => coarsen(on, { levels: 1, weights: "w", seed: 1 })[0].graph.numEdges(),
      ];
      for (const call of calls) expect(call(rest)).toEqual(call(built));
      expect(calls[0](graph)).toEqual(calls[0](reloaded(graph)));
    },
  );

  test("takes every edge of a repeated id, among ids that are far apart", () => {
    const graph = Graph.fromCSC({ indptr: [0, 2, 4], indices: [0, 1, 0, 1], edgeIds: [2e9, 7, 2e9, 7 + 2 ** 20] });
    expect(edgeKeys(graph.withoutEdges([2e9, 7, 8]).edges())).toEqual([`1>1#${7 + 2 ** 20}`]);
  });

  test("keeps labels and node attributes, and names a bad id", () => {
    const graph = Graph.fromEdges({ src: ["a"], dst: ["b"] }, { nodeAttributes: { age: [3, 4] } });
    const bare = reloaded(graph.withoutEdges([0]));
    expect([bare.numEdges(), bare.idsOf(["b"])[0], bare.nodeAttribute("age")[1]]).toEqual([0, 1, 4]);
    expectError(() => graph.withoutEdges([1]), "ids[0] is 1, but the graph has 1 edge id");
    expectError(() => graph.withoutEdges(), "ids is missing");
  });
});

describe("toHomogeneous", () => {
  test("lists every stored edge, relation after relation", () => {
    checkProperty(
      [anyGraph],
      ({ graph: whole, relations }) => {
        const graph = whole.withoutEdges(mapValues(relations, ({ src }) => (src.length > 1 ? [1] : [])));
        const flat = reloaded(graph.toHomogeneous());
        const nodes = graph.nodeTypes.flatMap((type) =>
          Array.from({ length: graph.numNodes(type) }, (_, id) => `${type}:${id}`),
        );
        const expected = graph.relations.flatMap((relation, index) => {
          const { src, dst, ids } = graph.edges(relation);
          const [source, target] = endsOf(relation);
          const w = graph.edgeAttribute("w", relation);
          return Array.from(ids, (id, i) => [`${source}:${src[i]}`, `${target}:${dst[i]}`, index, id, w[id]]);
        });
        const { src, dst, ids } = flat.edges();
        const columns = ["relation", "id", "w"].map((name) => flat.edgeAttribute(name));
        const found = [];
        for (const [i, id] of ids.entries())
          found[id] = [nodes[src[i]], nodes[dst[i]], ...columns.map((all) => all[id])];
        expect(found).toEqual(expected);
        expect([...flat.nodeAttribute("type")]).toEqual(
          nodes.map((node) => graph.nodeTypes.indexOf(node.split(":")[0])),
        );
        expect(flat.labelsOf([...nodes.keys()])).toEqual(
          graph.nodeTypes.length > 1 ? nodes : [...nodes.keys()].map(String),
        );
      },
      100,
    );
  });

  test("prefixes labels, and has NaN where an attribute is lacking", () => {
    const flat = Graph.fromRelations(
      {
        "é:likes:film": { src: ["zoë", ""], dst: [0, 1], attributes: { stars: [5, 3] } },
        "film:next:tag": { src: [0], dst: [0] },
      },
      { nodeAttributes: { é: { age: Float32Array.of(7, 8) }, film: { age: [0.1, 2] } } },
    ).toHomogeneous();
    expect(flat.isHeterogeneous).toBe(false);
    expect([...flat.idsOf(["é:zoë", "é:", "film:1", "tag:0"])]).toEqual([0, 1, 3, 4]);
    expect([...flat.nodeAttribute("age")]).toEqual([7, 8, 0.1, 2, Number.NaN]);
    expect([...flat.edgeAttribute("stars")]).toEqual([5, 3, Number.NaN]);
    expect([...randomWalk(flat, [0], { length: 2 }).traces]).toEqual([0, 2, 4]);
    expect(
      Graph.fromEdges({ src: ["a"], dst: ["b"] })
        .toHomogeneous()
        .labelsOf([1]),
    ).toEqual(["b"]);
    expect(reloaded(Graph.fromRelations({}).toHomogeneous()).numNodes()).toBe(0);
  });

  test("refuses to overwrite an attribute", () => {
    const graph = Graph.fromEdges({ src: [0], dst: [0] });
    for (const change of [{ nodes: { type: [1] } }, { edges: { relation: [1] } }, { edges: { id: [1] } }])
      expectError(
        () => graph.withAttributes(change).toHomogeneous(),
        /adds the attribute "\w+", but the graph already/,
      );
  });
});
