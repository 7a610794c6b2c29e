import assert from "node:assert/strict";
import type { Block, NeighborSample } from "hopkit";
import { release } from "../builds.js";
import type { GraphCase } from "../case.js";
import { idsOf, numbersOf, sum } from "../inputs/arrays.js";
import { drawNeighborCall, sampleNeighbors } from "./neighbors.js";

export const toBlocks: GraphCase<[NeighborSample & { frontier?: "all" }], Block[]> = {
  name: "toBlocks",
  generate(dice, graph) {
    const [roots, options] = drawNeighborCall(dice, graph);
    if (sampleNeighbors.mayBeRefused?.([graph, roots, options])) return undefined;
    const args = [graph.makeFor(release), roots, { ...options, seed: 1 }];
    return [Reflect.apply(release.exports.sampleNeighbors, undefined, args)];
  },
  verify(blocks, [sample]) {
    const isBare = Array.isArray(sample.nodesPerHop);
    const keysOf = (field: object): string[] =>
      isBare ? [""] : Object.keys(field).filter((key) => partOf(field, key));
    const partOf = (field: object, key: string): never => (isBare ? field : Reflect.get(field, key)) as never;
    const total = (field: object, key: string, count: number): number =>
      sum(numbersOf(partOf(field, key)).slice(0, count));
    for (const [hop, { edges, numSrc, numDst }] of blocks.toReversed().entries()) {
      for (const type of keysOf(sample.nodesPerHop)) {
        const counts = [hop + 1, hop + 2].map((count) => total(sample.nodesPerHop, type, count));
        assert.deepEqual(
          [numDst, numSrc].map((field) => partOf(field as object, type)),
          counts,
        );
      }
      for (const relation of keysOf(sample.edgesPerHop)) {
        const first = sample.frontier === "all" ? total(sample.edgesPerHop, relation, hop) : 0;
        const last = total(sample.edgesPerHop, relation, hop + 1);
        for (const list of ["src", "dst", "ids"]) {
          const expected = idsOf(partOf(sample.edges, relation)[list]).slice(first, last);
          assert.deepEqual(partOf(edges, relation)[list], Int32Array.from(expected));
        }
      }
    }
  },
};
