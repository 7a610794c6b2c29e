// Judges one node type's ids over every column and file that has them.
import { newArray } from "../../check/arrays.js";
import { INT32_MAX } from "../../check/values.js";
import * as records from "../../engine/boundary.js";
import type { Call } from "../../engine/call.js";
import { type Address, NONE } from "../../engine/records.js";
import { badValue, give, type HopkitError } from "../../errors.js";
import { LABELS_PER_BATCH, LabelLoader, LabelTable, labelList } from "../../graph/labels.js";
import { ioKernels } from "../../kernels.js";
import type { Blame, Cells } from "../table/rows.js";
import { hasAny, type IdColumn } from "./column.js";

export type IdKind = "index" | "label";

export interface NodeOptions {
  ids?: IdKind | undefined;
  labels?: readonly string[] | undefined;
  numNodes?: number | undefined;
}

/** Gives the plain spelling of an id, such as "7" for "7.0". */
type Respell = (text: string) => string;

/**
 * While files are read, each cell becomes a code: a small integer is its own, and any other text has a negative one.
 * `judge` then decides whether the codes are node ids already, or must be numbered.
 */
export class NodeIds {
  readonly labels: readonly string[] | undefined;
  numNodes: number | undefined;
  /** The given labels, or else the texts met. */
  readonly table: LabelTable;
  /** Of the integers among the codes. */
  largest = -1;
  numCells = 0;
  /** Set by a format whose ids should be kept, to hear if they are not. */
  onRenumbered: (() => void) | undefined;
  readonly #kind: IdKind | undefined;
  readonly #loader: LabelLoader;
  readonly #codes: Address<Int32Array>;
  readonly #otherRows: Address<Int32Array>;
  readonly #tally: Address<"LabelTally">;
  readonly #words = { cells: 0, distinct: 0, first: undefined as HopkitError | undefined };
  #isPositional = false;

  constructor(
    private readonly call: Call,
    readonly name: string,
    { ids, labels, numNodes }: NodeOptions,
    private readonly noun = "node",
  ) {
    this.#kind = ids;
    this.labels = labels;
    this.numNodes = numNodes ?? labels?.length;
    this.table = LabelTable.create(call);
    this.#loader = new LabelLoader(call);
    this.#codes = call.allocate(Int32Array, LABELS_PER_BATCH);
    this.#otherRows = call.allocate(Int32Array, LABELS_PER_BATCH);
    this.#tally = call.allocateBytes(records.LabelTally.bytes) as Address<"LabelTally">;
    if (labels && ids !== "index") this.table.find(labelList(labels, "labels"), { addsMissing: true }, () => {});
  }

  /** Whether a label must be taken as it is written, even if it is a number such as "7.0". */
  get isVerbatim(): boolean {
    return this.#kind === "label";
  }

