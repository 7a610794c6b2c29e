import fc from "fast-check";
import {
  Graph,
  inducedSubgraph,
  personalizedPageRank,
  randomWalk,
  relabelOneHop,
  sampleHgt,
  sampleLinks,
  sampleNegatives,
  sampleNeighbors,
} from "hopkit";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { Model, RELATIONS } from "./model";

/** Quicker than `toEqual` on many small typed arrays. */
const text = (value) => JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? part.join() : part));
const expectSame = (model, built, call) => expect(text(call(model.live))).toBe(text(call(built)));
const rootsOf = (graph) => ({ user: range(graph.numNodes("user")), item: range(graph.numNodes("item")) });
const time = { attribute: ["t", "born"], until: 6 };

function expectWalksAlongEdges(model, built, options) {
  const roots = range(built.numNodes("user"));
  const walk = { metapath: ["follows"], length: 3, returnEdgeIds: true, seed: 1, ...options };
  const { traces, edgeIds } = randomWalk(model.live, roots, walk);
  const edges = model.edges["user:follows:user"];
  const isOpen = (edge) => !edge.isRemoved && (!options.weights || edge.w > 0);
  for (const [at, id] of edgeIds.entries()) {
    const [from, to] = traces.subarray(at + Math.floor(at / 3));
    if (id >= 0) expect(isOpen(edges[id]) && edges[id].src === from && edges[id].dst === to).toBe(true);
    else expect(edges.some((edge) => isOpen(edge) && edge.src === from)).toBe(false);
  }
}

/** Between them they build every lazy index. Runs are in the same order in both graphs, so even draws agree. */
const CHECKS = [
  (model, built) => {
    expectSame(model, built, (graph) => [
      [graph.numNodes(), graph.numEdges(), graph.toCSC()],
      graph.nodeTypes.map((type) => [graph.numNodes(type), graph.nodeAttribute("born", type)]),
      graph.relations.map((name) => [graph.edges(name), graph.inDegrees(name), graph.outDegrees(name)]),
      [graph.edgeAttribute("w", "rates"), graph.edgeAttribute("t", "like")],
    ]);
    for (const graph of [model.live, Graph.fromBytes(model.live.snapshot().toBytes())]) {
      for (const type of ["user", "item"]) {
        expect(graph.labelsOf(range(built.numNodes(type)), type)).toEqual(model.labelsOf(type));
        const present = model.present(type);
        expect([...graph.idsOf(graph.labelsOf(present, type), type)]).toEqual(present);
      }
    }
  },
  ...[
    { fanouts: [-1, -1] },
    { fanouts: [2, 2], weights: "w" },
    // Keys are hashes of global ids, which agree only in the first type.
    { fanouts: { rates: [2], follows: [2] }, method: "labor" },
    { fanouts: [-1, -1], time },
    { fanouts: [2], method: "last", time: { ...time, window: 4 } },
  ].map((options) => (model, built) => {
    expectSame(model, built, (graph) => sampleNeighbors(graph, rootsOf(graph), { ...options, seed: 3 }));
  }),
  (model, built) => {
    const exclude = { rates: range(model.edges["user:rates:item"].length).filter((id) => id % 3 === 0) };
    expectSame(model, built, (graph) => [
      sampleHgt(graph, { user: rootsOf(graph).user.slice(0, 2) }, { numSamples: [2, 2], exclude, seed: 5 }),
      inducedSubgraph(graph, rootsOf(graph), { exclude }),
      relabelOneHop(graph, rootsOf(graph).user, { relation: "follows" }),
    ]);
  },
  (model, built) => {
    for (const relation of built.relations) {
      const { src, dst, ids } = built.edges(relation);
      const shifted = { src: src.slice(1), dst: dst.slice(0, -1) };
      const options = { sampler: "neighbors", options: { fanouts: [-1] }, seed: 1 };
      expectSame(model, built, (graph) => [
        graph.endpoints(ids, relation),
        graph.hasEdges(shifted, relation),
        sampleLinks(graph, { relation, ids: ids.filter((id) => id % 2 === 0) }, options),
      ]);
    }
  },
  (model) => {
    const [item] = model.present("item").filter((id) => model.nodes.item[id].born > 0);
    if (item === undefined || model.nodes.user.length === 0) return;
    const links = { relation: "rates", src: [0], dst: [item] };
    const { dst } = sampleNegatives(model.live, links, { count: 20, weights: "born", filter: false, seed: 1 });
    expect(dst.every((id) => model.nodes.item[id].born > 0)).toBe(true);
  },
  ...[{}, { weights: "w" }, { weights: "w", p: 2, q: 0.5 }].map(
    (options) => (model, built) => expectWalksAlongEdges(model, built, options),
  ),
  ...[undefined, "w"].map((weights) => (model, built) => {
    if (model.nodes.user.length === 0) return;
    const [live, expected] = [model.live, built].map((graph) => {
      const { nodes, scores } = personalizedPageRank(graph, { user: [0] }, { weights, tolerance: 1e-12 });
      return ["user", "item"].flatMap((type) =>
        rootsOf(graph)[type].map((id) => scores[type][nodes[type].indexOf(id)] ?? 0),
      );
    });
    expect(Math.max(...live.map((score, i) => Math.abs(score - expected[i])))).toBeLessThan(1e-8);
  }),
];

