import { Graph, sampleHgt, sampleNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { sorted } from "../support/distribution";
import { expectError } from "../support/errors";

const none = Number.NaN;
// With all three names, the edges' times are 1, 6, 3, 8, none and 4.
const graph = Graph.fromEdges(
  {
    src: [1, 2, 3, 4, 5, 6],
    dst: [0, 0, 0, 0, 0, 0],
    attributes: { paid: [1, none, none, none, none, 4], sent: [9, 6, none, none, none, none] },
  },
  { nodeAttributes: { paid: [0, 9, 0, 3, none, none, 9], born: [0, 0, 0, 9, 8, none, 0] } },
);
const attribute = ["paid", "sent", "born"];
const sample = (time, roots = [0]) => sampleNeighbors(graph, roots, { fanouts: [-1], time: { attribute, ...time } });

test.each([
  [{ until: 4 }, [0, 2, 4, 5]],
  [{ until: new Date(4000) }, [0, 2, 4, 5]],
  [{ until: new Date(3999) }, [0, 2, 4]],
  [{ until: 4, strict: true }, [0, 2, 4]],
  [{ until: 6, window: 3 }, [1, 4, 5]],
  [{ until: 6, window: 3, strict: true }, [4, 5]],
  [{ until: 6, window: 0 }, [4]],
  [{ until: 8, window: Number.POSITIVE_INFINITY }, [0, 1, 2, 3, 4, 5]],
  [{ until: Number.NEGATIVE_INFINITY }, [4]],
  [{ until: 4, attribute: ["born", "sent"] }, [4, 5]],
])("the eligible edges at %j", (time, ids) => {
  expect(sorted(sample(time).edges.ids)).toEqual(ids);
});

test("a window ends at each root's own time", () => {
  const { dst, ids } = sample({ until: [3, 8], window: 3 }, [0, 0]).edges;
  expect([0, 1].map((row) => sorted(ids.filter((_, i) => dst[i] === row)))).toEqual([
    [0, 2, 4],
    [1, 3, 4],
  ]);
});

test("shared gives one subgraph", () => {
  const [apart, shared] = [false, true].map((shared) => sample({ until: 1, shared }, [0, 1]));
  expect([sorted(apart.nodes), apart.rootOf.length]).toEqual([[0, 1, 1, 5], 4]);
  expect(sorted(shared.nodes)).toEqual([0, 1, 5]);
  expect(shared).not.toHaveProperty("rootOf");
});

test("HGT takes several names and a Date", () => {
  const time = { attribute: ["paid", "born"], until: new Date(8000) };
  const { nodes, times } = sampleHgt(graph, [0], { numSamples: [9], time });
  expect(Object.fromEntries(Array.from(nodes, (node, row) => [node, times[row]]))).toEqual({
    0: 0,
    2: 0,
    3: 3,
    4: 8,
    5: 0,
  });
});

test.each([
  [{ until: 1, attribute: [] }, "time.attribute is empty"],
  [{ until: 1, attribute: ["paid", "snet"] }, 'time.attribute[1] is "snet"'],
  [{ until: new Date(none) }, "invalid Date"],
  [{ until: 1, window: -1 }, "time.window is -1"],
  [{ until: Number.POSITIVE_INFINITY, window: 1 }, "needs a finite time"],
  [{ until: [Number.NEGATIVE_INFINITY], window: 1 }, "needs a finite time"],
  [{ until: [1], shared: true }, "needs one time.until"],
])("a bad time is named: %j", (time, message) => expectError(() => sample(time), message));
