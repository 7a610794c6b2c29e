import { Graph, LiveGraph } from "hopkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";

const liveOf = (labels) => new LiveGraph(Graph.fromEdges({ src: [], dst: [] }, { labels }));
const AMBIGUOUS = "are all integers; pass labels as strings, or ids in a typed array";

describe("where labels are all integers", () => {
  test("a plain array of numbers is refused, and strings and typed arrays mean what they say", () => {
    const live = liveOf(["2", "1", "0"]);
    expectError(() => live.addEdges({ src: [2], dst: [0] }), "src is a plain array of numbers");
    expectError(() => live.addEdges({ src: ["9"], dst: [0n] }), "dst is a plain array of numbers");
    expectError(() => live.removeNodes([1001]), AMBIGUOUS);
    live.addEdges({ src: [], dst: [] });
    live.removeNodes([]);
    expect([live.numNodes(), live.numEdges()]).toEqual([3, 0]);

    live.addEdges({ src: ["2"], dst: ["0"] });
    live.addEdges({ src: Int32Array.of(2), dst: Uint8Array.of(0) });
    expect(live.endpoints([0, 1])).toEqual({ src: Int32Array.of(0, 2), dst: Int32Array.of(2, 0) });
    live.removeNodes(["2"]);
    expect(live.labelsOf([0, 1, 2])).toEqual(["", "1", "0"]);
    expectError(() => live.removeNodes(["1", "2"]), "no node with that label");
    live.removeNodes(Int32Array.of(2));
    expect(live.labelsOf([0, 1, 2])).toEqual(["", "1", ""]);
  });

  test("follows the labels as they come and go, and through a snapshot", () => {
    const live = liveOf(["7", "-3", "007", "123456789012345678901234"]);
    const loop = (graph) => () => graph.addEdges({ src: [0], dst: [0] });
    expectError(loop(live), AMBIGUOUS);
    for (const other of ["x", "", "-", "1.5", "12345678901234567890x"]) {
      const ids = live.addNodes([other]);
      expect(loop(live)()).toHaveLength(1);
      expect(loop(new LiveGraph(live.snapshot()))()).toHaveLength(1);
      live.removeNodes([ids[0], ids[0]]);
      expectError(loop(live), AMBIGUOUS);
      expectError(loop(new LiveGraph(live.snapshot())), AMBIGUOUS);
    }
  });

  test("goes by the type at each end", () => {
    const live = new LiveGraph(Graph.fromRelations({ "user:rates:film": { src: [], dst: [] } }));
    live.addEdges({ src: ["ann"], dst: ["1917"] }, "rates");
    expectError(() => live.addEdges({ src: [0], dst: [0] }, "rates"), "the labels of film are all integers");
    expect([...live.addEdges({ src: [0], dst: ["1917"] }, "rates")]).toEqual([1]);
  });
});

test("removed labels give their bytes back, and the others stay whole", () => {
  const labelsIn = (round) =>
    range(3000).map((i) => `${round} ${i}${round < 2 ? "é" : ""}`.padEnd(i % 3 ? 1000 : 0, "."));
  const live = liveOf(labelsIn(0));
  const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow");
  onTestFinished(() => grow.mockRestore());
  const kept = new Map();
  for (let round = 0; round < 30; round++) {
    const labels = labelsIn(round);
    const ids = round === 0 ? live.idsOf(labels) : live.addNodes(labels);
    for (const i of [0, 1]) kept.set(ids[i], labels[i]);
    live.removeNodes(ids.subarray(2));
    expect(live.labelsOf([...kept.keys(), ids[2]])).toEqual([...kept.values(), ""]);
    expect([...live.idsOf([...kept.values()])]).toEqual([...kept.keys()]);
  }
  // The labels came to 60 MB.
  expect(grow.mock.calls.reduce((bytes, [pages]) => bytes + pages * 65536, 0)).toBeLessThan(20e6);
  expect(live.snapshot().labelsOf([...kept.keys()])).toEqual([...kept.values()]);
});