const pick = fc.nat(1000);
const picks = fc.array(pick, { maxLength: 6 });
const anyType = fc.constantFrom("user", "item");
const anyRelation = fc.constantFrom(...Object.keys(RELATIONS));
const anyEdge = fc.record({ src: pick, dst: pick, w: fc.nat(3), t: fc.constantFrom(Number.NaN, 1, 3, 3, 5, 6, 7.5) });
const among = (items, index) => items[index % items.length];
const labelOf = (n) => (n % 2 === 0 ? `u${n % 14}` : `a label that is too long for its slot, ${n % 14}`);

const addition = fc.oneof(
  fc.tuple(anyType, fc.constantFrom(1, 1, 2, 40), pick).map(([type, count, born]) => (model) => {
    const first = model.nodes[type].length;
    const nodes = range(count).map((i) => ({
      born: (born + i) % 9,
      ...(type === "user" && { label: `n${first + i}` }),
    }));
    return model.addNodes(type, nodes);
  }),
  {
    weight: 3,
    arbitrary: fc
      .tuple(anyRelation, fc.array(anyEdge, { maxLength: 25, size: "max" }), fc.boolean(), fc.constantFrom(2, 5, 100))
      .map(([relation, edges, byLabel, spread]) => (model) => {
        const [source, , target] = relation.split(":");
        const end = (type, n) => (type === "user" && byLabel ? labelOf(n) : among(model.present(type), n % spread));
        const given = edges.map((edge) => ({ ...edge, src: end(source, edge.src), dst: end(target, edge.dst) }));
        return model.addEdges(
          relation,
          given.filter(({ src, dst }) => src !== undefined && dst !== undefined),
        );
      }),
  },
);

const step = fc.oneof(
  {
    weight: 4,
    arbitrary: addition.map((add) => (model) => {
      const [expected, ids] = add(model);
      expect([...ids]).toEqual(expected);
    }),
  },
  fc.tuple(anyRelation, picks, fc.boolean()).map(([relation, ids, byReverse]) => (model) => {
    const { length } = model.edges[relation];
    model.removeEdges(relation, length > 0 ? ids.map((id) => id % length) : [], byReverse);
  }),
  fc.tuple(anyRelation, fc.nat(9)).map(([relation, tenths]) => (model) => {
    model.removeEdges(relation, range(Math.floor((model.edges[relation].length * tenths) / 9)));
  }),
  fc.tuple(anyType, picks).map(([type, ids]) => (model) => {
    const { length } = model.nodes[type];
    model.removeNodes(type, length > 0 ? ids.slice(0, 2).map((id) => id % length) : []);
  }),
  { weight: 3, arbitrary: pick.map((index) => (model) => among(CHECKS, index)(model, model.build())) },
);

test.each(["none", "generated", "reweighted"])(
  "after any changes and calls it is the graph built from scratch (reverses: %s)",
  (reverses) => {
    const property = fc.property(
      fc.array(addition, { maxLength: 6 }),
      fc.boolean(),
      fc.array(step, { maxLength: 40, size: "max" }),
      (first, buildsIndexesFirst, steps) => {
        const model = new Model(reverses);
        const checkAll = () => {
          const built = model.build();
          for (const check of CHECKS) check(model, built);
        };
        for (const add of first) add(model);
        model.start();
        if (buildsIndexesFirst) checkAll();
        for (const run of steps) run(model);
        checkAll();
      },
    );
    fc.assert(property, { seed: 1, numRuns: Number(process.env.HOPKIT_TEST_RUNS ?? 30), endOnFailure: true });
  },
);
