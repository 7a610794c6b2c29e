import fc from "fast-check";
import { Graph, LiveGraph, sampleHgt, sampleLinks, sampleNeighbors } from "hopkit";
import { describe, expect, test } from "vitest";
import { expectFrequencies, range, sorted, uniformOver } from "../support/distribution";
import { edgeKeys, mapValues, randomEdges, seededRandom } from "../support/graphs";
import { pagedFolder } from "./support";

const { page } = pagedFolder();
const FEW_PAGES = { memory: 4 * 4096 };

/** Some relations fill many pages and have hubs. `back` is a hand-built reverse of the first. */
const anyGraph = fc
  .record({
    sizes: fc.array(fc.constantFrom(1, 7, 60, 900), { minLength: 1, maxLength: 3 }),
    lists: fc.array(
      fc.record({
        ends: fc.tuple(fc.nat(), fc.nat()),
        count: fc.constantFrom(0, 5, 200, 3000),
        undirected: fc.boolean(),
        attributes: fc.subarray(["w", "t"]),
      }),
      { minLength: 1, maxLength: 3 },
    ),
    addReverse: fc.boolean(),
    hasReverse: fc.boolean(),
    Times: fc.constantFrom(Float32Array, Float64Array),
    seed: fc.nat(1000),
  })
  .map(({ sizes, lists, addReverse, hasReverse, Times, seed }) => {
    const random = seededRandom(seed);
    const times = (length) =>
      Times.from(range(length), () => (random() < 0.1 ? Number.NaN : Math.floor(9 * random()) / 10));
    const relations = lists.map(({ ends, count, undirected, attributes }, index) => {
      const [source, target] = ends.map((end) => end % sizes.length);
      const nodes = (type) => new Int32Array(count).map(() => random() ** 3 * sizes[type]);
      const values = { w: new Float32Array(count).map(() => Math.floor(4 * random())), t: times(count) };
      const names = index === 0 ? ["w", ...attributes] : attributes;
      const edges = { src: nodes(source), dst: nodes(target), undirected: undirected && source === target };
      return [
        `t${source}:r${index}:t${target}`,
        { ...edges, attributes: Object.fromEntries(names.map((name) => [name, values[name]])) },
      ];
    });
    const [name, first] = relations[0];
    if (hasReverse)
      relations.push([
        name.split(":").reverse().with(1, "back").join(":"),
        { ...first, src: first.dst, dst: first.src },
      ]);
    const numNodes = Object.fromEntries(sizes.map((size, type) => [`t${type}`, size]));
    const nodeAttributes = mapValues(numNodes, (size, type) => (type === "t1" ? {} : { t: times(size) }));
    const graph = Graph.fromRelations(Object.fromEntries(relations), { numNodes, nodeAttributes, addReverse });
    const some = (count, limit) => range(limit > 0 ? count : 0).map(() => Math.floor(random() ** 2 * limit));
    return {
      graph,
      roots: mapValues(numNodes, (size) => some(4, size)),
      exclude: Object.fromEntries(relations.slice(0, 2).map(([relation, { src }]) => [relation, some(40, src.length)])),
      links: { relation: name, src: [...first.src.subarray(0, 3), 0], dst: [...first.dst.subarray(0, 3), 0] },
    };
  });

const anyNeighborOptions = fc.record({
  fanouts: fc.array(fc.constantFrom(0, 1, 3, 20, -1), { maxLength: 3 }),
  pick: fc.constantFrom(
    {},
    {},
    { replace: true },
    { weights: "w" },
    { weights: "w", replace: true },
    { method: "labor" },
    { method: "labor", weights: "w" },
    { method: "last" },
  ),
  time: fc.constantFrom(
    undefined,
    undefined,
    { until: 0.5 },
    { until: 0.7, strict: true, window: 0.35 },
    { until: 0.3, shared: true },
  ),
  disjoint: fc.boolean(),
  frontier: fc.constantFrom("new", "all"),
  excludes: fc.boolean(),
  seed: fc.nat(),
});

function toOptions({ pick, time, disjoint, excludes, ...rest }, { exclude }) {
  const limit = time ?? (pick.method === "last" ? { until: 0.6 } : undefined);
  return {
    ...rest,
    ...pick,
    time: limit && { attribute: "t", ...limit },
    disjoint: disjoint && !limit,
    exclude: excludes ? exclude : undefined,
  };
}

/** `holds` gets the case and its paged graph, which was imported and is read in a few pages of memory. */
const checkPaged = (arbitrary, holds, numRuns) =>
  fc.assert(
    fc.asyncProperty(
      anyGraph,
      fc.array(arbitrary, { minLength: 6, maxLength: 6 }),
      fc.constantFrom(2 ** 13, 2 ** 24),
      async (built, settings, memory) => {
        const paged = await page(built.graph, FEW_PAGES, { memory });
        await Promise.all(settings.map((setting) => holds(built, paged, setting)));
        await paged.close();
      },
    ),
    { seed: 1, numRuns, endOnFailure: true },
  );

