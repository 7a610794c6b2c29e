import { Graph, randomWalk, sampleNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { range } from "../support/distribution";

test("indexes that together pass 4 GiB make room for each other, and for scratch", () => {
  // Each relation's out-edges take 4 bytes a source node, so 200 MB.
  const names = range(24).map((i) => `r${i}`);
  const graph = Graph.fromRelations(
    Object.fromEntries(names.map((name, i) => [`many:${name}:few`, { src: [7], dst: [i] }])),
    { numNodes: { many: 50_000_000, few: 24 } },
  );
  const ends = (metapaths) => metapaths.map((name) => randomWalk(graph, [7], { metapath: [name] }).traces[1]);
  expect(ends(names)).toEqual(range(24));
  const sample = sampleNeighbors(graph, { few: [0] }, { fanouts: [20_000_000], replace: true });
  expect(sample.edges["many:r0:few"].ids).toHaveLength(20_000_000);
  expect(ends(["r0", "r23"])).toEqual([0, 23]);
});
