import fc from "fast-check";
import { Graph, sampleHgt, sampleNeighbors, toBlocks } from "hopkit";
import { describe, expect, test } from "vitest";
import { readFixture } from "../support/data";
import { expectDistribution, range, sorted, sum, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraphWithRoots, checkProperty, endsOf, mapValues } from "../support/graphs";
import { expectValidSubgraph } from "../support/invariants";

const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

/** DGL's SAGEConv with the mean, summed over relations. */
function convolve({ edges, numDst }, layer, hidden) {
  const out = mapValues(numDst, (count) => range(count).map(() => [0, 0, 0]));
  for (const [relation, { src, dst }] of Object.entries(edges)) {
    const [source, target] = endsOf(relation);
    const { own, neighbors } = layer[relation];
    for (const [row, values] of out[target].entries()) {
      const messages = [...src].filter((_, i) => dst[i] === row).map((from) => hidden[source][from]);
      const mean = range(3).map((k) => sum(messages.map((message) => message[k] / messages.length)));
      for (const k of range(3)) values[k] += dot(own[k], hidden[target][row]) + dot(neighbors[k], mean);
    }
  }
  return out;
}

describe.each(readFixture("dgl_blocks"))("at full fanouts, from the roots $roots", (recorded) => {
  const { relations, numNodes, roots, features, layers } = recorded;
  const graph = Graph.fromRelations(relations, { numNodes });
  const sampleWith = (frontier) => sampleNeighbors(graph, roots, { fanouts: layers.map(() => -1), frontier });

  test.each(["all", "new"])("blocks equal DGL's with the frontier %s", (frontier) => {
    const sample = sampleWith(frontier);
    const prefixes = (counts) => mapValues(counts, (count, type) => sorted(sample.nodes[type].subarray(0, count)));
    const blocks = toBlocks(sample).map(({ edges, numSrc, numDst }) => ({
      src: prefixes(numSrc),
      dst: prefixes(numDst),
      edges: mapValues(edges, ({ src, dst, ids }, relation) => {
        const [sources, targets] = endsOf(relation).map((type) => sample.nodes[type]);
        return Array.from(ids, (id, i) => `${sources[src[i]]}>${targets[dst[i]]}#${id}`).sort();
      }),
    }));
    expect(blocks).toEqual(recorded.blocks);
  });

  test("a model gives DGL's logits", () => {
    const sample = sampleWith("all");
    let hidden = mapValues(sample.nodes, (nodes, type) => Array.from(nodes, (node) => features[type][node]));
    let logits = null;
    for (const [index, block] of toBlocks(sample).entries()) {
      logits = convolve(block, layers[index], hidden);
      hidden = mapValues(logits, (rows) => rows.map((row) => row.map(Math.tanh)));
    }
    expect(logits).toEqual(
      mapValues(recorded.logits, (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 10)))),
    );
  });
});

test("each target of a block has its fanout, from among the block's sources", () => {
  const anyOptions = fc.record({
    fanouts: fc.array(fc.nat(3), { maxLength: 3 }),
    frontier: fc.constantFrom("new", "all"),
    disjoint: fc.boolean(),
    seed: fc.nat(),
  });
  checkProperty([anyGraphWithRoots, anyOptions], (built, options) => {
    const sample = sampleNeighbors(built.graph, built.roots, options);
    expectValidSubgraph(built, sample, { induced: false });
    expect(sample.frontier).toBe(options.frontier === "all" ? "all" : undefined);
    const blocks = toBlocks(sample).reverse();
    expect(blocks).toHaveLength(options.fanouts.length);
    for (const [hop, { edges, numSrc, numDst }] of blocks.entries()) {
      expect(numDst).toEqual(blocks[hop - 1]?.numSrc ?? mapValues(built.roots, (ids) => ids.length));
      for (const [relation, { src, dst }] of Object.entries(edges)) {
        const [source, target] = endsOf(relation);
        const rows = range(numDst[target]).flatMap((row) => {
          const expandedAt = sample.frontier ? hop : blocks.findIndex((block) => row < block.numDst[target]);
          const degree = built.model[relation].filter((edge) => edge.dst === sample.nodes[target][row]).length;
          return Array(Math.min(degree, options.fanouts[expandedAt])).fill(row);
        });
        expect([...dst]).toEqual(rows);
        expect(src.every((row) => row < numSrc[source])).toBe(true);
      }
    }
  });
});

const star = Graph.fromEdges({ src: [1, 2, 3], dst: [0, 0, 0] });

test.each(["uniform", "labor"])("a root's picks at two hops are independent under %s", (method) => {
  const picks = (seed) =>
    toBlocks(sampleNeighbors(star, [0], { fanouts: [1, 1], frontier: "all", method, seed }))
      .map(({ edges }) => edges.ids)
      .join();
  expectDistribution(picks, uniformOver(range(9).map((i) => `${i % 3},${Math.floor(i / 3)}`)), 1000);
});

test("what is not a whole neighbour sample is refused", () => {
  const sample = sampleNeighbors(star, [0], { fanouts: [2] });
  expectError(() => toBlocks(sampleHgt(star, [0], { numSamples: [1] })), "must be from sampleNeighbors");
  expectError(() => toBlocks({ ...sample, edgesPerHop: [3] }), "fewer edges");
  expectError(() => toBlocks({ ...sample, edgesPerHop: [] }), "fewer hops");
  expectError(() => toBlocks({ ...sample, nodesPerHop: [1, Symbol()] }), "sample.nodesPerHop[1]");
});
