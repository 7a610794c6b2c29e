import {
  coarsen,
  embedNodes,
  Graph,
  LiveGraph,
  matchNeighbors,
  personalizedPageRank,
  randomWalk,
  sampleNeighbors,
  splitEdges,
} from "hopkit";
import { saveGraph } from "hopkit/io";
import { LinkLoader, Loader } from "hopkit/loader";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workIn } from "../support/cli";
import { range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";
import { edgeKeys } from "../support/graphs";

function shop() {
  const live = new LiveGraph(
    Graph.fromRelations(
      { "user:rates:item": { src: ["ann", "bob", "cy"], dst: [0, 1, 2], attributes: { w: Float32Array.of(1, 2, 3) } } },
      { addReverse: true, nodeAttributes: { user: { age: Float32Array.of(20, 30, 40) } } },
    ),
  );
  live.removeNodes([2], "item");
  return live;
}

/** It would add a node and widen `w`. */
const rating = { src: ["dee"], dst: [0], attributes: { w: [0.1] } };
const rate = (change) => (live) => live.addEdges({ ...rating, ...change }, "rates");
const latest = (graph) =>
  sampleNeighbors(graph, { item: [0, 1] }, { fanouts: [2, 2], method: "last", time: { attribute: "w", until: 9 } });

function expectRefused(change, message, code) {
  const [live, untouched] = [shop(), shop()];
  latest(live);
  expectError(() => change(live), message, code);
  expect(live.toBytes()).toEqual(untouched.toBytes());
  expectError(() => live.idsOf(["dee"], "user"), "no node with that label");
  for (const graph of [live, untouched]) expect([...rate({})(graph)]).toEqual([3]);
  expect(latest(live)).toEqual(latest(untouched));
}

describe("a refused change changes nothing", () => {
  test.each([
    ["dst[0] is 3, but item has 3 nodes", rate({ dst: [3] })],
    ["src[0] is -1", rate({ src: [-1] })],
    ["that node has been removed", rate({ dst: [2] })],
    ["item has no labels", rate({ dst: ["x"] })],
    ["src has length 1", rate({ dst: [0, 1] })],
    ["well-formed", rate({ src: ["dee", "\ud800"], dst: [0, 0], attributes: { w: [1, 1] } })],
    ['attributes lacks "w"', rate({ attributes: {} })],
    ["no such attribute", rate({ attributes: { w: [1], x: [1] } })],
    ["a value for each of 1 new edge", rate({ attributes: { w: [1, 2] } })],
    ["is generated; add the edges to user:rates:item", (live) => live.addEdges({ ...rating, src: [0] }, "rev_rates")],
    ["node 1 has it, and labels must differ", (live) => live.addNodes(["dee", "bob"], { type: "user" })],
    ["so is labels[0]", (live) => live.addNodes(["dee", "dee"], { type: "user", attributes: { age: [0.1, 1] } })],
    ["user has labels", (live) => live.addNodes(1, { type: "user" })],
    ["item has no labels", (live) => live.addNodes(["x"], { type: "item" })],
    ['did you mean "age"', (live) => live.addNodes(["dee"], { type: "user", attributes: { agee: [1] } })],
    ["ids[1] is 3", (live) => live.removeEdges([0, 3], "rates")],
    ["ids[1] is 3", (live) => live.removeNodes([0, 3], "user")],
  ])("%s", (message, change) => expectRefused(change, message));

  test("when its nodes do not fit", () => {
    for (const count of [2 ** 29, 2 ** 31 - 1])
      expectRefused((live) => live.addNodes(count, { type: "item" }), "GiB", "TOO_LARGE");
  });

  test("when the runtime refuses memory, at whichever step", () => {
    const count = 60_000;
    const many = rate({
      src: ["dee", ...range(count - 1).map(String)],
      dst: Array(count).fill(0),
      attributes: { w: Array(count).fill(0.1) },
    });
    const { grow } = WebAssembly.Memory.prototype;
    const spy = vi.spyOn(WebAssembly.Memory.prototype, "grow");
    onTestFinished(() => spy.mockRestore());
    let numRefused = 0;
    for (let isRefused = true, granted = 0; isRefused; granted++) {
      const live = shop();
      const before = [live.toBytes(), latest(live)];
      let left = granted;
      spy.mockImplementation(function (pages) {
        if (left-- <= 0) throw new RangeError("no memory");
        return grow.call(this, pages);
      });
      try {
        many(live);
        isRefused = false;
      } catch (error) {
        expect(error.code).toBe("TOO_LARGE");
        numRefused++;
      }
      spy.mockImplementation(grow);
      if (isRefused) {
        expect([live.toBytes(), latest(live)]).toEqual(before);
        many(live);
      }
      expect([live.numNodes("user"), live.numEdges("rev_rates")]).toEqual([3 + count, 2 + count]);
      expect(latest(live)).toEqual(latest(live.snapshot()));
    }
    expect(numRefused).toBeGreaterThan(2);
  });

  test("when the edge ids run out", () => {
    const live = new LiveGraph(Graph.fromCSC({ indptr: [0, 1], indices: [0], edgeIds: [2 ** 31 - 3] }));
    expectError(() => live.addEdges({ src: [0, 0], dst: [0, 0] }), "edge ids", "TOO_LARGE");
    expect([...live.addEdges({ src: [0], dst: [0] })]).toEqual([2 ** 31 - 2]);
    expectError(() => live.addEdges({ src: [0], dst: [0] }), "edge ids", "TOO_LARGE");
    live.removeEdges([2 ** 31 - 3]);
    expect([...live.snapshot().edges().ids]).toEqual([2 ** 31 - 2]);
  });
});

test("a float32 attribute widens only when it must", () => {
  const live = shop();
  rate({ attributes: { w: [0.5] } })(live);
  expect(live.edgeAttribute("w", "rates")).toEqual(Float32Array.of(1, 2, Number.NaN, 0.5));
  latest(live);
  rate({ src: [0, 1], dst: [0, 0], attributes: { w: [1, 0.1] } })(live);
  live.addNodes(["eve"], { type: "user", attributes: { age: [2 ** 24 + 1] } });
  for (const graph of [live, live.snapshot()]) {
    expect(graph.edgeAttribute("w", "rev_rates")).toEqual(Float64Array.of(1, 2, Number.NaN, 0.5, 1, 0.1));
    expect(graph.nodeAttribute("age", "user")).toEqual(Float64Array.of(20, 30, 40, Number.NaN, 2 ** 24 + 1));
  }
  expect(latest(live)).toEqual(latest(live.snapshot()));
});

test.each([-1, Number.NaN, Number.POSITIVE_INFINITY])(
  "a weight of %d is refused where it is used, until it goes",
  (w) => {
    const live = shop();
    const calls = [
      () => sampleNeighbors(live, { item: [0] }, { fanouts: [1], weights: "w", seed: 1 }),
      () => randomWalk(live, [0], { metapath: ["rates", "rev_rates"], weights: "w", seed: 1 }),
      () => personalizedPageRank(live, { user: [0] }, { weights: "w" }),
    ];
    const before = calls.map((call) => call());
    const ids = rate({ src: [0], attributes: { w: [w] } })(live);
    for (const call of calls) expectError(call, String(w));
    expect(sampleNeighbors(live, { item: [0] }, { fanouts: [-1] }).edges["user:rates:item"].ids).toHaveLength(2);
    live.removeEdges(ids, "rates");
    expect(calls.map((call) => call())).toEqual(before);
  },
);

const { path } = workIn({});

test.each([
  (live) => new LiveGraph(live),
  (live) => coarsen(live),
  (live) => matchNeighbors(live),
  (live) => splitEdges(live, { shares: [1] }),
  (live) => embedNodes(live),
  (live) => saveGraph(live, path("live.hopkit")),
  (live) => new Loader(live, [0], { sampler: "neighbors", options: { fanouts: [1] }, batchSize: 1 }),
  (live) => new LinkLoader(live, { ids: [0] }, { sampler: "neighbors", options: { fanouts: [1] }, batchSize: 1 }),
])("what needs a Graph says to call snapshot(): %s", async (call) => {
  const live = new LiveGraph(Graph.fromEdges({ src: [0], dst: [1] }, { undirected: true }));
  await expect(async () => call(live)).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringContaining("snapshot()"),
  });
});

