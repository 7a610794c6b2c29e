// One table of a database, as the reader of a format fills it.
import { suggest } from "../../check/suggest.js";
import type { Call } from "../../engine/call.js";
import { type HopkitError, invalid, show } from "../../errors.js";
import { LabelTable, labelList } from "../../graph/labels.js";
import { badFile } from "../errors.js";
import { AttributeColumns } from "../graph/attribute-columns.js";
import { Column } from "../graph/column.js";
import type { Input } from "../source.js";
import type { Decimal } from "../table/values.js";
import { namedColumns, type TableSpec } from "./options.js";

/** A column of references. They are looked up once all tables are read, since a table may refer to a later row. */
export interface Reference {
  readonly column: string;
  readonly target: string;
  /** Its distinct cells, and each row's number among them. */
  readonly cells: LabelTable;
  readonly codes: Column<Int32Array>;
}

const isInteger = (text: string): boolean => /^-?\d+$/.test(text);

export class NodeTable extends AttributeColumns {
  readonly keys: LabelTable | undefined;
  readonly references: Reference[];
  numRows = 0;
  /** The keys that are no integers. */
  readonly words = { count: 0, firstRow: 0, first: "" };
  /** How the file writes numbers, if that is known. */
  decimal: Decimal | undefined = ".";
  /** Which file a row is in, and where, as in "line 7". The reader sets it before it adds a row. */
  placeOf!: (row: number) => { input: Input; place: string };

  constructor(
    readonly call: Call,
    readonly options: TableSpec,
  ) {
    super();
    this.keys = options.key === undefined ? undefined : LabelTable.create(call);
    this.references = Array.from(options.references, ([column, target]) => ({
      column,
      target,
      cells: LabelTable.create(call),
      codes: new Column(Int32Array),
    }));
  }

  /** Checks the named columns against the file's, and gives the positions of the attributes and of those left out. */
  pickAttributes(input: Input, names: string[], usable: number[]): { kept: number[]; leftOut: number[] } {
    const named = namedColumns(this.options);
    for (const [column, option] of named) {
      if (names.includes(column)) continue;
      const problem = `${input.name} has no such column; ${suggest(column, names)}`;
      throw invalid(`tables.${this.options.name}.${option}`, `names ${show(column)}, but ${problem}`);
    }
    // A column with no name holds the row numbers of pandas or R.
    const others = [...names.keys()].filter((column) => names[column] !== "" && !named.has(names[column]));
    const kept =
      this.options.attributes?.map((name) => names.indexOf(name)) ?? others.filter((column) => usable.includes(column));
    const used = [...named.keys(), ...kept.map((column) => names[column])];
    const repeated = used.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
    if (repeated !== undefined) throw badFile(input, `it has two columns named ${show(repeated)}`);
    return { kept, leftOut: others.filter((column) => !kept.includes(column)) };
  }

  /** The key and the references. */
  get idColumns(): string[] {
    return [...namedColumns({ ...this.options, attributes: [] }).keys()];
  }

  /** The next rows of one of those columns. */
  addIds(name: string, texts: readonly string[]): void {
    if (name === this.options.key) this.addKeys(texts);
    for (const { column, cells, codes } of this.references)
      if (column === name) cells.find(labelList(texts, name), { addsMissing: true }, (ids) => codes.append(ids));
  }

  /** The keys of the next rows. */
  addKeys(texts: readonly string[]): void {
    const { keys, words } = this;
    const column = this.options.key as string;
    const firstRow = keys?.count ?? 0;
    for (const [i, text] of texts.entries()) {
      if (text === "") throw this.badCell(firstRow + i, column, text, "is empty, but each row needs a key");
      if (!isInteger(text) && words.count++ === 0) Object.assign(words, { firstRow: firstRow + i, first: text });
    }
    keys?.find(labelList(texts, "keys"), { addsMissing: true }, (ids, first) => {
      const repeat = ids.findIndex((id, i) => id !== firstRow + first + i);
      if (repeat < 0) return;
      const { input, place } = this.placeOf(ids[repeat]);
      const row = firstRow + first + repeat;
      const earlier = input === this.placeOf(row).input ? place : `${place} of ${input.name}`;
      throw this.badCell(row, column, texts[first + repeat], `is also the key of ${earlier}`);
    });
  }

  /** For example: `line 7 has "x" in column "user_id"`. */
  describeCell(row: number, column: string, text: string): { input: Input; cell: string } {
    const { input, place } = this.placeOf(row);
    return { input, cell: `${place} has ${show(text)} in column ${show(column)}` };
  }

  badCell(row: number, column: string, text: string, problem: string): HopkitError {
    const { input, cell } = this.describeCell(row, column, text);
    return badFile(input, `${cell}, which ${problem}`);
  }

  /** Says how the table was read, once it has been. */
  report(input: Input, columns: readonly string[]): void {
    const { name, key, references } = this.options;
    const list = (names: string[]): string => names.map(show).join(", ");
    const leftOut = columns.filter(
      (column) => column !== key && !references.has(column) && !this.attributes.has(column),
    );
    const kept = this.attributes.size > 0 ? `; attributes ${list([...this.attributes.keys()])}` : "";
    input.note(`the table ${name}${kept}${leftOut.length > 0 ? `; left out ${list(leftOut)}` : ""}`);
    // A few words among integers are far more often a total, a unit or a gap than keys.
    const { count, firstRow, first } = this.words;
    if (count === 0 || count > 3 || 2 * count > this.numRows) return;
    const odd = this.describeCell(firstRow, key as string, first);
    odd.input.warn(`${odd.cell}, which is no integer like the other keys; if that row is no ${name}, delete it`);
  }

  override release(): void {
    super.release();
    for (const { codes } of this.references) codes.release();
  }
}
