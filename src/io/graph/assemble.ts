// Gathers the edges of one or more files, and makes the graph.
import { newArray } from "../../check/arrays.js";
import { suggest } from "../../check/suggest.js";
import type { Call } from "../../engine/call.js";
import { give, invalid, show } from "../../errors.js";
import { checkNumRelations } from "../../graph/block.js";
import { HOMOGENEOUS_TYPE, splitRelation } from "../../graph/names.js";
import { type EdgesInput, type FromEdgesOptions, Graph, type RelationInput } from "../../index.js";
import type { Reading } from "../reading.js";
import { type Categories, EdgeList, type FileOptions } from "./edge-list.js";
import { NodeIds } from "./node-ids.js";
import { type Numbering, nameCategories, numberEnds, spellLabels, startNumbering } from "./numbering.js";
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
function toInput(edges: EdgeList): EdgesInput {
  return { src: edges.src, dst: edges.dst, attributes: edges.toInput() } as unknown as EdgesInput;
}

export class Assembly {
  readonly #types = new Map<string, NodeIds>();
  readonly #lists = new Map<string, EdgeList>();

  constructor(
    readonly call: Call,
    readonly given: Given,
    readonly reading: Reading,
  ) {}

  /** `relation` is left out for a lone file, which has one node type unless it says otherwise. */
  add(options: FileOptions, relation: string | undefined, { hasTwoTypes = false } = {}): EdgeList {
    const name = relation ?? (hasTwoTypes ? TWO_TYPES : LONE);
    const [source, target] = (name === LONE ? [LONE, LONE] : endTypes(name)).map((type) => {
      const ids = this.#types.get(type) ?? new NodeIds(this.call, type || "the graph", nodeOptions(this.given, type));
      this.#types.set(type, ids);
      return ids;
    });
    const edges = new EdgeList(this.call, source, target, options);
    this.#lists.set(name, edges);
    return edges;
  }

  build(): Graph {
    this.#checkAttributesFound();
    const nodes = this.#numberNodes();
    const addReverse = this.given.addReverse === true;
    const lone = this.#lists.get(LONE);
    if (lone && !lone.relations) {
      if (addReverse)
        throw invalid(
          "addReverse",
          "needs named relations; for one node type, give undirected",
          give("undirected", true),
        );
      return Graph.fromEdges(toInput(lone), { ...nodes.get(LONE), undirected: lone.isUndirected }) as Graph;
    }
    const relations = lone?.relations
      ? this.#splitByRelation(lone, lone.relations)
      : [...this.#lists].map(([name, list]) => [name, { ...toInput(list), undirected: list.isUndirected }]);
    const byType = (option: "labels" | "numNodes") =>
      Object.fromEntries([...nodes].map(([type, options]) => [type || HOMOGENEOUS_TYPE, options[option]])) as never;
    const options = { labels: byType("labels"), numNodes: byType("numNodes"), addReverse };
    return Graph.fromRelations(Object.fromEntries(relations), options) as Graph;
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
  #numberNodes(): Map<string, Pick<FromEdgesOptions, "labels" | "numNodes">> {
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
      numberEnds(call, [src, numberings.get(source)], [dst, numberings.get(target)]);
      numberEnds(call, [lone, numberings.get(source)]);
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

  #splitByRelation(edges: EdgeList, relations: Categories): [string, RelationInput][] {
    const names = nameCategories(this.call, relations, checkNumRelations);
    const starts = new Int32Array(names.length + 1);
    for (const block of relations.codes.blocks) for (let i = 0; i < block.length; i++) starts[block[i] + 1]++;
    for (let relation = 0; relation < names.length; relation++) starts[relation + 1] += starts[relation];

    const group = <Values extends Int32Array | Float64Array>(out: Values, parts: Values[]): Values => {
      const next = starts.slice();
      const values = parts.values();
      let [part, at] = [values.next().value as Values, 0];
      for (const block of relations.codes.blocks) {
        if (at === part.length) [part, at] = [values.next().value as Values, 0];
        for (let i = 0; i < block.length; i++) out[next[block[i]]++] = part[at++];
      }
      return out;
    };
    const { length } = edges.src;
    const [src, dst] = [edges.src, edges.dst].map(({ blocks }) =>
      group<Int32Array>(newArray(Int32Array, length, "the edges"), blocks),
    );
    const attributes = [...edges.attributes].map(
      ([name, { values }]) => [name, group<Float64Array>(newArray(Float64Array, length, name), [values])] as const,
    );
    edges.release();
    return names.map((name, relation) => {
      const own = <Values extends Int32Array | Float64Array>(values: Values) =>
        values.subarray(starts[relation], starts[relation + 1]) as Values;
      return [
        `${HOMOGENEOUS_TYPE}:${name}:${HOMOGENEOUS_TYPE}`,
        {
          src: own(src),
          dst: own(dst),
          attributes: Object.fromEntries(
            attributes.map(([key, values]) => [key, edges.marked(key, own(values))]),
          ) as RelationInput["attributes"],
          undirected: edges.isUndirected,
        },
      ];
    });
  }
}
