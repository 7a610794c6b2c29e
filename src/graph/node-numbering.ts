import { borrowIds, checkIdsInPlace, type IdRange, newArray } from "../check/arrays.js";
import { checkInteger } from "../check/values.js";
import type { Call } from "../engine/call.js";
import { NONE } from "../engine/records.js";
import { badValue, invalid, plural } from "../errors.js";
import { checkAttributes, type NodeTypeBlueprint } from "./block.js";
import { marksIn } from "./dates.js";
import { IdStream } from "./id-chunks.js";
import { checkLabelList, EncodedLabels, type LabelList, LabelTable, labelList } from "./labels.js";

/** What the caller said about one node type, and the name that each part goes by in messages. */
export interface NodeTypeOptions {
  numNodes: unknown;
  labels: unknown;
  nodeAttributes: unknown;
  /** ".paper", or nothing in a homogeneous graph. */
  suffix: string;
}

/** Turns one node type's ids or labels, from every edge list that it appears in, into ids, and counts its nodes. */
export class NodeNumbering {
  /** Known from the start if `numNodes` or `labels` was given. */
  readonly #range: IdRange | undefined;
  #labels: LabelTable | EncodedLabels | undefined;
  #seenCount = 0;
  #firstIntegers: string | undefined;

  constructor(
    private readonly call: Call,
    readonly name: string,
    readonly index: number,
    private readonly options: NodeTypeOptions,
  ) {
    const { numNodes, labels, suffix } = options;
    this.#labels =
      labels === undefined || labels instanceof EncodedLabels ? labels : tableOf(call, labels, `labels${suffix}`);
    const count = numNodes === undefined ? this.#labels?.count : checkInteger(numNodes, `numNodes${suffix}`);
    this.#range = count === undefined ? undefined : { name: suffix ? name : "the graph", count };
  }

  /** Ids come back unchecked if they are an `Int32Array` of known range: the builder checks those faster. */
  read(ends: unknown, name: string): Int32Array | IdStream {
    if (ends instanceof IdStream) return ends;
    if (holdsLabels(ends)) {
      const list = labelList(ends, name);
      const ids = newArray(Int32Array, list.length, name);
      this.#number(list, (found, first) => ids.set(found, first));
      return ids;
    }
    const ids = this.#range ? borrowIds(ends, name, this.#range) : checkIdsInPlace(ends, name);
    if (ids.length > 0) this.#firstIntegers ??= name;
    if (!this.#range) this.#seenCount = Math.max(this.#seenCount, largest(ids) + 1);
    return ids;
  }

  /** Both ends of edges within this type. Nodes are numbered as first seen, edge by edge. */
  readPairs(src: readonly unknown[], dst: readonly unknown[], names: [string, string]): [Int32Array, Int32Array] {
    const ids = names.map((name) => newArray(Int32Array, src.length, name));
    this.#number(interleave(src, dst, names), (found, first) => {
      for (let i = first; i < first + found.length; i++) ids[i % 2][Math.floor(i / 2)] = found[i - first];
    });
    return [ids[0], ids[1]];
  }

  /** For an `indptr`, which has a column for every node. */
  expectColumns(count: number, name: string): void {
    if (this.#range && this.#range.count !== count) {
      throw invalid(
        name,
        `has ${plural(count, "column")}, but ${this.#range.name} has ${plural(this.#range.count, "node")}`,
      );
    }
    this.#seenCount = Math.max(this.#seenCount, count);
  }

  finish(): NodeTypeBlueprint & { range: IdRange } {
    const { labels, nodeAttributes, suffix } = this.options;
    const numLabels = this.#labels?.count;
    const range = this.#range ?? { name: suffix ? this.name : "the graph", count: numLabels ?? this.#seenCount };
    if (numLabels !== undefined && labels === undefined && this.#firstIntegers) {
      throw invalid(
        this.#firstIntegers,
        `holds ids, but other edges of ${range.name} use labels; give labels${suffix} to mix them`,
      );
    }
    if (numLabels !== undefined && numLabels !== range.count) {
      throw badValue(`numNodes${suffix}`, range.count, `${range.name} has ${plural(numLabels, "label")}`);
    }
    const reason = `${range.name} has ${plural(range.count, "node")}${this.#range ? "" : " (give numNodes if more are isolated)"}`;
    const attributes = checkAttributes(nodeAttributes, `nodeAttributes${suffix}`, range.count, reason);
    const encoded = this.#labels instanceof LabelTable ? this.#labels.encode() : this.#labels;
    return { name: this.name, count: range.count, labels: encoded, attributes, dates: marksIn(nodeAttributes), range };
  }

  /** A new label gets a new id, unless `labels` was given. */
  #number(list: LabelList, take: (ids: Int32Array, first: number) => void): void {
    const { labels, suffix } = this.options;
    this.#labels ??= LabelTable.create(this.call);
    (this.#labels as LabelTable).find(list, { addsMissing: labels === undefined }, (ids, first) => {
      const missing = ids.indexOf(NONE);
      if (missing >= 0)
        throw badValue(list.nameOf(first + missing), list.at(first + missing), `labels${suffix} lacks it`);
      take(ids, first);
    });
  }
}

function tableOf(call: Call, labels: unknown, name: string): LabelTable {
  const list = labelList(checkLabelList(labels, name), name);
  const table = LabelTable.create(call);
  table.find(list, { addsMissing: true }, (ids, first) => {
    const repeat = ids.findIndex((id, i) => id !== first + i);
    if (repeat < 0) return;
    const earlier = list.nameOf(ids[repeat]);
    throw badValue(list.nameOf(first + repeat), list.at(first + repeat), `so is ${earlier}, and labels must differ`);
  });
  return table;
}

/** The ends of edges, edge by edge. */
export function interleave(src: readonly unknown[], dst: readonly unknown[], names: [string, string]): LabelList {
  return {
    length: 2 * src.length,
    at: (i) => (i % 2 === 0 ? src : dst)[Math.floor(i / 2)],
    nameOf: (i) => `${names[i % 2]}[${Math.floor(i / 2)}]`,
  };
}

export function holdsLabels(ends: unknown): ends is readonly unknown[] {
  return Array.isArray(ends) && typeof ends[0] === "string";
}

function largest(ids: Int32Array): number {
  let most = -1;
  for (let i = 0; i < ids.length; i++) if (ids[i] > most) most = ids[i];
  return most;
}
