// What keeps a timed call from sampling the future.
import { Graph, LiveGraph, sampleHgt, sampleLinks, sampleNeighbors } from "hopkit";
import { readGraph } from "hopkit/io";
import { Loader } from "hopkit/loader";
import { describe, expect, test } from "vitest";
import { expectDistribution, sorted, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";

const bytes = (text) => new TextEncoder().encode(text);
const shop = await readGraph(
  {
    "user:buys:item": bytes("user,item,bought\nann,pen,2020-01-01\nbob,pen,2024-01-01\n"),
    "user:rates:item": bytes("user,item,rated,edited\nann,pen,2020-02-01,2020-03-01\nbob,pen,2024-02-01,\n"),
  },
  { addReverse: true },
);
const until = new Date("2021-01-01");
const pen = { item: [0] };
const link = { relation: "buys", ids: [0] };

describe.each([
  ["neighbours", (graph, time) => sampleNeighbors(graph, pen, { fanouts: [-1], time })],
  ["HGT", (graph, time) => sampleHgt(graph, pen, { numSamples: [5], time })],
  [
    "links",
    (graph, time) => sampleLinks(graph, link, { sampler: "neighbors", options: { fanouts: [-1], time } }).sample,
  ],
])("%s", (_, sample) => {
  const raters = (time, graph = shop) => [...sample(graph, time).edges["user:rates:item"].ids];

  test("refuse a date that is not listed, and take it once it is listed or ignored", () => {
    for (const graph of [shop, new LiveGraph(shop), Graph.fromBytes(shop.toBytes())])
      expectError(() => raters({ attribute: "bought", until }, graph), 'its date "rated"');
    expect(raters({ attribute: ["bought", "rated"], until })).toEqual([0]);
    expect(sorted(raters({ attribute: "bought", until, ignore: ["rated", "edited"] }))).toEqual([0, 1]);
  });

  test("refuse a date that leaves some edges untimed, beside one that does not", () =>
    expectError(() => raters({ attribute: ["bought", "edited"], until }), "no time to edge 1 of user:rates:item"));

  test("refuse milliseconds against a date", () => {
    const attribute = ["bought", "rated"];
    expectError(() => raters({ attribute, until: Date.UTC(2021, 0) }), "looks like milliseconds");
    expect(raters({ attribute, until: Number.POSITIVE_INFINITY })).toHaveLength(2);
  });

  test.each([
    [{ ignore: ["ratted"] }, 'did you mean "rated"'],
    [{ ignore: "bought" }, "listed as a time too"],
  ])("name a bad %j", (more, message) => expectError(() => raters({ attribute: "bought", until, ...more }), message));
});

test("a loader's worker refuses it too", async () => {
  const options = { fanouts: [1], time: { attribute: "bought", until } };
  const loader = new Loader(shop, pen, { sampler: "neighbors", options, batchSize: 1, workers: 1 });
  await expect(loader.epoch(0).next()).rejects.toThrow('its date "rated"');
  await loader.close();
});

test("a date that the call cannot reach does not matter", () => {
  const time = { attribute: "bought", until };
  expect([...sampleNeighbors(shop, pen, { fanouts: { buys: [5] }, time }).nodes.user]).toEqual([0]);
  expect([...sampleNeighbors(shop, pen, { fanouts: { buys: [5, 0], rev_rates: [5, 0] }, time }).nodes.user]).toEqual([
    0,
  ]);
  expectError(() => sampleNeighbors(shop, pen, { fanouts: { buys: [5, 0], rev_rates: [0, 5] }, time }), "rev_rates");
});

test("a live graph is refused for as long as it has an edge with no time", () => {
  const live = new LiveGraph(shop);
  const sample = () => sampleNeighbors(live, pen, { fanouts: [5], time: { attribute: ["bought", "rated"], until } });
  expect(sample().nodes.user).toHaveLength(1);
  live.addEdges({ src: ["bob"], dst: ["pen"], attributes: { rated: [Number.NaN], edited: [2e9] } }, "rates");
  expectError(sample, 'its date "edited"');
  live.removeEdges([2], "rates");
  expect(sample().nodes.user).toHaveLength(1);
});

test("milliseconds are refused for each root and each link, but only against a date", () => {
  const [attribute, times] = [["bought", "rated"], [Date.UTC(2021, 0)]];
  expectError(() => sampleNeighbors(shop, pen, { fanouts: [1], time: { attribute, until: { item: times } } }), "milli");
  const links = { relation: "buys", src: [0], dst: [0], times };
  const job = { sampler: "neighbors", options: { fanouts: [1], time: { attribute } } };
  expectError(() => sampleLinks(shop, links, job), "links.times has 1609459200000");
  const plain = Graph.fromEdges({ src: [1, 2], dst: [0, 0], attributes: { ms: [1.5e12, 1.7e12] } });
  expect([...sampleNeighbors(plain, [0], { fanouts: [5], time: { attribute: "ms", until: times[0] } }).nodes]).toEqual([
    0, 1,
  ]);
});

test.each([
  [[2019, 2023], "look like years; give 2021"],
  [[43_000, 45_000], "look like spreadsheet day numbers; give 44197"],
  [[1.5e12, 1.7e12], "look like milliseconds; give 1609459200000"],
])("a Date is refused against the times %j", (t, message) => {
  const graph = Graph.fromEdges({ src: [1, 2], dst: [0, 0], attributes: { t } });
  expectError(() => sampleNeighbors(graph, [0], { fanouts: [5], time: { attribute: "t", until } }), message);
});

test.each([0.1, 0.7])("the cut-off %d is compared in float32 with times in float32", (t) => {
  const times = Float32Array.of(t, t);
  const onEdges = Graph.fromEdges({ src: [1], dst: [0], attributes: { t: times.subarray(1) } });
  const onNodes = Graph.fromEdges({ src: [1], dst: [0] }, { nodeAttributes: { t: times } });
  for (const graph of [onEdges, onNodes]) {
    const sizeWith = (time) =>
      sampleNeighbors(graph, [0], { fanouts: [1], time: { attribute: "t", ...time } }).nodes.length;
    expect([sizeWith({ until: t }), sizeWith({ until: t, strict: true })]).toEqual([2, 1]);
    expect(sizeWith({ until: 2 * t, window: t })).toBe(1);
    expect(sampleHgt(graph, [0], { numSamples: [1], time: { attribute: "t", until: t } }).nodes).toHaveLength(2);
  }
});

test("in HGT, a later edge gives no budget and is not among the edges", () => {
  // Node 1 has one early edge and two late ones, node 2 two early ones, and node 3 only a late one.
  const edges = { src: [1, 1, 1, 2, 2, 3, 0], dst: [0, 0, 0, 0, 0, 0, 1], attributes: { t: [1, 9, 9, 2, 5, 9, 9] } };
  const graph = Graph.fromEdges(edges, { nodeAttributes: { t: [0, 0, 0, 0] } });
  const sample = (more) => sampleHgt(graph, [0], { time: { attribute: "t", until: 5 }, ...more });
  expectDistribution((seed) => sample({ numSamples: [1], seed }).nodes[1], uniformOver([1, 2, 2, 2, 2]), 3000);
  expect(sorted(sample({ numSamples: [9] }).edges.ids)).toEqual([0, 3, 4]);
  expect(sorted(sample({ numSamples: [9], exclude: [3] }).edges.ids)).toEqual([0, 4]);
});
