// Which edges a sample may have: exclusion and time.
import type { Ids } from "hopkit";
import { type Edge, type Keyed, listFor, type Model, type NodeType, type Relation } from "./model.js";

export type TimeNames = string | readonly string[];

export const secondsOf = <Other>(until: Date | Other): number | Other =>
  until instanceof Date ? until.getTime() / 1000 : until;

/** The first of these attributes that is not NaN, of a node or of the edge at a position. */
export function ownTime({ attributes }: NodeType | Relation, names: TimeNames | undefined, index: number): number {
  const values = [names ?? []].flat().map((name) => attributes.get(name)?.[index] ?? Number.NaN);
  return values.find((value) => !Number.isNaN(value)) ?? Number.NaN;
}

/** The edge's own time, or else `inherited`, which by default is its source's. */
export function edgeTime(
  relation: Relation,
  names: TimeNames | undefined,
  { at, src }: Edge,
  inherited = ownTime(relation.source, names, src),
): number {
  const own = ownTime(relation, names, at);
  return Number.isNaN(own) ? inherited : own;
}

export function keepInEdges(model: Model, isKeptIn: (relation: Relation) => (edge: Edge) => boolean): Model {
  const relations = model.relations.map((relation) => {
    const isKept = isKeptIn(relation);
    return { ...relation, into: relation.into.map((edges) => edges.filter(isKept)) };
  });
  return { ...model, relations };
}

export function withoutExcluded(model: Model, exclude: Keyed<Ids> | undefined): Model {
  if (exclude === undefined) return model;
  return keepInEdges(model, (relation) => {
    const mirror = relation.mirror === null ? relation : model.relations[relation.mirror];
    const gone = new Set([relation, mirror].flatMap((named) => listFor(model, exclude, named)));
    return ({ id }) => !gone.has(id);
  });
}
