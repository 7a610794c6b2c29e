import type { Ids, Numbers } from "../check/arrays.js";
import { type EdgesInput, type Graph, graphOf } from "../graph/graph.js";
import { anyStoreOf, GraphReader, storeOf } from "../graph/reader.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { addEdges, addNodes } from "./add.js";
import { adopt } from "./adopt.js";
import type { LiveStore } from "./live-store.js";
import { removeEdges, removeNodes } from "./remove.js";

const liveStoreOf = (graph: unknown): LiveStore => anyStoreOf(graph) as LiveStore;

/** What the samplers take. */
export type AnyGraph<S extends Shape> = Graph<S> | LiveGraph<S>;

/** A graph that can change. Every call sees the changes before it, and a change that is refused changes nothing. */
export class LiveGraph<S extends Shape = Shape> extends GraphReader<S> {
  /** A copy, with the same types, relations and attributes. */
  constructor(graph: Graph<S>) {
    super(adopt(storeOf(graph)));
  }

  /** Adds so many nodes, or nodes with these labels, and gives their ids. An attribute that is left out is NaN. */
  addNodes(
    nodes: number | readonly string[],
    options?: { type?: S["nodeType"] | undefined; attributes?: Readonly<Record<string, Numbers>> | undefined },
  ): Int32Array {
    return addNodes(liveStoreOf(this), nodes, options);
  }

  /** Adds edges and their reverses, and gives their ids. An unknown label adds a node. */
  addEdges(edges: EdgesInput, relation?: RelationName<S>): Int32Array {
    return addEdges(liveStoreOf(this), edges, relation);
  }

  /** Removes edges and their reverses. Their ids are not used again. */
  removeEdges(ids: Ids, relation?: RelationName<S>): void {
    removeEdges(liveStoreOf(this), ids, relation);
  }

  /** Takes ids or labels. The nodes keep their ids, and lose their edges, labels and attributes. */
  removeNodes(nodes: Ids | readonly string[], type?: S["nodeType"]): void {
    removeNodes(liveStoreOf(this), nodes, type);
  }

  /** The graph as it is now, with the same ids. Later changes do not reach it. */
  snapshot(): Graph<S> {
    return graphOf(liveStoreOf(this).packed());
  }
}
