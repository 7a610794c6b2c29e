// Finds the reverses that hopkit did not generate. Whatever takes an edge out of a sample must take theirs out too.
import * as records from "../engine/boundary.js";
import type { Address } from "../engine/records.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { Layout, Relation } from "./layout.js";
import { ownOutEdges } from "./out-edges.js";

export const pairSums: Index<"PairSums"> = {
  key: "pair sums",
  build({ kernels, graph }, keep) {
    const sums = keep(() => kernels(graphKernels).allocatePairSums(graph));
    kernels(graphKernels).sumPairs(graph, sums);
    return sums;
  },
  follow: (live, { graph }, sums, change) => live.followPairSums(graph, sums, change),
};

/** The relation itself, unless it is a generated reverse. */
export const originalOf = ({ relations }: Layout, { index, mirror }: Relation): Relation =>
  relations[Math.min(index, mirror ?? index)];

/**
 * The other relations with the types turned round that are named as this one's reverse, or that have exactly its pairs
 * turned round. `relation` is an original, and so is each of them.
 */
export function findReverses(call: GraphCall, relation: Relation): Relation[] {
  const { layout } = call;
  const sumsOf = ({ index }: Relation): records.PairSums => call.read(records.PairSums, call.find(pairSums), index);
  return layout.relations.filter(
    (other) =>
      other !== relation &&
      other.source === relation.target &&
      other.target === relation.source &&
      originalOf(layout, other) === other &&
      (other.bareName === `rev_${relation.bareName}` ||
        relation.bareName === `rev_${other.bareName}` ||
        (other.count > 0 && other.count === relation.count && sumsOf(other).turned === sumsOf(relation).forward)),
  );
}

/** The numbers of these relations and of their mirrors. */
export const withMirrors = (relations: Relation[]): Set<number> =>
  new Set(relations.flatMap(({ index, mirror }) => [index, mirror ?? index]));

/** The arguments by which kernels find the edges between two nodes in each of these relations. */
export function writeFamily(call: GraphCall, family: Relation[]): [Address<Address<"OutEdges">[]>, number] {
  return [call.writeAddresses(family.map((member) => call.find(ownOutEdges(call.layout, member)))), family.length];
}
