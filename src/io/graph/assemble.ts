// Gathers the edges of one or more files, and makes the graph.
import { newArray } from "../../check/arrays.js";
import { suggest } from "../../check/suggest.js";
import type { Call } from "../../engine/call.js";
import { pacer } from "../../engine/pace.js";
import { give, invalid, show } from "../../errors.js";
import { CHUNK } from "../../graph/id-chunks.js";
import { HOMOGENEOUS_TYPE, splitRelation } from "../../graph/names.js";
import { type EdgesInput, type FromEdgesOptions, Graph, type RelationInput } from "../../index.js";
import type { Reading } from "../reading.js";
import { type Column, IdColumn, inMemory, type NewColumn, type Values } from "./column.js";
import { EdgeList, type FileOptions, type Relations } from "./edge-list.js";
import { NodeIds } from "./node-ids.js";
import { type Numbering, nameRelations, numberEnds, spellLabels, startNumbering } from "./numbering.js";
import { type Given, nodeOptions } from "./options.js";

export function endTypes(relation: string): [source: string, target: string] {
  const [source, , target] = splitRelation(relation, "source");
  return [source, target];
}

/** The key of a lone file's one type and one relation. */
const LONE = "";
/** The relation of a lone file that says it joins two sets of nodes. */
const TWO_TYPES = "row:entry:column";

/** The builders also take the readers' own forms of ids, labels and dates, which the public types leave out. */
export function edgesInput(
  edges: EdgeList,
  src: unknown,
  dst: unknown,
  valuesOf: (column: Column<Float64Array>) => Float64Array,
): EdgesInput {
  const attributes = Array.from(edges.attributes, ([name, column]) => [name, edges.marked(name, valuesOf(column))]);
  return { src, dst, attributes: Object.fromEntries(attributes) } as EdgesInput;
}

/** A paged import overrides what is protected, so that the edges are never all in memory. */
export class Assembly {
  protected readonly newColumn: NewColumn = inMemory;
  protected readonly builders: Record<"fromEdges" | "fromRelations", (edges: never, options: never) => unknown> = Graph;
  readonly #pause: () => Promise<void>;
  readonly #types = new Map<string, NodeIds>();
  readonly #lists = new Map<string, EdgeList>();

  constructor(
    readonly call: Call,
    readonly given: Given,
    readonly reading: Reading,
  ) {
    this.#pause = pacer(reading.signal);
  }

  /** `relation` is left out for a lone file. */
  add(options: FileOptions, relation: string | undefined): EdgeList {
    const name = relation ?? (options.hasTwoTypes ? TWO_TYPES : LONE);
    const [source, target] = (name === LONE ? [LONE, LONE] : endTypes(name)).map((type) => {
      const ids = this.#types.get(type) ?? new NodeIds(this.call, type || "the graph", nodeOptions(this.given, type));
      this.#types.set(type, ids);
      return ids;
    });
    const edges = new EdgeList(this.call, source, target, options, this.newColumn);
    this.#lists.set(name, edges);
    return edges;
  }

  async build(): Promise<unknown> {
    this.#checkAttributesFound();
    const nodes = await this.#numberNodes();
    const addReverse = this.given.addReverse === true;
    const lone = this.#lists.get(LONE);
    if (lone && !lone.relations) {
      if (addReverse)
        throw invalid(
          "addReverse",
          "needs named relations; for one node type, give undirected",
          give("undirected", true),
        );
      const options = { ...nodes.get(LONE), undirected: lone.isUndirected };
      return this.builders.fromEdges(this.toInput(lone) as never, options as never);
    }
    const relations = lone?.relations
      ? await this.#splitByRelation(lone, lone.relations)
      : [...this.#lists].map(([name, list]) => [name, { ...this.toInput(list), undirected: list.isUndirected }]);
    const byType = (option: "labels" | "numNodes") =>
      Object.fromEntries([...nodes].map(([type, options]) => [type || HOMOGENEOUS_TYPE, options[option]])) as never;
    const options = { labels: byType("labels"), numNodes: byType("numNodes"), addReverse };
    return this.builders.fromRelations(Object.fromEntries(relations) as never, options as never);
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
      throw invalid("attributes", `names the unknown column ${show(key)}; ${suggest(key, known)}`);
    }
  }

  /** Gives the labels and the count of each type. */
  async #numberNodes(): Promise<Map<string, Pick<FromEdgesOptions, "labels" | "numNodes">>> {
    const { call } = this;
    const lists = [...this.#lists.values()];
    const numberings = new Map<NodeIds, Numbering>();
    for (const [type, ids] of this.#types) {
      const columns = lists.flatMap(({ source, target, src, dst, lone }) => [
        ...(source === ids ? [src, lone] : []),
        ...(target === ids ? [dst] : []),
      ]);
      const { areLabels, verdict } = ids.judge(columns);
      if (areLabels) numberings.set(ids, startNumbering(call, ids));
      this.reading.note(`${type ? `${type} ids` : "ids"} are ${verdict}`);
    }
    for (const { source, target, src, dst, lone } of lists) {
      await numberEnds(call, this.#pause, [src, numberings.get(source)], [dst, numberings.get(target)]);
      await numberEnds(call, this.#pause, [lone, numberings.get(source)]);
    }
    return new Map(
      [...this.#types].map(([type, ids]) => {
        const numbering = numberings.get(ids);
        return [
          type,
          { labels: numbering ? (spellLabels(call, numbering) as never) : ids.labels, numNodes: ids.numNodes },
        ];
      }),
    );
  }

  protected toInput(edges: EdgeList): EdgesInput {
    return edgesInput(edges, edges.src, edges.dst, (values) => values.values);
  }

  /** The edges of each relation, given each edge's relation and how many each has. */
  protected split(edges: EdgeList, codes: IdColumn, counts: number[]): EdgesInput[] {
    const starts = new Int32Array(counts.length + 1);
    for (const [relation, count] of counts.entries()) starts[relation + 1] = starts[relation] + count;
    const grouped = new Map<unknown, Values>();
    for (const column of [edges.src, edges.dst, ...edges.attributes.values()]) {
      const out = newArray<Values>(column instanceof IdColumn ? Int32Array : Float64Array, codes.length, "the edges");
      const next = starts.slice();
      for (let first = 0; first < codes.length; first += CHUNK) {
        const [relations, values] = [codes, column].map((some) => some.subarray(first, first + CHUNK));
        for (let i = 0; i < values.length; i++) out[next[relations[i]]++] = values[i];
      }
      grouped.set(column, out);
    }
    edges.release();
    return counts.map((_, relation) => {
      const own = (column: unknown) => grouped.get(column)?.subarray(starts[relation], starts[relation + 1]);
      return edgesInput(edges, own(edges.src), own(edges.dst), (column) => own(column) as Float64Array);
    });
  }

  async #splitByRelation(edges: EdgeList, relations: Relations): Promise<[string, RelationInput][]> {
    const names = await nameRelations(this.call, this.#pause, relations);
    const counts = names.map(() => 0);
    for (const codes of relations.codes.chunks()) for (let i = 0; i < codes.length; i++) counts[codes[i]]++;
    return this.split(edges, relations.codes, counts).map((input, relation) => [
      `${HOMOGENEOUS_TYPE}:${names[relation]}:${HOMOGENEOUS_TYPE}`,
      { ...input, undirected: edges.isUndirected },
    ]);
  }
}
