// Judges one node type's ids over every column and file that has them.
import { newArray } from "../../check/arrays.js";
import { INT32_MAX } from "../../check/values.js";
import { HopkitError } from "../../index.js";

export type IdKind = "index" | "label";

/** Makes the error for the cell being read, from the end of a sentence such as "is empty". */
export type Blame = (problem: string) => HopkitError;

export interface NodeOptions {
  ids: IdKind | undefined;
  labels: readonly string[] | undefined;
  numNodes: number | undefined;
}

/** The most entries that V8 allows a `Map`. */
const MOST_LABELS = 2 ** 24;
/** Integers below this are renumbered through an array, which is several times faster than a `Map`. */
const MOST_DIRECT = 2 ** 25;
const INDEX = /^(0|[1-9]\d{0,9})$/;
const INTEGER = /^-?\d+$/;

export function checkLabelRoom(used: number, name: string): void {
  if (used < MOST_LABELS) return;
  throw new HopkitError("TOO_LARGE", `${name} has more than ${MOST_LABELS} labels, which is the limit in files`);
}

/**
 * While files are read, each cell becomes a code: a small integer is its own, and any other text has a negative one.
 * `judge` then decides whether the codes are node ids already, or must go through `idOf` to become them.
 */
export class NodeIds {
  labels: readonly string[] | undefined;
  numNodes: number | undefined;
  /** How the ids were taken, in words. */
  verdict = "";
  readonly #kind: IdKind | undefined;
  readonly #given: Map<string, number> | undefined;
  readonly #codes = new Map<string, number>();
  readonly #texts: string[] = [];
  #cells = 0;
  #largest = -1;
  readonly #words = { cells: 0, distinct: 0, first: undefined as HopkitError | undefined };
  #isPositional = false;
  readonly #found: string[] = [];
  #direct = new Int32Array(0);
  readonly #sparse = new Map<number, number>();

  constructor(
    readonly name: string,
    { ids, labels, numNodes }: NodeOptions,
  ) {
    this.#kind = ids;
    this.labels = labels;
    this.numNodes = numNodes ?? labels?.length;
    if (labels && ids !== "index") {
      checkLabelRoom(labels.length - 1, this.name);
      this.#given = new Map();
      for (const [id, label] of labels.entries()) this.#given.set(label, id);
    }
  }

  /** Whether a label must be taken as it is written, even if it is a number such as "7.0". */
  get isVerbatim(): boolean {
    return this.#kind === "label";
  }

  /** For a format whose ids are positions among `count` nodes. */
  expectPositions(count: number): void {
    this.#isPositional = true;
    if (this.#kind !== "label") this.#largest = Math.max(this.#largest, count - 1);
  }

  codeOfIndex(index: number, blame: Blame): number {
    if (this.#given && !this.#isPositional) return this.#lookUp(String(index), blame);
    if (this.numNodes !== undefined && index >= this.numNodes && (this.#kind === "index" || this.#isPositional)) {
      throw blame(`is not among the ${this.numNodes} nodes that were given`);
    }
    this.#cells++;
    if (index > this.#largest) this.#largest = index;
    return index;
  }

  codeOfInteger(id: number | bigint, blame: Blame): number {
    const index = Number(id);
    return index >= 0 && index < INT32_MAX ? this.codeOfIndex(index, blame) : this.codeOfText(String(id), blame);
  }

  codeOfText(text: string, blame: Blame): number {
    if (text === "") throw blame("is empty, but must name a node");
    const isInteger = INTEGER.test(text);
    const isIndex = isInteger && (this.#kind === "index" ? text[0] !== "-" : INDEX.test(text));
    if (isIndex && Number(text) < INT32_MAX) return this.codeOfIndex(Number(text), blame);
    if (this.#kind === "index") throw blame(`is not an integer from 0 to ${INT32_MAX - 1}, as ids: "index" needs`);
    if (this.#given) return this.#lookUp(text, blame);
    this.#cells++;
    if (!isInteger) this.#words.cells++;
    const known = this.#codes.get(text);
    if (known !== undefined) return known;

    if (!isInteger) {
      this.#words.distinct++;
      this.#words.first ??= blame(
        'is not an integer like the other ids; mend the row, or give ids: "label" (--ids label) if it is a node',
      );
    }
    checkLabelRoom(this.#texts.length, this.name);
    // A copy, since a slice would keep its whole chunk of the file alive.
    const label = ` ${text}`.slice(1);
    const code = ~(this.#texts.push(label) - 1);
    this.#codes.set(label, code);
    return code;
  }

  /** Gives whether the codes in `columns`, which are all of this type's, must be renumbered. */
  judge(columns: Int32Array[]): boolean {
    if (this.labels) {
      this.verdict = "placed by the given labels";
      return false;
    }
    // A few words among integers are far more often a total, a unit or a gap than nodes.
    const { cells, distinct, first } = this.#words;
    const isStray = 100 * cells < this.#cells || (distinct <= 3 && 3 * cells < this.#cells);
    if (first && isStray && this.#kind === undefined) throw first;

    if (this.#kind === "index" || (this.#kind === undefined && this.#looksLikeIndices(columns))) {
      this.verdict = this.#isPositional ? "shifted to start at 0" : "kept as node ids";
      this.numNodes ??= this.#largest + 1;
      return false;
    }
    const isSparse = this.#kind === undefined && this.#texts.length === 0;
    this.verdict = `taken as labels${isSparse ? ", since they do not start at 0 and fill half of their range" : ""}`;
    this.#codes.clear();
    this.#direct = newArray(Int32Array, this.#texts.length + Math.min(this.#largest + 1, MOST_DIRECT), "the ids");
    this.labels = this.#found;
    return true;
  }

  /** Numbers nodes as first seen. */
  idOf(code: number): number {
    const slot = code + this.#texts.length;
    // Both tables hold an id plus one, so that 0 is a code not yet seen.
    let next = code < MOST_DIRECT ? this.#direct[slot] : this.#sparse.get(code);
    if (!next) {
      next = this.#found.push(code < 0 ? this.#texts[~code] : String(code));
      checkLabelRoom(this.#sparse.size, this.name);
      if (code < MOST_DIRECT) this.#direct[slot] = next;
      else this.#sparse.set(code, next);
    }
    return next - 1;
  }

  #looksLikeIndices(columns: Int32Array[]): boolean {
    if (this.#texts.length > 0) return false;
    const range = this.#largest + 1;
    if (this.#isPositional || range <= (this.numNodes ?? 0)) return true;
    if (range > 2 * this.#cells) return false;
    const isSeen = newArray(Uint8Array, range, "the ids");
    for (const column of columns) for (let i = 0; i < column.length; i++) isSeen[column[i]] = 1;
    return isSeen[0] === 1 && 2 * isSeen.reduce((sum, seen) => sum + seen, 0) >= range;
  }

  #lookUp(label: string, blame: Blame): number {
    const id = this.#given?.get(label);
    if (id !== undefined) return id;
    const advice = INDEX.test(label) ? '; if it is a position among them, give ids: "index" (--ids index)' : "";
    throw blame(`is not among the labels given for ${this.name}${advice}`);
  }
}
