// The columns of a text table that become attributes.

import { give, HopkitError, show } from "../../errors.js";
import type { Advice } from "../errors.js";
import type { Input } from "../source.js";
import type { NumberOptions, Rows } from "../table/rows.js";
import type { Table } from "../table/table.js";
import { hasShortYear, hasValue, isMissing, isValue, presentCells } from "../table/values.js";
import type { AttributeColumns } from "./attribute-columns.js";
import { hasAny } from "./column.js";
import type { Picked } from "./pick-columns.js";

/** As most programs write them, and as PostgreSQL does. */
const BOOLEAN = /^(true|t|false|f)$/i;
/** Sums of money, shares, times of day and the like. */
const NEARLY_A_NUMBER = /^[-+(]?\p{Sc}? ?\d[\d.,:/ -]*(\p{Sc}|%|\)|[ap]m)?$/iu;

const mostly = (cells: string[], holds: (cell: string) => boolean): boolean =>
  2 * cells.filter(holds).length > cells.length;

/** The columns that hold numbers, and those that are mostly empty at first and so may. */
export function numericColumns(table: Table): number[] {
  return [...Array(table.width).keys()].filter(
    (column) => table.valueColumns.includes(column) || presentCells(table.sample, column).every(isValue),
  );
}

export function booleanColumns({ width, sample }: Table): number[] {
  const areBooleans = (cells: string[]): boolean => cells.length > 0 && cells.every((cell) => BOOLEAN.test(cell));
  return [...Array(width).keys()].filter((column) => areBooleans(presentCells(sample, column)));
}

function readBooleans(rows: Rows, column: number): number[] {
  return Array.from({ length: rows.count }, (_, row) => {
    const cell = rows.scanner.cell(row, column);
    if (BOOLEAN.test(cell)) return Number(/^t/i.test(cell));
    if (isMissing(cell)) return Number.NaN;
    throw rows.badCell(row, column, "is neither true nor false");
  });
}

const isPresent = (value: number): boolean => !Number.isNaN(value);
const mayBeValue = (cell: string): boolean => hasValue(cell) || NEARLY_A_NUMBER.test(cell);

export type Owner = AttributeColumns & { options: { attributes?: unknown } };

/** A fault in a column costs only that column, unless the caller has asked for it. */
export function leaveOut(input: Input, owner: Owner, name: string, fault: unknown, isLoss = true): void {
  if (owner.options.attributes || !(fault instanceof HopkitError) || fault.code !== "INVALID_FILE") throw fault;
  owner.dropAttribute(name);
  const text = `${show(name)} is left out: ${fault.message.slice(input.name.length + 2)}`;
  if (fault.option === "attributes") input.warn(text, ...fault.settledBy);
  else if (isLoss) input.warn(`${text}; mend it, or give attributes`, ...fault.settledBy, give("attributes"));
  else input.note(text);
}

export class AttributeReader {
  /** Said at the end, by attribute. */
  readonly #warnings = new Map<string, Advice>();
  readonly #columns: { column: number; name: string; mayRound: boolean }[];

  constructor(
    private readonly input: Input,
    private readonly owner: Owner,
    table: Table,
    picked: Pick<Picked, "attributes" | "leftOut" | "names">,
    private readonly booleans: number[] = [],
  ) {
    const isChosen = owner.options.attributes !== undefined;
    this.#columns = picked.attributes.map(({ column, name }) => {
      const cells = presentCells(table.sample, column);
      if (cells.some(hasShortYear)) {
        const order = `the ${table.isDayFirst === false ? "month" : "day"} first`;
        this.#warnings.set(name, [
          `${show(name)} has years of two digits, read as 1969 to 2068 with ${order}; write dates as YYYY-MM-DD`,
        ]);
      }
      owner.addAttribute(name);
      return { column, name, mayRound: mostly(cells, (cell) => /^-?\d{16,}$/.test(cell)) };
    });
    for (const column of isChosen ? [] : picked.leftOut) {
      const cells = presentCells(table.sample, column);
      if (!mostly(cells, (cell) => NEARLY_A_NUMBER.test(cell))) continue;
      const problem = `${show(picked.names[column])} is left out, since ${show(cells[0])} is not a plain number or a date`;
      this.#warnings.set(picked.names[column], [`${problem}; rewrite it, or give attributes`, give("attributes")]);
    }
  }

  read(rows: Rows): void {
    const { owner } = this;
    for (const { column, name, mayRound } of this.#columns) {
      const values = owner.attributes.get(name);
      if (!values) continue;
      const onRounded = (): void => {
        const doubt = `${show(name)} has integers beyond 2^53, which are rounded to 16 digits`;
        this.#warnings.set(name, [`${doubt}; to leave the column out, give attributes`, give("attributes")]);
      };
      const isBoolean = this.booleans.includes(column);
      const hooks: NumberOptions = {
        onDate: () => owner.dates.add(name),
        onRounded: mayRound ? onRounded : undefined,
        hadAny: (test) => hasAny(values, test),
      };
      try {
        values.append(isBoolean ? readBooleans(rows, column) : rows.numbers(column, hooks));
      } catch (error) {
        // Words in a column that was empty until then are no loss.
        const cells = Array.from({ length: rows.count }, (_, row) => rows.scanner.cell(row, column));
        const isLoss = isBoolean || hasAny(values, isPresent) || cells.some(mayBeValue);
        this.#warnings.delete(name);
        leaveOut(this.input, owner, name, error, isLoss);
      }
    }
  }

  finish(): void {
    for (const { name } of this.owner.options.attributes ? [] : this.#columns) {
      const values = this.owner.attributes.get(name);
      if (!values || hasAny(values, isPresent)) continue;
      this.owner.dropAttribute(name);
      this.input.note(`${show(name)} is left out, since it is empty`);
    }
    for (const warning of this.#warnings.values()) this.input.warn(...warning);
  }
}