test("an empty graph takes labels or counts, and can be emptied again", () => {
  const empty = Graph.fromEdges({ src: [], dst: [] });
  const [labelled, counted] = [new LiveGraph(empty), new LiveGraph(empty)];
  expect(labelled.toBytes()).toEqual(empty.toBytes());
  labelled.addEdges({ src: ["a", "c"], dst: ["b", "a"] });
  expect(labelled.toBytes()).toEqual(Graph.fromEdges({ src: ["a", "c"], dst: ["b", "a"] }).toBytes());
  expect([...counted.addNodes(2)]).toEqual([0, 1]);
  counted.addEdges({ src: [0], dst: [1] });
  expect([...randomWalk(counted, [0], { length: 2 }).traces]).toEqual([0, 1, -1]);
  labelled.removeNodes([0, 1, 2, 0]);
  expect([labelled.numEdges(), ...labelled.addNodes(["b"]), ...labelled.idsOf(["b"])]).toEqual([0, 3, 3]);
});

test("an id that fromCSC gave to several edges removes them all, and only them", () => {
  const live = new LiveGraph(
    Graph.fromCSC({ indptr: [0, 3, 4, 5], indices: [1, 2, 1, 0, 1], edgeIds: [7, 2, 7, 7, 2] }),
  );
  expect([...live.addEdges({ src: [0], dst: [2] })]).toEqual([8]);
  expectError(() => live.endpoints([2]), "2");
  live.removeEdges([7]);
  expect(edgeKeys(live.edges())).toEqual(["2>0#2", "1>2#2", "0>2#8"]);
  live.removeNodes([1]);
  expect(live.endpoints([2])).toEqual({ src: Int32Array.of(2), dst: Int32Array.of(0) });
  expect(sorted(randomWalk(live, [0], { length: 2, returnEdgeIds: true }).edgeIds)).toEqual([2, 8]);
});
