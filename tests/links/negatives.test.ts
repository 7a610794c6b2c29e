import { Graph, LiveGraph, sampleLinks, sampleNegatives } from "hopkit";
import { describe, expect, test } from "vitest";
import { add, expectFrequencies, range, sum, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";

const pairsOf = ({ src, dst }) => Array.from(src, (source, i) => `${source}>${dst[i]}`);

const edges = { src: [0, 0, 0, 2, 3, 5, 4], dst: [1, 2, 2, 1, 0, 4, 4] };
const w = [1, 2, 3, 0, 0.5, 4, 2];
const options = { numNodes: { a: 7, b: 7 }, nodeAttributes: { a: { w }, b: { w: w.toReversed() } } };

describe.each([
  ["between two types", "b", false],
  ["within one type", "a", false],
  ["of an undirected relation", "a", true],
])("negatives %s", (_, target, undirected) => {
  const graph = Graph.fromRelations({ [`a:x:${target}`]: { ...edges, undirected } }, options);
  const joined = [...pairsOf(edges), ...(undirected ? pairsOf({ src: edges.dst, dst: edges.src }) : [])];
  // The first is an edge, and the second is not.
  const links = { src: [0, 0], dst: [1, 4] };
  const given = [...pairsOf(links), ...(undirected ? pairsOf({ src: links.dst, dst: links.src }) : [])];
  const settings = ["dst", "src", "either"].flatMap((corrupt) =>
    [undefined, "w"].flatMap((weights) => [true, false].map((filter) => ({ corrupt, weights, filter }))),
  );

  test.each(settings)("are exact for %j", ({ corrupt, weights, filter }) => {
    const count = 3000;
    const drawn = pairsOf(sampleNegatives(graph, links, { count, corrupt, weights, filter, seed: 1 }));
    for (const link of links.src.keys()) {
      const sides = corrupt === "either" ? ["src", "dst"] : [corrupt];
      const exact = new Map();
      for (const side of sides) {
        const candidates = range(7).map((node) => {
          const [src, dst] = side === "src" ? [node, links.dst[link]] : [links.src[link], node];
          const pair = `${src}>${dst}`;
          const isRuledOut = filter && ([...joined, ...given].includes(pair) || (target === "a" && src === dst));
          const weight = weights ? options.nodeAttributes[side === "src" ? "a" : target].w[node] : 1;
          return { pair, weight: isRuledOut ? 0 : weight };
        });
        const total = sum(candidates.map(({ weight }) => weight));
        for (const { pair, weight } of candidates) add(exact, pair, weight / total / sides.length);
      }
      expectFrequencies(drawn.slice(link * count, (link + 1) * count), exact);
    }
  });
});

describe.each(["dst", "src"])("nodes linked to nearly all of 100,000, drawing %s", (corrupt) => {
  const size = 100_000;
  const free = [[77_777], [5, 60_000, 99_999]];
  const others = free.map((nodes) => range(size).filter((node) => !nodes.includes(node)));
  const ends = (hubs, nodes) => (corrupt === "dst" ? { src: hubs, dst: nodes } : { src: nodes, dst: hubs });
  const graph = Graph.fromRelations(
    {
      [corrupt === "dst" ? "hub:x:node" : "node:x:hub"]: ends(
        others.flatMap((nodes, hub) => nodes.map(() => hub)),
        others.flat(),
      ),
    },
    { nodeAttributes: { node: { w: range(size).map((node) => node % 4) } } },
  );

  test.each([
    [undefined, uniformOver(free[1])],
    ["w", uniformOver([5, 99_999, 99_999, 99_999])],
  ])("get exactly the rest, with the weights %s", (weights, exact) => {
    const hubs = range(4000).map((i) => i % 2);
    const links = ends(
      hubs,
      hubs.map((_, i) => 10 + i),
    );
    const drawn = [...sampleNegatives(graph, links, { corrupt, weights, seed: 1 })[corrupt]];
    expect(new Set(drawn.filter((_, i) => hubs[i] === 0))).toEqual(new Set(free[0]));
    expectFrequencies(
      drawn.filter((_, i) => hubs[i] === 1),
      exact,
    );
  });

  test("never get any of the links", () => {
    const drawn = sampleNegatives(graph, ends([1, 1], [5, 60_000]), { corrupt, count: 50, seed: 1 })[corrupt];
    expect(new Set(drawn)).toEqual(new Set([99_999]));
    expectError(() => sampleNegatives(graph, ends([1, 0], [5, 77_777]), { corrupt }), "no possible negative for hub 0");
  });
});

test("a link's negatives are independent", () => {
  const graph = Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 5 });
  const { dst } = sampleNegatives(graph, { ids: Array(2000).fill(0) }, { count: 2, seed: 1 });
  expectFrequencies(
    range(2000).map((i) => `${dst[2 * i]}${dst[2 * i + 1]}`),
    uniformOver([2, 3, 4].flatMap((first) => [2, 3, 4].map((second) => `${first}${second}`))),
  );
});

