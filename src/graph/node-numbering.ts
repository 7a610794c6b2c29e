import { checkIds, type IdRange, typedArrayName } from "../check/arrays.js";
import { checkInteger } from "../check/values.js";
import { badValue, invalid, plural } from "../errors.js";
import { checkAttributes, type NodeTypePlan } from "./block.js";
import { checkLabel, LabelIndex } from "./labels.js";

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
  #labels: LabelIndex | undefined;
  #seenCount = 0;
  #firstIntegers: string | undefined;

  constructor(
    readonly name: string,
    readonly index: number,
    private readonly options: NodeTypeOptions,
  ) {
    const { numNodes, labels, suffix } = options;
    this.#labels = labels === undefined ? undefined : LabelIndex.of(labels, `labels${suffix}`);
    const count = numNodes === undefined ? this.#labels?.labels.length : checkInteger(numNodes, `numNodes${suffix}`);
    this.#range = count === undefined ? undefined : { name: suffix ? name : "the graph", count };
  }

  /** Ids come back unchecked if they are an `Int32Array` of known range: the builder checks those faster. */
  read(ends: unknown, name: string): Int32Array {
    if (holdsLabels(ends)) return Int32Array.from(ends, (_, i) => this.idOfLabel(ends, name, i));
    const ids =
      this.#range && typedArrayName(ends) === "Int32Array" ? (ends as Int32Array) : checkIds(ends, name, this.#range);
    if (ids.length > 0) this.#firstIntegers ??= name;
    if (!this.#range) this.#seenCount = Math.max(this.#seenCount, largest(ids) + 1);
    return ids;
  }

  /** For an `indptr`, which has a column for every node. */
  expectColumns(count: number, name: string): void {
    if (this.#range && this.#range.count !== count) {
      throw invalid(
        `${name} has ${plural(count, "column")}, but ${this.#range.name} has ${plural(this.#range.count, "node")}`,
      );
    }
    this.#seenCount = Math.max(this.#seenCount, count);
  }

  finish(): NodeTypePlan & { range: IdRange } {
    const { labels, nodeAttributes, suffix } = this.options;
    const numLabels = this.#labels?.labels.length;
    const range = this.#range ?? { name: suffix ? this.name : "the graph", count: numLabels ?? this.#seenCount };
    if (numLabels !== undefined && labels === undefined && this.#firstIntegers) {
      throw invalid(
        `${this.#firstIntegers} holds ids, but other edges of ${range.name} use labels; give labels${suffix} to mix them`,
      );
    }
    if (numLabels !== undefined && numLabels !== range.count) {
      throw badValue(`numNodes${suffix}`, range.count, `${range.name} has ${plural(numLabels, "label")}`);
    }
    const reason = `${range.name} has ${plural(range.count, "node")}${this.#range ? "" : " (give numNodes if more are isolated)"}`;
    const attributes = checkAttributes(nodeAttributes, `nodeAttributes${suffix}`, range.count, reason);
    return { name: this.name, count: range.count, labels: this.#labels?.encode(), attributes, range };
  }

  /** The id of `labels[i]`, which is a new one if the label is, unless `labels` was given. */
  idOfLabel(labels: readonly unknown[], name: string, i: number): number {
    this.#labels ??= new LabelIndex();
    const label = checkLabel(labels[i], name, i);
    const id = this.#labels.find(label);
    if (id !== undefined) return id;
    if (this.options.labels !== undefined)
      throw badValue(`${name}[${i}]`, label, `labels${this.options.suffix} lacks it`);
    return this.#labels.add(label, name, i);
  }
}

export function holdsLabels(ends: unknown): ends is readonly unknown[] {
  return Array.isArray(ends) && typeof ends[0] === "string";
}

function largest(ids: Int32Array): number {
  let most = -1;
  for (let i = 0; i < ids.length; i++) if (ids[i] > most) most = ids[i];
  return most;
}