const bytesOf = (value) =>
  JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? `${part.constructor.name} ${part}` : part));

test("neighbours are the same bytes as in memory, with calls overlapping", () =>
  checkPaged(
    anyNeighborOptions,
    async (built, paged, setting) => {
      const options = toOptions(setting, built);
      expect(bytesOf(await paged.sampleNeighbors(built.roots, options))).toBe(
        bytesOf(sampleNeighbors(built.graph, built.roots, options)),
      );
    },
    60,
  ));

// HGT draws as it does in memory, so its distribution is the one that tests/subgraphs checks.
const inOrder = ({ edges, ...rest }) => bytesOf({ ...rest, edges: mapValues(edges, (list) => edgeKeys(list).sort()) });

test("HGT gives the nodes and edges that it gives in memory", () =>
  checkPaged(
    fc.record({
      numSamples: fc.array(fc.constantFrom(0, 2, 30), { maxLength: 3 }),
      maxNeighbors: fc.constantFrom(2, 50, Number.POSITIVE_INFINITY),
      replace: fc.boolean(),
      time: fc.constantFrom(undefined, { attribute: "t" }, { attribute: "t", until: 0.5 }),
      excludes: fc.boolean(),
      seed: fc.nat(),
    }),
    async ({ graph, roots, exclude }, paged, { excludes, ...rest }) => {
      const options = { ...rest, exclude: excludes ? exclude : undefined };
      expect(inOrder(await paged.sampleHgt(roots, options))).toBe(inOrder(sampleHgt(graph, roots, options)));
    },
    30,
  ));

test("links are hidden as they are in memory", () =>
  checkPaged(
    fc.tuple(
      anyNeighborOptions,
      fc.constantFrom("neighbors", "own times", "own times", "hgt"),
      fc.constantFrom(true, true, false),
    ),
    async (built, paged, [setting, mode, hide]) => {
      const { seed, ...options } = toOptions(
        { ...setting, time: mode === "neighbors" ? setting.time : undefined },
        built,
      );
      const links = {
        ...built.links,
        times: mode === "own times" ? built.links.src.map((_, i) => (2 * i + 1) / 10) : undefined,
      };
      if (mode === "own times") options.time = { attribute: "t" };
      // A hidden edge shifts LABOR's keys for its parallels in memory, and not in a window. Both are uniform.
      if (options.method === "labor") options.fanouts = options.fanouts.map((fanout) => fanout && -1);
      const job =
        mode === "hgt"
          ? { sampler: mode, options: { numSamples: [9, 9], exclude: options.exclude } }
          : { sampler: "neighbors", options };
      const [actual, expected] = [
        await paged.sampleLinks(links, { ...job, hide, seed }),
        sampleLinks(built.graph, links, { ...job, hide, seed }),
      ];
      expect([actual.pairs, inOrder(actual.sample)]).toEqual([expected.pairs, inOrder(expected.sample)]);
    },
    40,
  ));

