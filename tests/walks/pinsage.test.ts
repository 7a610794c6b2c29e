import { Graph, samplePinSage, selectPinSageNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { expectedVisits, walkDistribution } from "../reference/walks";
import { dataFolder, readData, readFixture } from "../support/data";
import { add, expectFrequencies, range, sum } from "../support/distribution";
import { expectError } from "../support/errors";
import { build, mapValues } from "../support/graphs";

const weight = [1, 2, 1, 3, 1, 1];
const { graph, model } = build(
  { "user:rates:item": { src: [0, 0, 1, 1, 1, 2], dst: [0, 1, 0, 2, 3, 3], attributes: { weight } } },
  { numNodes: { item: 5 }, addReverse: true },
);
const options = {
  metapath: ["rev_rates", "rates"],
  numTraversals: 3,
  stopProb: 0.4,
  numWalks: 1,
  numNeighbors: 9,
  seed: 1,
};
const rowsOf = ({ src, counts, offsets }, i) =>
  range(offsets[i + 1] - offsets[i]).map((k) => [src[offsets[i] + k], counts[offsets[i] + k]]);
const ranked = (counts) => [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);

test.each([undefined, "weight"])("visit counts have the exact distribution, with weights %s", (weights) => {
  const steps = range(6).map((i) =>
    model[graph.relations[1 - (i % 2)]].map((edge) => ({ ...edge, weight: weights ? weight[edge.id] : 1 })),
  );
  const exact = new Map();
  for (const [walk, chance] of walkDistribution(steps, 0, { stopProb: [0, 0, 0.4, 0, 0.4, 0] })) {
    const ends = walk
      .split("/")[0]
      .split(",")
      .map(Number)
      .filter((node, i) => i > 0 && i % 2 === 0 && node >= 0);
    add(exact, ranked(ends.reduce((counts, node) => add(counts, node, 1), new Map())).join(" "), chance);
  }
  const result = samplePinSage(graph, new Int32Array(30_000), { ...options, weights });
  expectFrequencies(
    range(30_000).map((i) => rowsOf(result, i).join(" ")),
    exact,
  );
});

test("every walk counts, the cut keeps the top, and excludeSelf comes before it", () => {
  const many = { ...options, numWalks: 1000, stopProb: 0 };
  const all = rowsOf(samplePinSage(graph, [0], many), 0);
  expect(sum(all.map(([, count]) => count))).toBe(3000);
  expect(rowsOf(samplePinSage(graph, [0], { ...many, numNeighbors: 2 }), 0)).toEqual(all.slice(0, 2));
  expect(rowsOf(samplePinSage(graph, [0], { ...many, numNeighbors: 3, excludeSelf: true }), 0)).toEqual(
    all.filter(([node]) => node !== 0),
  );
});

test("an isolated root has no rows", () => {
  const { dst, offsets } = samplePinSage(graph, [4, 2, 4], { ...options, numNeighbors: 1 });
  expect([[...dst], [...offsets]]).toEqual([[2], [0, 0, 1, 1]]);
});

test("selection equals DGL's, ties included, and leaves its inputs unsorted", () => {
  for (const { visits, options, expected } of readFixture("dgl").selection) {
    const given = mapValues(visits, (ids) => Int32Array.from(ids));
    const { offsets, ...rows } = selectPinSageNeighbors(given, options);
    expect(mapValues(rows, (ids) => [...ids])).toEqual(expected);
    expect([offsets.length, offsets[2] - offsets[1], offsets[6]]).toEqual([7, 0, expected.src.length]);
    expect(mapValues(given, (ids) => [...ids])).toEqual(visits);
  }
});

test.skipIf(!dataFolder)("on MovieLens, the top films are those with the highest exact visit probabilities", () => {
  const rows = String(readData("movielens/ratings.csv"))
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const [users, films] = [0, 1].map((column) => rows.map((row) => row[column]));
  const ratings = Graph.fromRelations({ "user:rates:item": { src: users, dst: films } }, { addReverse: true });
  const numWalks = 1_000_000;
  // Toy Story, Star Wars and The Matrix.
  for (const film of ["1", "260", "2571"]) {
    const exact = expectedVisits(
      [
        { src: films, dst: users },
        { src: users, dst: films },
      ],
      film,
      options,
    );
    const { src, counts } = samplePinSage(ratings, ratings.idsOf([film], "item"), {
      ...options,
      numWalks,
      numNeighbors: 5,
    });
    const best = ranked(exact);
    expect(ratings.labelsOf(src, "item")[0]).toBe(best[0][0]);
    for (const [rank, label] of ratings.labelsOf(src, "item").entries()) {
      const noise = 5 * Math.sqrt(counts[rank]);
      expect(Math.abs(counts[rank] - numWalks * exact.get(label))).toBeLessThan(noise);
      expect(numWalks * (best[rank][1] - exact.get(label))).toBeLessThan(noise);
    }
  }
});

test.each([
  [{ metapath: ["rev_rates"] }, "starts at item and ends at user"],
  [{ stopProb: -0.1 }, "stopProb is -0.1"],
  [{ numWalks: -1 }, "numWalks is -1"],
  [{ numNeighbors: -1 }, "numNeighbors is -1"],
  [{ numTraversals: undefined }, "numTraversals is missing"],
])("bad options are named: %j", (change, message) =>
  expectError(() => samplePinSage(graph, [0], { ...options, ...change }), message),
);

test("bad selections are named", () => {
  const visits = { src: [1, 2, 3], dst: [0, 0, 0] };
  expectError(() => selectPinSageNeighbors(visits, { blockSize: 0, numNeighbors: 1 }), "blockSize is 0");
  expectError(() => selectPinSageNeighbors(visits, { blockSize: 2, numNeighbors: 1 }), "does not divide");
  expectError(
    () => selectPinSageNeighbors({ ...visits, src: [1, -2, 3] }, { blockSize: 1, numNeighbors: 1 }),
    "src[1] is -2",
  );
});

test("an output too large for memory is refused", () => {
  const wide = Graph.fromEdges({ src: [], dst: [] }, { numNodes: 1e5 });
  const tooMany = { numTraversals: 1, stopProb: 0, numWalks: 1e5, numNeighbors: 1e5 };
  expectError(() => samplePinSage(wide, new Int32Array(1e5), tooMany), "100000 neighbours for each", "TOO_LARGE");
});
