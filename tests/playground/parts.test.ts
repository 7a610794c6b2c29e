// The parts of the playground that need no browser.
import { afterEach, expect, test, vi } from "vitest";
import { DESCRIPTIONS, runsInOneThread } from "../../examples/playground/bench-cases.js";
import { adviceFor } from "../../examples/playground/page/advice.js";
import { CLOUD_SETTINGS, GRAPH_SETTINGS } from "../../examples/playground/page/settings.js";
import { CommunityGraph } from "../../examples/playground/worker/embedding.js";
import { timed } from "../../examples/playground/worker/timing.js";
import { cases } from "../../src/bench/cases/index.js";

afterEach(() => vi.restoreAllMocks());

test("a time leaves out slow first calls, and a round that is held up", () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const costs = [2000, 1500, 200];
  const call = () => {
    now += costs.shift() ?? 5;
  };
  expect(timed("cold", call).ms).toBe(5);
});

test.each([
  [["header", "header"], GRAPH_SETTINGS, " To change that, set “First row”.", ["header"]],
  [["numNodes", "ids"], GRAPH_SETTINGS, " To change that, set “Ids”.", ["ids"]],
  [
    ["source", "columns"],
    GRAPH_SETTINGS,
    " To change that, set “Node types”, or “From column” and “To column”.",
    ["types", "from", "to"],
  ],
  [["stride"], CLOUD_SETTINGS, " To change that, set “Floats in a raw row”.", ["stride"]],
  [["stride"], GRAPH_SETTINGS, "", []],
  [[], GRAPH_SETTINGS, "", []],
])("the controls for %j come from the fields, whatever the text says", (options, controls, advice, settings) => {
  const problem = { text: "a.csv: it is odd; give encoding", settledBy: options.map((option) => ({ option })) };
  const text = options.length > 0 ? `It is odd.${advice}` : "It is odd; give encoding.";
  expect(adviceFor(problem, "a.csv", controls)).toEqual({ text, settings });
});

test.each([
  ['a.csv: line 2 is "x; give up"; mend the row, or give ids: "label"', 'Line 2 is "x; give up"; mend the row.'],
  ['a.csv: it is odd; if it is raw, as a scan is, set format: "kitti", and stride', "It is odd."],
  ['columns names "z", but a.csv has 2 columns', '“From column” or “To column” names "z", but a.csv has 2 columns.'],
])("no option is left in %s", (text, expected) => {
  const problem = { text, option: "columns", settledBy: [{ option: "numNodes" }] };
  expect(adviceFor(problem, "a.csv", GRAPH_SETTINGS).text).toBe(expected);
});

test("in the embedding's picture, dots go from mixed to nearest their own group's centre", async () => {
  const graph = new CommunityGraph(0.15, 1);
  const { groups, numGroups } = graph.summary;
  async function shareAtHome(walksPerNode) {
    const { places } = await graph.embed(walksPerNode);
    const centres = Array.from({ length: numGroups }, () => [0, 0]);
    for (const [at, value] of places.entries()) centres[groups[at >> 1]][at & 1] += (value * numGroups) / groups.length;
    const atHome = groups.filter((group, dot) => {
      const distances = centres.map(([x, y]) => Math.hypot(x - places[2 * dot], y - places[2 * dot + 1]));
      return distances[group] === Math.min(...distances);
    });
    return atHome.length / groups.length;
  }
  expect(await shareAtHome(1)).toBeLessThan(0.3);
  expect(await shareAtHome(20)).toBeGreaterThan(0.95);
});

test("every benchmark case that the page runs has a description, in examples/playground/bench-cases.ts", () => {
  expect(Object.keys(cases).filter((name) => runsInOneThread(name) && !DESCRIPTIONS[name])).toEqual([]);
});