describe("negatives", () => {
  const drawnFor = async (paged, links, negatives, options = {}) => {
    const job = {
      sampler: "neighbors",
      options: { fanouts: [], ...options },
      negatives: { count: 1500, ...negatives },
      seed: 1,
    };
    const { sample, pairs } = await paged.sampleLinks(links, job);
    const first = links.src.length;
    return range(1500).map((i) => `${sample.nodes[pairs.src[first + i]]}>${sample.nodes[pairs.dst[first + i]]}`);
  };
  const edges = { src: [0, 0, 0, 3, 5], dst: [1, 2, 4, 0, 1], attributes: { t: [5, 4, 5, 5, 1] } };
  const nodes = { numNodes: 8, nodeAttributes: { t: [0, 0, 0, 0, 0, 0, 0, 9] } };
  const link = { src: [0], dst: [1] };
  const from0 = (...targets) => targets.map((node) => `0>${node}`);

  test.each([
    [false, link, {}, {}, from0(3, 5, 6, 7)],
    [true, link, {}, {}, from0(5, 6, 7)],
    [false, link, { filter: false }, {}, from0(...range(8))],
    [false, link, { corrupt: "src" }, {}, ["2>1", "3>1", "4>1", "6>1", "7>1"]],
    [
      false,
      link,
      { corrupt: "either", avoid: { src: [7], dst: [1] } },
      {},
      [...from0(3, 5, 6, 7), "2>1", "3>1", "4>1", "6>1"],
    ],
    [false, { src: [0, 0], dst: [1, 6] }, {}, {}, from0(3, 5, 7)],
    [false, link, {}, { time: { attribute: "t", until: 5 } }, from0(3, 5, 6)],
    [false, { ...link, times: [5] }, {}, { time: { attribute: "t" } }, from0(2, 3, 5, 6)],
    [true, { ...link, times: [5] }, {}, { time: { attribute: "t" } }, from0(2, 5, 6)],
  ])("are exact (undirected: %s) for %j with %j and %j", async (undirected, links, negatives, options, allowed) => {
    const paged = await page(Graph.fromEdges(edges, { ...nodes, undirected }));
    expectFrequencies(await drawnFor(paged, links, negatives, options), uniformOver(allowed));
  });

  test("are drawn when there are several times more than a round can judge", async () => {
    const paged = await page(Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 20_000 }));
    const job = { sampler: "neighbors", options: { fanouts: [] }, negatives: { count: 200_000 }, seed: 1 };
    const { sample, pairs } = await paged.sampleLinks(link, job);
    expect(pairs.dst.subarray(1).filter((row) => sample.nodes[row] > 1).length).toBe(200_000);
  });

  test("are found for a node that is linked to nearly all, are never removed nodes, and may be impossible", async () => {
    const dst = range(5000).filter((node) => node % 1000 !== 7);
    const live = new LiveGraph(Graph.fromEdges({ src: dst.map(() => 0), dst }));
    live.removeNodes([2007]);
    const paged = await page(live);
    expectFrequencies(await drawnFor(paged, link, {}), uniformOver(from0(7, 1007, 3007, 4007)));
    const avoid = { src: [0, 0, 0, 0], dst: [7, 1007, 3007, 4007] };
    await expect(drawnFor(paged, link, { avoid })).rejects.toThrow("no possible negative for node 0");
  });
});

test("a uniform pick on a hub reads only the pages that it lands on, and reads nothing twice", async () => {
  const src = Int32Array.from(range(1_000_000));
  const graph = Graph.fromEdges({ src, dst: new Int32Array(src.length) });
  const paged = await page(graph, {}, { memory: 2 ** 20 });
  expect(paged.stats).toEqual({ reads: 1, bytesRead: 4096 });
  const options = { fanouts: [20], seed: 1 };
  expect(await paged.sampleNeighbors([0], options)).toEqual(sampleNeighbors(graph, [0], options));
  const { stats } = paged;
  expect(stats.bytesRead).toBeLessThan(40 * 4096);
  await paged.sampleNeighbors([0], options);
  expect(paged.stats).toEqual(stats);
});

test("labels and node attributes are read in both directions", async () => {
  const labels = range(3000).map((i) => (i === 5 ? "é".repeat(5000) : `node ${i}`));
  const size = Float32Array.from(range(3000));
  const live = new LiveGraph(Graph.fromEdges(randomEdges(3000, 100), { labels, nodeAttributes: { size } }));
  live.removeNodes([9]);
  const paged = await page(live, FEW_PAGES);
  const ids = range(3000)
    .filter((id) => id !== 9)
    .reverse();
  expect(await paged.labelsOf([...ids, 9])).toEqual([...ids.map((id) => labels[id]), ""]);
  expect([...(await paged.idsOf(ids.map((id) => labels[id])))]).toEqual(ids);
  expect(await paged.nodeAttribute("size", [2999, 0, 1500])).toEqual(Float32Array.of(2999, 0, 1500));
  for (const label of ["node 9", "", "node"])
    await expect(paged.idsOf([label])).rejects.toThrow("no node with that label");

  const bare = await page(Graph.fromEdges({ src: [0], dst: [11] }));
  expect([sorted(await bare.idsOf(["11", "0"])), await bare.labelsOf([3])]).toEqual([[0, 11], ["3"]]);
  for (const label of ["12", "01", "", "1.0"])
    await expect(bare.idsOf([label])).rejects.toThrow("no node with that label");
});

test("bad calls reject, and so does any after close", async () => {
  const paged = await page(Graph.fromEdges({ src: [0], dst: [1] }, { nodeAttributes: { w: [1, 1] } }));
  const job = { sampler: "neighbors", options: { fanouts: [1] } };
  await expect(paged.sampleNeighbors([2], job.options)).rejects.toThrow("roots[0] is 2");
  await expect(paged.sampleLinks({ ids: [0] }, job)).rejects.toThrow("give src and dst");
  await expect(paged.sampleLinks({ src: [0], dst: [1] }, { ...job, negatives: { weights: "w" } })).rejects.toThrow(
    "negatives.weights",
  );
  await paged.close();
  await expect(paged.sampleNeighbors([0], job.options)).rejects.toThrow("is closed");
});
