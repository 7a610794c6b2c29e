// A graph's relations as one graph, by global id.
import assert from "node:assert/strict";
import type { Ids } from "hopkit";
import { times } from "../dice.js";
import { type Edge, type Keyed, listFor, type Model, type Relation } from "./model.js";

export interface Arc {
  from: number;
  to: number;
  id: number;
  length: number;
  relation: Relation;
}

export function lengthOf({ attributes }: Relation, { at }: Edge, lengths: string | undefined): number {
  const length = lengths === undefined ? 1 : Number(attributes.get(lengths)?.[at]);
  assert(length >= 0, "a bad length should have been refused");
  return length;
}

export function arcsOf({ relations }: Model, lengths?: string, isBothWays = false): Arc[] {
  return relations.flatMap((relation) =>
    relation.edges.flatMap((edge) => {
      const [from, to] = [relation.source.start + edge.src, relation.target.start + edge.dst];
      const arc = { from, to, id: edge.id, length: lengthOf(relation, edge, lengths), relation };
      return isBothWays ? [arc, { ...arc, from: to, to: from }] : arc;
    }),
  );
}

/** Each once, and none that is removed. */
export function presentNodes(model: Model, nodes: Keyed<Ids>): number[] {
  return model.types.flatMap((type) =>
    [...new Set(listFor(model, nodes, type))].flatMap((id) => (type.removed.has(id) ? [] : type.start + id)),
  );
}

/** Nodes that the arcs join, either way, get the same number. */
export function componentsOf({ numNodes }: Model, arcs: Pick<Arc, "from" | "to">[]): number[] {
  const parents = times(numNodes, (node) => node);
  const rootOf = (node: number): number => {
    for (; parents[node] !== node; node = parents[node]) parents[node] = parents[parents[node]];
    return node;
  };
  for (const { from, to } of arcs) parents[rootOf(from)] = rootOf(to);
  return times(numNodes, rootOf);
}

/** Bellman and Ford's, with a queue. */
export function distancesFrom({ numNodes }: Model, arcs: Arc[], starts: number[]): number[] {
  const outOf = times(numNodes, (): Arc[] => []);
  for (const arc of arcs) outOf[arc.from].push(arc);
  const distances = times(numNodes, () => Number.POSITIVE_INFINITY);
  for (const node of starts) distances[node] = 0;
  const queue = new Set(starts);
  for (const node of queue) {
    queue.delete(node);
    for (const { to, length } of outOf[node]) {
      if (distances[node] + length >= distances[to]) continue;
      distances[to] = distances[node] + length;
      queue.add(to);
    }
  }
  return distances;
}
