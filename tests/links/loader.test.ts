import { createHash } from "node:crypto";
import { Graph, gatherFeatures } from "hopkit";
import { LinkLoader } from "hopkit/loader";
import { expect, test } from "vitest";
import { range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";

function makeGraph(numEdges) {
  const edges = randomEdges(2000, numEdges);
  const t = Float32Array.from(edges.src, (_, id) => id % 97);
  return Graph.fromRelations(
    { "user:rates:item": { ...edges, attributes: { t } } },
    { numNodes: { user: 2000, item: 2000 }, nodeAttributes: { item: { w: range(2000) } }, addReverse: true },
  );
}

// Workers get copies of the small graph, and share the large one.
const [small, large] = [makeGraph(5000), makeGraph(200_000)];
const ids = range(70).map((i) => 7 * i);
const byId = { relation: "rates", ids };
const features = { nodes: { item: { x: Float32Array.from(range(4000)) } } };
const plain = { sampler: "neighbors", options: { fanouts: [3] }, batchSize: 16, seed: 5 };

async function collect(graph, links, settings, epoch = 0) {
  const loader = new LinkLoader(graph, links, { ...plain, ...settings });
  try {
    const batches = [];
    for await (const batch of loader.epoch(epoch)) batches.push(batch);
    expect(batches).toHaveLength(loader.length);
    return batches;
  } finally {
    await loader.close();
  }
}

const digest = (batches) => createHash("sha256").update(JSON.stringify(batches)).digest("hex");

test.each([
  [
    "HGT on a copied graph",
    small,
    byId,
    { sampler: "hgt", options: { numSamples: [9, 9], exclude: { rates: [1, 2] } } },
  ],
  [
    "timed pairs on a shared graph",
    large,
    { relation: "rates", ...large.endpoints(ids, "rates"), times: ids.map((id) => id % 97) },
    { options: { fanouts: [3, 2], method: "labor", time: { attribute: "t", window: 50 } } },
  ],
])("batches are the same for any workers and shards: %s", async (_, graph, links, job) => {
  const settings = { ...job, negatives: { count: 2, weights: "w" }, shuffle: true, features };
  const onWorkers = await collect(graph, links, { ...settings, workers: 2 });
  const here = await collect(graph, links, settings);
  const shards = range(3).map((index) =>
    collect(graph, links, { ...settings, shard: { index, count: 3 }, workers: index % 2 }),
  );
  expect(digest(onWorkers)).toBe(digest(here));
  expect(digest((await Promise.all(shards)).flat())).toBe(digest(here));
  expect(digest(await collect(graph, links, settings, 1))).not.toBe(digest(here));

  expect(sorted(here.flatMap(({ positions }) => [...positions]))).toEqual(range(70));
  for (const { positions, sample, pairs, features: rows } of here) {
    const own = Array.from(positions, (position) => ids[position]);
    const nodesAt = (type, ends) => ends.slice(0, own.length).map((row) => sample.nodes[type][row]);
    expect({ src: nodesAt("user", pairs.src), dst: nodesAt("item", pairs.dst) }).toEqual(graph.endpoints(own, "rates"));
    expect(pairs.labels).toHaveLength(3 * own.length);
    for (const edges of Object.values(sample.edges)) expect(own.filter((id) => edges.ids.includes(id))).toEqual([]);
    expect(rows.nodes.item.x).toEqual(gatherFeatures(graph, sample, features).nodes.item.x);
  }
});

test.each([0, 1])("no batch has another's link or an avoided pair as a negative, on %i workers", async (workers) => {
  const graph = large.withoutEdges({ rates: range(200_000) });
  const links = { relation: "rates", src: Array(1000).fill(0), dst: range(1000) };
  const avoid = { src: Array(990).fill(0), dst: range(990).map((item) => 1000 + item) };
  // The second loader must not find the lists of the first.
  for (const [negatives, least] of [
    [{ avoid }, 1990],
    [{}, 1000],
  ]) {
    const batches = await collect(graph, links, { negatives, workers, batchSize: 100, shard: { index: 0, count: 2 } });
    const drawn = batches.flatMap(({ sample, pairs }) =>
      Array.from(pairs.dst.subarray(100), (i) => sample.nodes.item[i]),
    );
    expect(Math.floor(Math.min(...drawn) / 10) * 10).toBe(least);
  }
});

test("later changes to the links and options reach no batch", async () => {
  const links = { relation: "rates", ids: Int32Array.from(ids) };
  const negatives = { count: 1 };
  const batches = collect(small, links, { negatives });
  links.ids.fill(0);
  negatives.count = 5;
  expect(digest(await batches)).toBe(digest(await collect(small, byId, { negatives: {} })));
});

test("hide reaches the batches, and no links make no batches", async () => {
  const [{ sample }] = await collect(small, { ...byId, ids: [7] }, { options: { fanouts: [-1] }, hide: false });
  expect([...sample.edges["user:rates:item"].ids]).toContain(7);
  expect(await collect(small, { ...byId, ids: [] }, { workers: 1 })).toEqual([]);
});

test("bad input is named", async () => {
  expectError(() => new LinkLoader(small, { ...byId, ids: [0, 5000] }, plain), "links.ids[1] is 5000");
  expectError(() => new LinkLoader(small, byId, { ...plain, negatives: { seed: 1 } }), "negatives.seed");
  expectError(() => new LinkLoader(small, byId, { ...plain, sampler: "walks" }), "must be one of");
  const short = { nodes: { item: { x: new Float32Array(2001) } } };
  expectError(() => new LinkLoader(small, byId, { ...plain, features: short }), "2001");
  await expect(collect(small.withoutEdges({ rates: [7] }), byId, { workers: 1 })).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringContaining("has no edge with that id"),
  });
});