test.each([0, 5000])("a node later than its link is never drawn, among %i more that are late", (numLate) => {
  const t = [1, 3, 5, Number.NaN, 0, 6, ...Array(numLate).fill(9)];
  const graph = Graph.fromRelations(
    { "a:x:b": { src: [0], dst: [4] } },
    { numNodes: { b: t.length }, nodeAttributes: { b: { t } } },
  );
  const { sample, pairs } = sampleLinks(
    graph,
    { src: [0, 0], dst: [4, 4], times: [3, 5] },
    { sampler: "neighbors", options: { fanouts: [], time: { attribute: "t" } }, negatives: { count: 1000 }, seed: 1 },
  );
  const drawn = Array.from(pairs.dst.subarray(2), (row) => sample.nodes.b[row]);
  expectFrequencies(drawn.slice(0, 1000), uniformOver([0, 1, 3]));
  expectFrequencies(drawn.slice(1000), uniformOver([0, 1, 2, 3]));
});

test.each([
  ["neighbors", { fanouts: [] }],
  ["hgt", { numSamples: [] }],
])("with one until, %s draws no node of the future", (sampler, options) => {
  const graph = Graph.fromEdges(
    { src: [0], dst: [1] },
    { numNodes: 6, nodeAttributes: { t: [0, 0, 4, 5, 6, Number.NaN] } },
  );
  const job = {
    sampler,
    options: { ...options, time: { attribute: "t", until: 5 } },
    negatives: { count: 1000 },
    seed: 1,
  };
  const { sample, pairs } = sampleLinks(graph, { ids: [0] }, job);
  expectFrequencies(
    Array.from(pairs.dst.subarray(1), (row) => sample.nodes[row]),
    uniformOver([2, 3, 5]),
  );
});

test.each([
  [false, true, [3, 4]],
  [true, true, [4]],
  [false, false, [0, 1, 3, 4]],
])("the pairs to avoid are never drawn (undirected: %s, filter: %s)", (undirected, filter, allowed) => {
  const graph = Graph.fromEdges({ src: [0], dst: [1] }, { numNodes: 5, undirected });
  const settings = { count: 1000, filter, avoid: { src: [0, 3, 1], dst: [2, 0, 4] }, seed: 1 };
  expectFrequencies([...sampleNegatives(graph, { src: [0], dst: [1] }, settings).dst], uniformOver(allowed));
});

test("a live graph that has lost nearly all of its nodes draws evenly among the rest, as its snapshot does", () => {
  const live = new LiveGraph(Graph.fromRelations({ "a:x:b": { src: [0], dst: [0] } }, { numNodes: { a: 3, b: 5000 } }));
  const left = [28, 29, 124, 125, 1000, 4999];
  live.removeNodes(
    range(5000).filter((node) => node > 0 && !left.includes(node)),
    "b",
  );
  const draw = (graph) => [...sampleNegatives(graph, { ids: [0] }, { count: 2000, seed: 1 }).dst];
  expectFrequencies(draw(live), uniformOver(left));
  expect(draw(live.snapshot())).toEqual(draw(live));
});

test("the order of an undirected link's ends says nothing of its label", () => {
  const ids = range(4000);
  const graph = Graph.fromEdges({ src: ids, dst: ids.map((id) => id + 4000) }, { undirected: true });
  const { src, dst } = graph.endpoints(ids);
  expectFrequencies(
    ids.map((id) => src[id] < dst[id]),
    uniformOver([true, false]),
  );
  for (const seed of [1, 2]) expect(sampleNegatives(graph, { ids }, { seed }).src).toEqual(src);
});

const small = Graph.fromEdges(
  { src: [0, 0, 1], dst: [1, 2, 2] },
  { nodeAttributes: { zero: [0, 0, 0], bad: [1, -1, 1], huge: [1e308, 1e308, 1] } },
);

test("no links and no negatives are ordinary", () => {
  const empty = { src: new Int32Array(), dst: new Int32Array() };
  expect(sampleNegatives(small, { ids: [] })).toEqual(empty);
  expect(sampleNegatives(small, { ids: [0] }, { count: 0 })).toEqual(empty);
});

test.each([
  [{ ids: [2, 0] }, {}, "no possible negative for node 0"],
  [{ ids: [2] }, { weights: "zero" }, "has a weight of 0"],
  [{ ids: [2] }, { weights: "bad" }, 'the weight "bad" of node 1 is -1'],
  [{ ids: [2] }, { weights: "zer" }, 'did you mean "zero"'],
  [{ ids: [2] }, { weights: "huge" }, "sum to more", "TOO_LARGE"],
  [{ ids: [2, 2] }, { count: 2 ** 30 }, "too many", "TOO_LARGE"],
  [{ ids: [2] }, { count: -1 }, "count is -1"],
  [{ ids: [2] }, { corrupt: "both" }, "must be one of"],
  [{ ids: [2] }, { filter: null }, "filter is null"],
  [{ ids: [2] }, { avoid: { src: [0], dst: [3] } }, "avoid.dst[0] is 3"],
  [{ ids: [2] }, { avoid: { src: [1], dst: [0] } }, "is to be avoided"],
  [{ ids: [3] }, {}, "links.ids[0] is 3"],
  [{ src: [0], dst: [1, 2] }, {}, "links.dst has length 2"],
  [{ src: [1], dst: [2], times: [1] }, {}, "would go unused"],
  [{ ids: [2], src: [1] }, {}, "takes no src"],
  [{}, {}, "needs either ids"],
])("bad input is named: %j, %j", (links, settings, message, code = undefined) =>
  expectError(() => sampleNegatives(small, links, settings), message, code),
);
