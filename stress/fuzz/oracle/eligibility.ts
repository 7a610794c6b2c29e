// Which edges a sample may have: those that are not excluded, and do not give a link away.
import type { Ids } from "hopkit";
import { type Edge, type Keyed, listFor, type Model, type Relation } from "./model.js";
import { handBuiltReverses, originalOf, type Twin, twinsBetween } from "./reverses.js";
import { compare, isTimed, type Moment, ownTime, type TimeNames } from "./time.js";

export interface Link {
  src: number;
  dst: number;
  /** NaN unless links have their own times. */
  time: Moment;
}

export function keepInEdges(model: Model, isKept: (edge: Edge, relation: Relation) => boolean): Model {
  const relations = model.relations.map((relation) => ({
    ...relation,
    into: relation.into.map((edges) => edges.filter((edge) => isKept(edge, relation))),
  }));
  return { ...model, relations };
}

/** The positions of the edges with these ids, and of their twins. */
export function excludedPositions(model: Model, exclude: Keyed<Ids>): Set<number> {
  const positions = new Set<number>();
  for (const relation of model.relations) {
    const mirror = relation.mirror === null ? relation : model.relations[relation.mirror];
    const ids = new Set([relation, mirror].flatMap((named) => listFor(model, exclude, named)));
    const named = relation.edges.filter(({ id }) => ids.has(id));
    for (const { at } of named) positions.add(at);
    if (originalOf(model, relation) !== relation || handBuiltReverses(model, relation).length === 0) continue;
    for (const { src, dst } of new Map(named.map((edge) => [`${edge.src} ${edge.dst}`, edge])).values()) {
      for (const twins of twinsBetween(model, relation, src, dst))
        if (twins[0].relation === relation && ids.has(twins[0].edge.id))
          for (const { edge } of twins) positions.add(edge.at);
    }
  }
  return positions;
}

export function withoutExcluded(model: Model, exclude: Keyed<Ids> | undefined, hidden = new Set<number>()): Model {
  if (exclude === undefined && hidden.size === 0) return model;
  const excluded = exclude === undefined ? hidden : excludedPositions(model, exclude);
  return keepInEdges(model, ({ at }) => !excluded.has(at) && !hidden.has(at));
}

/** The positions of the edges that a link hides. With `names`, it has its own time, which cuts off the timed edges. */
export function hiddenPositions(model: Model, relation: Relation, link: Link, names?: TimeNames): number[] {
  const original = originalOf(model, relation);
  const [src, dst] = original === relation ? [link.src, link.dst] : [link.dst, link.src];
  const groups = twinsBetween(model, original, src, dst).concat(
    relation.source === relation.target ? twinsBetween(model, original, dst, src) : [],
  );
  if (names === undefined) return groups.flat().map(({ edge }) => edge.at);

  const timeOf = (twin: Twin): Moment => ownTime(twin.relation, names, twin.edge.at);
  const ends = [ownTime(relation.source, names, link.src), ownTime(relation.target, names, link.dst)];
  const isPast = (twins: Twin[]): boolean =>
    ends.every((time) => compare(time, link.time) < 0) && !twins.some((twin) => compare(timeOf(twin), link.time) >= 0);
  return groups.flatMap((twins) => {
    const untimed = twins.filter((twin) => !isTimed(timeOf(twin)));
    return untimed.length === 0 || isPast(twins) ? [] : untimed.map(({ edge }) => edge.at);
  });
}