  get #looksUp(): boolean {
    return this.labels !== undefined && this.#kind !== "index" && !this.#isPositional;
  }

  /** For a format whose ids are positions among `count` nodes. */
  expectPositions(count: number): void {
    this.#isPositional = true;
    if (this.#kind !== "label") this.largest = Math.max(this.largest, count - 1);
  }

  /** Whether this text, which is no small integer, has been met or given. */
  has(label: string): boolean {
    let isThere = false;
    this.table.find(labelList([label], "label"), { addsMissing: false }, ([id]) => {
      isThere = id !== NONE;
    });
    return isThere;
  }

  /** Valid until the next allocation. */
  codesOfCells(cells: Cells, respell?: Respell): Int32Array {
    const plain: Respell | undefined =
      this.#kind === "index" ? (text) => (respell?.(text) ?? text).replace(/^0+(?=\d)/, "") : respell;
    return this.#admit(this.#encode(cells, plain), cells.blame);
  }

  /** Whether all the cells so far have been small integers, which are their own codes. */
  get hasOnlyIndexes(): boolean {
    return !this.#looksUp && this.table.count === 0;
  }

  /** Records `count` integer ids at each end. It records none, and returns false, if one is beyond the given nodes. */
  static admitIndexes(ends: NodeIds[], { count, largests }: { count: number; largests: number[] }): boolean {
    if (ends.some((ids, end) => ids.#isBeyond(largests[end]))) return false;
    for (const [end, ids] of ends.entries()) {
      ids.largest = Math.max(ids.largest, largests[end]);
      ids.numCells += count;
    }
    return true;
  }

  /** For formats that are not text. Numbers must be integers. */
  addValues(values: ArrayLike<string | number | bigint>, blame: Blame, to: IdColumn): void {
    const indexes = newArray(Int32Array, this.#looksUp ? 0 : values.length, "the ids");
    let count = 0;
    for (; count < indexes.length; count++) {
      const value = values[count];
      if (typeof value === "string" || value < 0 || value >= INT32_MAX) break;
      indexes[count] = Number(value);
    }
    to.append(this.#admit(indexes.subarray(0, count), blame));
    const texts = Array.from({ length: values.length - count }, (_, i) => String(values[count + i]));
    this.#load(
      texts,
      (i, ...problem) => blame(count + i, ...problem),
      (cells) => to.append(this.codesOfCells(cells)),
    );
  }

  /** Gives whether the codes in `columns`, which are all of this type's, must be numbered, and that in words. */
  judge(columns: IdColumn[]): { areLabels: boolean; verdict: string } {
    if (this.labels) return { areLabels: false, verdict: "placed by the given labels" };
    // A few words among integers are far more often a total, a unit or a gap than nodes.
    const { cells, distinct, first } = this.#words;
    const isStray = 100 * cells < this.numCells || (distinct <= 3 && 3 * cells < this.numCells);
    if (first && isStray && this.#kind === undefined) throw first;

    if (this.#kind === "index" || (this.#kind === undefined && this.#looksLikeIndexes(columns))) {
      this.numNodes ??= this.largest + 1;
      const { numNodes, largest, name } = this;
      if (largest >= numNodes && columns.some((codes) => hasAny(codes, (id) => id >= numNodes)))
        throw badValue("numNodes", numNodes, `${name} has ids up to ${largest}`);
      return { areLabels: false, verdict: this.#isPositional ? "shifted to start at 0" : "kept as node ids" };
    }
    const isSparse = this.#kind === undefined && this.table.count === 0;
    if (isSparse) this.onRenumbered?.();
    const reason = isSparse ? ", since node ids would have to start at 0 and fill half of their range" : "";
    return { areLabels: true, verdict: `taken as labels${reason}` };
  }

  #load(texts: string[], blame: Blame, take: (cells: Cells, first: number) => void): void {
    this.#loader.load(labelList(texts, "ids"), (bytes, first) =>
      take(
        { ...bytes, textAt: (i) => texts[first + i], blame: (i, ...problem) => blame(first + i, ...problem) },
        first,
      ),
    );
  }

  #encode(cells: Cells, respell: Respell | undefined): Int32Array {
    const { call } = this;
    const { batch, text, count } = cells;
    if (this.#looksUp) {
      const ids = this.table.findBytes(cells, { addsMissing: false });
      return ids.includes(NONE) ? this.#encodeOthers(ids.slice(), cells, respell) : ids;
    }
    const numOthers = call.kernels(ioKernels).parseIndexes(batch, text, count, this.#codes, this.#otherRows);
    if (numOthers > 0 && (respell || this.#kind === "index"))
      return this.#encodeOthers(call.copyOut(Int32Array, this.#codes, count), cells, respell);
    if (numOthers > 0) {
      call
        .kernels(ioKernels)
        .codeLabels(this.table.address, batch, text, numOthers, this.#otherRows, this.#codes, this.#tally);
      const { numWords, numNewWords, firstWord, firstEmpty } = call.read(records.LabelTally, this.#tally);
      if (firstEmpty !== NONE) throw this.#refusal(cells, firstEmpty);
      this.#words.cells += numWords;
      this.#words.distinct += numNewWords;
      const advice = 'mend the row, or give ids: "label" if it is a node';
      if (firstWord !== NONE)
        this.#words.first ??= cells.blame(
          firstWord,
          `is not an integer like the other ids; ${advice}`,
          give("ids", "label"),
        );
    }
    return call.view(Int32Array, this.#codes, count);
  }

  /** Gives the cells whose code is NONE a second try, in their plain spelling. */
  #encodeOthers(codes: Int32Array, cells: Cells, respell: Respell | undefined): Int32Array {
    const rows = [...codes.keys()].filter((row) => codes[row] === NONE);
    if (!respell) throw this.#refusal(cells, rows[0]);
    const texts = rows.map((row) => respell(cells.textAt(row)));
    this.#load(
      texts,
      (i, ...problem) => cells.blame(rows[i], ...problem),
      (again, first) => {
        for (const [i, code] of this.#encode(again, undefined).entries()) codes[rows[first + i]] = code;
      },
    );
    return codes;
  }

  #refusal({ textAt, blame }: Cells, row: number): HopkitError {
    if (textAt(row) === "") return blame(row, `is empty, but must name a ${this.noun}`);
    if (this.#kind === "index")
      return blame(row, `is not an integer from 0 to ${INT32_MAX - 1}, as ids: "index" needs`);
    const isIndex = /^(0|[1-9]\d{0,9})$/.test(textAt(row));
    const problem = `is not among the labels given for ${this.name}`;
    if (!isIndex) return blame(row, problem);
    return blame(row, `${problem}; if it is a position among them, give ids: "index"`, give("ids", "index"));
  }

  #largestWith(codes: Int32Array): number {
    let { largest } = this;
    for (let first = 0; first < codes.length; first += LABELS_PER_BATCH) {
      const part = codes.subarray(first, first + LABELS_PER_BATCH);
      this.call.copyTo(this.#codes, part);
      largest = Math.max(largest, this.call.kernels(ioKernels).largestOf(this.#codes, part.length));
    }
    return largest;
  }

  #isBeyond(code: number): boolean {
    return code >= (this.numNodes ?? INT32_MAX) && (this.#kind === "index" || this.#isPositional);
  }

  #admit(codes: Int32Array, blame: Blame): Int32Array {
    const largest = this.#largestWith(codes);
    const beyond = this.#isBeyond(largest) ? codes.findIndex((code) => this.#isBeyond(code)) : NONE;
    if (beyond !== NONE) throw blame(beyond, `is not among the ${this.numNodes} nodes that were given`);
    this.largest = largest;
    this.numCells += codes.length;
    return codes;
  }

  #looksLikeIndexes(columns: IdColumn[]): boolean {
    if (this.table.count > 0) return false;
    const range = this.largest + 1;
    if (this.#isPositional || range <= (this.numNodes ?? 0)) return true;
    if (range > 2 * this.numCells) return false;
    const hasZero = (column: IdColumn): boolean => {
      for (const codes of column.chunks()) if (codes.includes(0)) return true;
      return false;
    };
    return columns.some(hasZero) && 2 * countDistinct(columns, range, range / 2) >= range;
  }
}

/** Of integers below `range`. It may stop once it has counted `enough`. */
export function countDistinct(columns: IdColumn[], range: number, enough = range): number {
  const isSeen = newArray(Uint8Array, range, "the ids");
  let numSeen = 0;
  for (const column of columns) {
    for (const codes of column.chunks()) {
      for (let i = 0, { length } = codes; i < length; i++) {
        numSeen += 1 - isSeen[codes[i]];
        isSeen[codes[i]] = 1;
      }
      if (numSeen >= enough) return numSeen;
    }
  }
  return numSeen;
}
