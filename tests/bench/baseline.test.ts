// The baseline is a fair rival only if it does the whole job.
import * as hopkit from "hopkit";
import { expect, test } from "vitest";
import { farthestPointSample } from "../../bench/peers/baseline/farthest.js";
import { indexInEdges, indexOutEdges } from "../../bench/peers/baseline/graph.js";
import { sampleHgt } from "../../bench/peers/baseline/hgt.js";
import { matchNeighbors } from "../../bench/peers/baseline/matching.js";
import { sampleNeighbors } from "../../bench/peers/baseline/neighbors.js";
import { samplePinSage } from "../../bench/peers/baseline/pinsage.js";
import { relabelOneHop } from "../../bench/peers/baseline/relabel.js";
import { smallestByKey } from "../../bench/peers/baseline/select.js";
import { permutation } from "../../bench/peers/baseline/shuffle.js";
import { node2vecStep, randomWalk, type Step, uniformStep, weightedStep } from "../../bench/peers/baseline/walks.js";
import type { GraphData } from "../../bench/peers/inputs/files.js";
import { academicGraph, randomClouds, ratingsGraph, socialGraph } from "../../bench/peers/inputs/synthetic.js";
import { buildGraph } from "../../bench/peers/node/hopkit-arguments.js";
import { seededRandom } from "../../src/bench/random.js";

const academic = academicGraph(0.0005, seededRandom(1));
const social = socialGraph(0.0005, seededRandom(2));
const [socialEdges] = social.relations;
const unweighted: GraphData = { ...social, relations: [{ ...socialEdges, weight: undefined }] };
const socialRoots = social.roots.node.subarray(0, 20);
const pairs = new Set(Array.from(socialEdges.src, (src, edge) => `${src} ${socialEdges.dst[edge]}`));
const ascending = (values: Iterable<number>): number[] => [...values].sort((a, b) => a - b);

test("the social input is simple and symmetric", () => {
  const { src, dst } = socialEdges;
  expect(pairs.size).toBe(src.length);
  expect(src.every((node, edge) => node !== dst[edge] && pairs.has(`${dst[edge]} ${node}`))).toBe(true);
});

test("HGT draws its counts and returns every edge among them", () => {
  const task = { sampler: "hgt" as const, roots: { type: "paper", perCall: 8 }, numSamples: [5, 5] };
  const { nodes, edges } = sampleHgt(indexInEdges(academic), academic.roots.paper.subarray(0, 8), task);
  expect([nodes.paper.ids.length, nodes.author.ids.length]).toEqual([18, 10]);
  const ids = Object.fromEntries(Object.entries(nodes).map(([type, list]) => [type, list.ids]));
  const induced = hopkit.inducedSubgraph(buildGraph(academic) as hopkit.Graph<hopkit.Heterogeneous>, ids);
  for (const [relation, expected] of Object.entries(induced.edges))
    expect(ascending(edges[relation.split(":")[1]].ids)).toEqual(ascending(expected.ids));
});

test.each([
  ["uniform", unweighted, false],
  ["weighted", social, false],
  ["LABOR", unweighted, true],
])("%s neighbours are distinct real edges, a fanout of them for each expanded node", (_, graph, labor) => {
  const task = { sampler: "neighbors" as const, roots: { type: "node", perCall: 20 }, fanouts: [4, 4], labor };
  const sample = sampleNeighbors(indexInEdges(graph), socialRoots, task);
  const [nodes, { src, dst, ids }] = [sample.nodes.node.ids, sample.edges.edge];
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids.map((id) => socialEdges.src[id])).toEqual(src.map((position) => nodes[position]));
  expect(ids.map((id) => socialEdges.dst[id])).toEqual(dst.map((position) => nodes[position]));
  const degrees = buildGraph(graph).inDegrees();
  const expanded = new Set([...socialRoots, ...src.filter((_, i) => dst[i] < 20).map((position) => nodes[position])]);
  expect(ids.length).toBe([...expanded].reduce((sum, node) => sum + Math.min(4, degrees[node]), 0));
});

