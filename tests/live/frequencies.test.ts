// Each sampler is called before the changes too, so that its indexes have to follow them.
import { Graph, LiveGraph, randomWalk, sampleHgt, sampleNegatives, sampleNeighbors, samplePinSage } from "hopkit";
import { describe, expect, test } from "vitest";
import { hgtDistribution, hgtOutcome } from "../reference/hgt";
import { pickDistribution } from "../reference/neighbors";
import { walkDistribution, walkOutcomes } from "../reference/walks";
import { expectDistribution, expectFrequencies, range, sorted, uniformOver } from "../support/distribution";

/** Source, target, weight and time, by id. Node 6 is new, and the times are out of order. */
const EDGES = [
  "1015",
  "2031",
  "3092",
  "0123",
  "5044",
  "1217",
  "0519",
  "2028",
  "6053",
  "1031",
  "4002",
  "0646",
  "6135",
  "2014",
  "0213",
  "3466",
].map((digits, id) => {
  const [src, dst, w, t] = Array.from(digits, Number);
  return { src, dst, w, t, id };
});
const columns = (edges) => {
  const [src, dst, w, t] = ["src", "dst", "w", "t"].map((name) => edges.map((edge) => edge[name]));
  return { src, dst, attributes: { w, t } };
};
const kept = EDGES.filter(({ id, src, dst }) => id !== 2 && id !== 13 && src !== 5 && dst !== 5);

describe.each([false, true])("after changes (undirected: %s)", (undirected) => {
  const stored = kept.flatMap((edge) => (undirected ? [edge, { ...edge, src: edge.dst, dst: edge.src }] : [edge]));

  function changed(call) {
    const live = new LiveGraph(Graph.fromEdges(columns(EDGES.slice(0, 7)), { undirected }));
    call(live, 0);
    live.addNodes(1);
    live.addEdges(columns(EDGES.slice(7, 11)));
    live.removeNodes([5]);
    call(live, 0);
    live.addEdges(columns(EDGES.slice(11)));
    live.removeEdges([13, 2]);
    return (seed) => call(live, seed);
  }

  const time = { attribute: "t", until: 6 };
  test.each([
    { weights: "w" },
    { time },
    { time, weights: "w", replace: true },
    { method: "labor" },
    { method: "labor", weights: "w" },
  ])("neighbours are exact for %j", (options) => {
    const weights = EDGES.map(({ id, w, t }) => {
      const isOpen = stored.some((edge) => edge.id === id && edge.dst === 0) && !(options.time && t > 6);
      return isOpen ? (options.weights ? w : 1) : 0;
    });
    const draw = changed((live, seed) =>
      sorted(sampleNeighbors(live, [0], { fanouts: [2], ...options, seed }).edges.ids).join(),
    );
    expectDistribution(draw, pickDistribution(weights, 2, options.replace), 3000);
  });

  test("HGT is exact", () => {
    const draw = changed((live, seed) => {
      const { nodes, nodesPerHop } = sampleHgt(live, [0], { numSamples: [2, 1], seed });
      return hgtOutcome({ nodes: { n: nodes }, nodesPerHop: { n: nodesPerHop } });
    });
    expectDistribution(draw, hgtDistribution({ "n:to:n": stored }, { n: [0] }, { numSamples: { n: [2, 1] } }), 4000);
  });

  test.each([{}, { weights: "w" }, { p: 4, q: 0.5 }, { weights: "w", p: 0.5, q: 3 }])(
    "walks are exact for %j",
    (options) => {
      const walks = changed((live, seed) =>
        randomWalk(live, Array(10_000).fill(0), { length: 3, returnEdgeIds: true, ...options, seed }),
      );
      const edges = stored.map((edge) => ({ ...edge, weight: options.weights ? edge.w : 1 }));
      expectFrequencies(walkOutcomes(walks(1)), walkDistribution([edges, edges, edges], 0, options));
    },
  );

  test("PinSAGE visits each out-neighbour as often as it has edges", () => {
    const options = { numTraversals: 1, stopProb: 0, numWalks: 5000, numNeighbors: 9 };
    const { src, counts } = changed((live, seed) => samplePinSage(live, [0], { ...options, seed }))(1);
    const visits = [...src].flatMap((node, row) => Array(counts[row]).fill(node));
    expect(visits).toHaveLength(5000);
    expectFrequencies(visits, uniformOver(stored.filter((edge) => edge.src === 0).map(({ dst }) => dst)));
  });

  test.each([true, false])("negatives are uniform over the nodes that are left (filter: %s)", (filter) => {
    const { dst } = changed((live, seed) =>
      sampleNegatives(live, { src: [1], dst: [0] }, { count: 5000, filter, seed }),
    )(1);
    const isFiltered = (node) => node === 1 || stored.some((edge) => edge.src === 1 && edge.dst === node);
    expectFrequencies([...dst], uniformOver(range(7).filter((node) => node !== 5 && !(filter && isFiltered(node)))));
  });
});
