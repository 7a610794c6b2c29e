// Which edges stand for one another, by "Reverses" in docs/graph.md.
import { isDeepStrictEqual } from "node:util";
import type { Edge, Model, Relation } from "./model.js";

export interface Twin {
  relation: Relation;
  edge: Edge;
}

/** The relation itself, unless it is a generated reverse. */
export function originalOf({ relations }: Model, relation: Relation): Relation {
  const index = relations.indexOf(relation);
  return relations[Math.min(index, relation.mirror ?? index)];
}

export const isUndirected = ({ relations }: Model, relation: Relation): boolean =>
  relation.mirror === relations.indexOf(relation);

function hasPairsTurned({ edges }: Relation, other: Relation): boolean {
  if (edges.length === 0 || edges.length !== other.edges.length) return false;
  const turned = other.edges.map(({ src, dst }) => `${dst} ${src}`);
  return isDeepStrictEqual(edges.map(({ src, dst }) => `${src} ${dst}`).sort(), turned.sort());
}

const found = new WeakMap<Relation, Relation[]>();

export function handBuiltReverses(model: Model, relation: Relation): Relation[] {
  const isReverse = (other: Relation): boolean =>
    other !== relation &&
    other.source === relation.target &&
    other.target === relation.source &&
    originalOf(model, other) === other &&
    (other.bareName === `rev_${relation.bareName}` ||
      relation.bareName === `rev_${other.bareName}` ||
      hasPairsTurned(relation, other));
  const reverses = found.get(relation) ?? model.relations.filter(isReverse);
  found.set(relation, reverses);
  return reverses;
}

export const edgesBetween = ({ into }: Relation, src: number, dst: number): Edge[] =>
  into[dst].filter((edge) => edge.src === src);

/** The k-th item is the k-th edge, with its generated reverse or its other direction. */
function withMirrors(model: Model, relation: Relation, edges: Edge[]): Twin[][] {
  if (relation.mirror === null || edges.length === 0) return edges.map((edge) => [{ relation, edge }]);
  const mirror = model.relations[relation.mirror];
  const turned = new Map(edgesBetween(mirror, edges[0].dst, edges[0].src).map((edge) => [edge.id, edge]));
  return edges.map((edge) => [
    { relation, edge },
    { relation: mirror, edge: turned.get(edge.id) as Edge },
  ]);
}

/** The edges from `src` to `dst` of an original relation and those of its reverses, in groups that go together. */
export function twinsBetween(model: Model, relation: Relation, src: number, dst: number): Twin[][] {
  const own = edgesBetween(relation, src, dst);
  const byId = (edges: Edge[]): Edge[] => edges.toSorted((a, b) => a.id - b.id);
  const paired = handBuiltReverses(model, relation).flatMap((reverse) => {
    const turned = edgesBetween(reverse, dst, src);
    const [ownIds, turnedIds] = [own, turned].map((edges) => byId(edges).map(({ id }) => id));
    const hasSameIds = isDeepStrictEqual(ownIds, turnedIds);
    const forward = withMirrors(model, relation, hasSameIds ? byId(own) : own);
    const backward = withMirrors(model, reverse, hasSameIds ? byId(turned) : turned);
    const length = Math.max(forward.length, backward.length);
    return Array.from({ length }, (_, k) => [...(forward[k] ?? []), ...(backward[k] ?? [])]);
  });
  return [...withMirrors(model, relation, own), ...paired];
}