test("selection keeps the smallest keys", () => {
  const keys = [0, 5, 3, 9, 1, 7, 2];
  expect(smallestByKey(1, 7, 3, (item) => keys[item])).toEqual([4, 6, 2]);
});

test("relabelling and farthest points equal hopkit's", () => {
  expect(relabelOneHop(indexInEdges(social)[0], socialRoots)).toEqual(
    hopkit.relabelOneHop(buildGraph(social), socialRoots),
  );
  const { points, ...shape } = randomClouds(3, 100, 5, seededRandom(3));
  expect(farthestPointSample({ points, ...shape }, 20)).toEqual(
    hopkit.farthestPointSample(points, { count: 20, ...shape }).indices,
  );
});

test("walks go along edges to their full length", () => {
  const traces = randomWalk(indexOutEdges(social, ["edge"]).map(uniformStep), socialRoots, 9);
  expect(traces.filter((_, at) => at % 10 === 0)).toEqual(socialRoots);
  expect(traces.every((node, at) => at % 10 === 0 || pairs.has(`${traces[at - 1]} ${node}`))).toBe(true);
});

test("steps follow their weights and node2vec's biases", () => {
  // Node 0 leads to 1, 2 and 3. Node 1 leads to 0 and 2.
  const adjacency = {
    offsets: Int32Array.of(0, 3, 5, 5, 5),
    neighbors: Int32Array.of(3, 1, 2, 2, 0),
    edgeIds: Int32Array.of(0, 1, 2, 3, 4),
  };
  const shares = (step: Step): number[] => {
    const taken = Array.from({ length: 20_000 }, () => step(0, 1));
    return [1, 2, 3].map((node) => taken.filter((next) => next === node).length / taken.length);
  };
  const expected = [4 / 7, 2 / 7, 1 / 7].map((share) => expect.closeTo(share, 1));
  expect(shares(weightedStep(adjacency, Float32Array.of(1, 4, 2, 1, 1)))).toEqual(expected);
  expect(shares(node2vecStep(adjacency, 0.5, 2))).toEqual(expected);
  expect([...randomWalk([uniformStep(adjacency)], Int32Array.of(2), 2)]).toEqual([2, -1, -1]);
});

test("PinSAGE counts every traversal's end, and lists the most visited first", () => {
  const ratings = ratingsGraph(0.001, seededRandom(4));
  const metapath = ["rev_rates", "rates"];
  const steps = indexOutEdges(ratings, metapath).map(uniformStep);
  const roots = { type: "item", perCall: 1 };
  const task = { sampler: "pinsage" as const, roots, metapath, numTraversals: 3, numWalks: 50, numNeighbors: 99 };
  for (const [stopProb, visits] of [
    [0, 150],
    [1, 50],
  ]) {
    const { src, counts } = samplePinSage(steps, ratings.relations[0].dst.subarray(0, 1), { ...task, stopProb });
    expect(counts.reduce((sum, count) => sum + count)).toBe(visits);
    expect(counts).toEqual(ascending(counts).reverse());
    expect(Math.max(...src)).toBeLessThan(ratings.numNodes.item);
  }
});

test.each([
  ["random", unweighted],
  ["heaviest", social],
])("the %s matching pairs neighbours, and is maximal", (_, graph) => {
  const labels = matchNeighbors(indexInEdges(graph)[0]);
  const sizes = new Int32Array(labels.length);
  for (const label of labels) sizes[label]++;
  const isAlone = (node: number): boolean => sizes[labels[node]] === 1;
  expect(Math.max(...sizes)).toBe(2);
  expect(labels.every((label, node) => label === node || pairs.has(`${node} ${label}`))).toBe(true);
  expect(socialEdges.src.some((node, edge) => isAlone(node) && isAlone(socialEdges.dst[edge]))).toBe(false);
});

test("a permutation holds each number once, out of order", () => {
  const [values, inOrder] = [[...permutation(100)], [...Array(100).keys()]];
  expect(ascending(values)).toEqual(inOrder);
  expect(values).not.toEqual(inOrder);
});
