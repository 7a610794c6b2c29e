// Gathers the edges of one or more files, and makes the graph.

import { suggest } from "../../check/suggest.js";
import { invalid, show } from "../../errors.js";
import { splitRelation } from "../../graph/names.js";
import { Graph } from "../../index.js";
import type { Reading } from "../reading.js";
import { EdgeList } from "./edge-list.js";
import { NodeIds } from "./node-ids.js";
import { type Given, nodeOptions, type RelationOptions } from "./options.js";

export function endTypes(relation: string): [source: string, target: string] {
  const [source, , target] = splitRelation(relation, "source");
  return [source, target];
}

/** The key of a homogeneous graph's one type and one relation. */
const LONE = "";

export class Assembly {
  readonly #types = new Map<string, NodeIds>();
  readonly #lists = new Map<string, EdgeList>();

  constructor(
    private readonly given: Given,
    readonly reading: Reading,
  ) {}

  /** `relation` is left out for a homogeneous graph. */
  add(options: RelationOptions, relation?: string): EdgeList {
    const [source, target] = (relation ? endTypes(relation) : [LONE, LONE]).map((type) => {
      const ids = this.#types.get(type) ?? new NodeIds(type || "the graph", nodeOptions(this.given, type));
      this.#types.set(type, ids);
      return ids;
    });
    const edges = new EdgeList(source, target, options);
    edges.isUndirected = options.undirected;
    this.#lists.set(relation ?? LONE, edges);
    return edges;
  }

  build(): Graph {
    this.#checkAttributesFound();
    this.#numberNodes();
    const [lone, nodes] = [this.#lists.get(LONE), this.#types.get(LONE)];
    if (lone && nodes) {
      if (this.given.addReverse) {
        throw invalid("addReverse needs named relations; for one node type, give undirected (--undirected)");
      }
      const { labels, numNodes } = nodes;
      return Graph.fromEdges(lone.toInput(), { labels, numNodes, undirected: lone.isUndirected }) as Graph;
    }
    const byType = <Value>(valueOfType: (ids: NodeIds) => Value) =>
      Object.fromEntries([...this.#types].map(([type, ids]) => [type, valueOfType(ids)]));
    const relations = [...this.#lists].map(([name, list]) => [
      name,
      { ...list.toInput(), undirected: list.isUndirected },
    ]);
    return Graph.fromRelations(Object.fromEntries(relations), {
      labels: byType((ids) => ids.labels),
      numNodes: byType((ids) => ids.numNodes),
      addReverse: this.given.addReverse === true,
    }) as Graph;
  }

  release(): void {
    for (const list of this.#lists.values()) list.release();
  }

  /** An attribute that is asked of several files need be in only one. */
  #checkAttributesFound(): void {
    const all = [...this.#lists.values()];
    for (const list of all) {
      const asked = Array.isArray(this.given.attributes) ? all : [list];
      const key = list.options.attributes?.find((key) => !asked.some(({ foundKeys }) => foundKeys.has(key)));
      if (key === undefined) continue;
      const known = asked.flatMap(({ columnNames }) => columnNames);
      throw invalid(`attributes names the unknown column ${show(key)}; ${suggest(key, known)}`);
    }
  }

  #numberNodes(): void {
    const lists = [...this.#lists.values()];
    const renumbered = new Set<NodeIds>();
    for (const [type, ids] of this.#types) {
      const columns = lists.flatMap(({ source, target, src, dst }) => [
        ...(source === ids ? [src.values] : []),
        ...(target === ids ? [dst.values] : []),
      ]);
      if (ids.judge(columns)) renumbered.add(ids);
      this.reading.note(`${type ? `${type} ids` : "ids"} are ${ids.verdict}`);
    }
    // Edge by edge, so that nodes get the numbers that `Graph.fromEdges` gives to strings.
    for (const list of lists) {
      const [source, target] = [list.source, list.target].map((ids) => (renumbered.has(ids) ? ids : undefined));
      const { src, dst } = list.toInput();
      for (let i = 0; (source || target) && i < src.length; i++) {
        if (source) src[i] = source.idOf(src[i]);
        if (target) dst[i] = target.idOf(dst[i]);
      }
    }
  }
}
