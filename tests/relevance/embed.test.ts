import { embedNodes, Graph, nearestPoints, personalizedPageRank, randomWalk } from "hopkit";
import { describe, expect, test } from "vitest";
import { randomEdges, seededRandom } from "../support/graphs";

const NUM_GROUPS = 4;
const groupOf = (node) => node % NUM_GROUPS;

/** Edges among `size` nodes, of which `inside` are sure to stay within a group. */
function planted(size, count, inside) {
  const random = seededRandom(1);
  const any = () => Math.floor(random() * size);
  const src = Array.from({ length: count }, any);
  const dst = src.map((node) => {
    const other = any();
    return random() < inside ? other - groupOf(other) + groupOf(node) : other;
  });
  return { src, dst };
}

/** The share of each unit vector's five nearest that are in its group. */
function purity(vectors, dim) {
  const { indices } = nearestPoints(vectors, vectors, { k: 6, dim });
  const hits = indices.filter((other, at) => at % 6 > 0 && groupOf(other) === groupOf(Math.floor(at / 6)));
  return hits.length / ((5 * indices.length) / 6);
}

const rowsOf = (vectors, dim) =>
  Array.from({ length: vectors.length / dim }, (_, row) => vectors.subarray(row * dim, (row + 1) * dim));
const zeroRows = (vectors, dim) => rowsOf(vectors, dim).flatMap((row, id) => (row.some(Boolean) ? [] : [id]));

const communities = Graph.fromEdges(planted(200, 1600, 0.8), { undirected: true });
const quick = { dim: 16, walk: { length: 20 }, window: 4, normalize: true, seed: 1 };

describe("planted communities are recovered", () => {
  test.each([
    {},
    { dim: 7, negatives: 2 },
    { dim: 33, negatives: 13 },
    { learningRate: 0.2 },
    { walk: { length: 20, p: 2, q: 0.5 } },
  ])("with %j", async (options) => {
    const { vectors, dim } = await embedNodes(communities, { ...quick, ...options });
    expect(purity(vectors, dim)).toBeGreaterThan(0.95);
    for (const row of rowsOf(vectors, dim)) expect(Math.hypot(...row)).toBeCloseTo(1, 5);
  });

  test("and negatives keep them apart", async () => {
    const rows = rowsOf((await embedNodes(communities, quick)).vectors, 16);
    const cosine = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
    const meanAt = (gap) => rows.reduce((sum, row, node) => sum + cosine(row, rows[(node + gap) % 200]), 0) / 200;
    expect(meanAt(NUM_GROUPS) - meanAt(1)).toBeGreaterThan(0.3);
  });

  test("from weights alone", async () => {
    const { src, dst } = planted(200, 6000, 0);
    const w = src.map((node, i) => (groupOf(node) === groupOf(dst[i]) ? 30 : 1));
    const graph = Graph.fromEdges({ src, dst, attributes: { w } }, { undirected: true });
    const { vectors } = await embedNodes(graph, { ...quick, walk: { length: 20, weights: "w" } });
    expect(purity(vectors, 16)).toBeGreaterThan(0.95);
  });

  test("in each type of a metapath, while a type off it has zeros", async () => {
    const graph = Graph.fromRelations(
      { "shop:sells:item": { src: [1], dst: [0] }, "user:buys:item": planted(120, 1500, 0.85) },
      { addReverse: true },
    );
    const { vectors } = await embedNodes(graph, { ...quick, walk: { length: 40, metapath: ["buys", "rev_buys"] } });
    expect(Math.min(purity(vectors.user, 16), purity(vectors.item, 16))).toBeGreaterThan(0.95);
    expect(vectors.shop).toEqual(new Float32Array(32));
  });
});

test("only a node that is in no walk of two nodes has zeros", async () => {
  const graph = Graph.fromEdges({ src: [0, 3], dst: [1, 3] }, { numNodes: 5 });
  for (const normalize of [false, true])
    expect(zeroRows((await embedNodes(graph, { dim: 3, normalize })).vectors, 3)).toEqual([2, 4]);
  for (const options of [{ walk: { length: 0 } }, { walk: { stopProb: 1 } }, { walksPerNode: 0 }])
    expect((await embedNodes(graph, { dim: 3, ...options })).vectors).toEqual(new Float32Array(15));
  for (const numNodes of [0, 2]) {
    const noEdges = Graph.fromEdges({ src: [], dst: [] }, { numNodes });
    expect(await embedNodes(noEdges)).toEqual({ vectors: new Float32Array(128 * numNodes), dim: 128 });
  }
});

test("a hub that is in every window does not make training diverge", async () => {
  const star = Graph.fromEdges({ src: Array(20).fill(20), dst: [...Array(20).keys()] }, { undirected: true });
  const { vectors } = await embedNodes(star, { dim: 16, window: 40, learningRate: 0.1, seed: 1 });
  expect(Math.max(...vectors.map(Math.abs))).toBeLessThan(5);
});

test("a seed gives the same bytes, whatever else runs meanwhile", async () => {
  const options = { ...quick, walk: { length: 20, q: 2, stopProb: Array(20).fill(0.01) } };
  const alone = await embedNodes(communities, options);
  const disturb = () => {
    // Enough small graphs to empty the memory that they share.
    const bytes = Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 100_000 }).toBytes();
    for (let i = 0; i < 20; i++) randomWalk(Graph.fromBytes(bytes), [0], { length: 1 });
    personalizedPageRank(communities, [0]);
    options.walk.stopProb.fill(1);
  };
  const [other, disturbed] = await Promise.all([
    embedNodes(communities, { ...options, seed: 2 }),
    embedNodes(communities, { ...options, onProgress: disturb }),
  ]);
  expect(disturbed).toEqual(alone);
  expect(other).not.toEqual(alone);
});

test("progress rises to the number of walks", async () => {
  const seen = [];
  await embedNodes(communities, { ...quick, walksPerNode: 3, onProgress: (progress) => seen.push(progress) });
  expect(seen).toEqual([200, 400, 600].map((done) => ({ done, total: 600 })));
});

test("a timer can abort a run that would take days", async () => {
  const controller = new AbortController();
  const reason = new Error("enough");
  setTimeout(() => controller.abort(reason), 50);
  const options = { walksPerNode: 1e9, signal: controller.signal };
  await expect(embedNodes(communities, options)).rejects.toBe(reason);
  await expect(embedNodes(communities, options)).rejects.toBe(reason);
});

test.each([
  [{ dim: 0 }, /dim is 0/],
  [{ window: 0 }, /window is 0/],
  [{ negatives: -1 }, /negatives is -1/],
  [{ learningRate: 0 }, /learningRate is 0/],
  [{ learningRate: 10 }, /learningRate is 10, but training diverged/],
  [{ learningRate: 1e300, walksPerNode: 1, walk: { length: 1 } }, /diverged/],
  [{ walk: { seed: 1 } }, /walk has the unknown option "seed"/],
  [{ walk: { p: 0 } }, /p is 0/],
  [{ onProgress: 1 }, /onProgress is 1/],
  [{ dim: 1e6 }, /training 1000 vectors of dim 1000000 needs 7.46 GiB/, "TOO_LARGE"],
])("%j is refused", async (options, message, code = "INVALID_ARGUMENT") => {
  const graph = Graph.fromEdges(randomEdges(1000, 5000), { numNodes: 1000 });
  const expected = { name: "HopkitError", code, message: expect.stringMatching(message) };
  await expect(embedNodes(graph, options)).rejects.toMatchObject(expected);
});
