// What a graph holds, for programs that did not build it.

import type { AnyGraph } from "../live/live-graph.js";
import type { PagedGraph } from "../paged/paged-graph.js";
import { findRelation, findType } from "./names.js";
import { anyStoreOf, layoutOf } from "./reader.js";
import { isRemovedIn } from "./removed.js";
import type { RelationName, Shape } from "./shape.js";

export interface TypeDescription {
  attributes: string[];
  /** The attributes that were read as dates. */
  dates: string[];
  /** The dates that came from the rows that this type's rows refer to. */
  inheritedDates: string[];
}

export interface RelationDescription<S extends Shape = Shape> {
  /** In full, as in "author:writes:paper". */
  name: S["relation"];
  source: S["nodeType"];
  target: S["nodeType"];
  /** Whether `addReverse` made it. */
  isGenerated: boolean;
  /** Whether each edge is stored both ways, under one id. */
  isUndirected: boolean;
  attributes: string[];
  /** The attributes that were read as dates. */
  dates: string[];
}

/** The names of a node type's attributes. */
export function describeType<S extends Shape>(
  graph: AnyGraph<S> | PagedGraph<S>,
  type?: NoInfer<S["nodeType"]>,
): TypeDescription {
  const { attributes, dates, inheritedDates } = findType(layoutOf(graph), type);
  return { attributes: [...attributes.keys()], dates: [...dates], inheritedDates: [...inheritedDates] };
}

/** A relation's full name and ends, and the names of its attributes. */
export function describeRelation<S extends Shape>(
  graph: AnyGraph<S> | PagedGraph<S>,
  relation?: NoInfer<RelationName<S>>,
): RelationDescription<S> {
  const layout = layoutOf(graph);
  const { index, name, source, target, mirror } = findRelation(layout, relation);
  const namesBy = (part: "relations" | "dates"): string[] =>
    [...layout.edgeAttributes.values()].filter((attribute) => attribute[part].has(index)).map(({ name }) => name);
  return {
    name,
    source: source.name,
    target: target.name,
    isGenerated: mirror !== null && mirror < index,
    isUndirected: mirror === index,
    attributes: namesBy("relations"),
    dates: namesBy("dates"),
  };
}

/** The ids of a type's nodes, rising, but for those that a live graph has removed. */
export function nodeIds<S extends Shape>(graph: AnyGraph<S>, type?: NoInfer<S["nodeType"]>): Int32Array {
  const store = anyStoreOf(graph);
  const found = findType(store.layout, type);
  const ids = new Int32Array(found.count).map((_, id) => id);
  const isRemoved = isRemovedIn(store, found);
  return store.layout.removed ? ids.filter((id) => !isRemoved(id)) : ids;
}
