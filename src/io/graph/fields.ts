// The fields of records, such as JSON objects, that become attributes.

import { give, HopkitError, refusal, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { parseDate } from "../table/values.js";
import type { AttributeColumns } from "./attribute-columns.js";

export type Fields = Record<string, unknown>;
type Kind = "number" | "date" | "other";

export const MOST_FIELDS = 2 ** 14;
/** Only dates that start with the year can be read in one way alone. */
const DATE = /^\d{4}([-/])\d\d?\1\d\d?([T ]\d\d?:[\d:.,]+ ?([ap]m|Z|UTC|GMT)?([-+][\d:]+)?)?$/i;

/** Undefined for a missing value. */
export function kindOf(value: unknown): Kind | undefined {
  if ((value ?? "") === "") return undefined;
  if (typeof value === "string") return DATE.test(value) ? "date" : "other";
  return typeof value === "number" || typeof value === "bigint" || typeof value === "boolean" ? "number" : "other";
}

/** Makes an attribute of each field that holds only numbers and booleans, or only dates. It is NaN where missing. */
export class FieldReader {
  numRows = 0;
  /** Of each field's first value, or "other" once it has been left out. */
  readonly kinds = new Map<string, Kind | undefined>();
  readonly #warnedOf = new Set<string>();
  #numCells = 0;

  /** `asked` gives the attribute's name for each field that the caller chose. Without it, all but `skipped` are tried. */
  constructor(
    private readonly input: Input | undefined,
    private readonly owner: AttributeColumns,
    private readonly skipped: readonly (string | undefined)[],
    private readonly asked?: ReadonlyMap<string, string>,
  ) {}

  read(records: readonly Fields[], placeOf: (row: number) => string): void {
    const { owner, kinds, asked } = this;
    const leaveOut = (field: string, row: number): void => {
      const problem = `${placeOf(row)} has ${show(records[row][field])} in ${show(field)}`;
      if (asked) throw badFile(this.input as Input, `${problem}, which must hold only numbers or only dates`);
      const advice = "to choose the fields, give attributes";
      if (!this.#warnedOf.has(field))
        this.input?.warn(
          `left out ${show(field)}, since it mixes kinds of value: ${problem}; ${advice}`,
          give("attributes"),
        );
      this.#warnedOf.add(field);
      kinds.set(field, "other");
      owner.dropAttribute(field);
    };
    for (const [row, record] of records.entries()) {
      for (const field of Object.keys(record)) {
        if (asked ? !asked.has(field) : this.skipped.includes(field)) continue;
        const kind = kindOf(record[field]);
        const first = kinds.get(field) ?? kind;
        if (first || asked) kinds.set(field, first);
        this.#numCells++;
        const isDateAmongText = first === "other" && kind === "date";
        if (kind && !isDateAmongText && (first !== kind || (asked && kind === "other"))) leaveOut(field, row);
      }
    }
    const kept = [...kinds].filter(([, kind]) => kind !== "other");
    const numRows = this.numRows + records.length;
    if (kinds.size > MOST_FIELDS || kept.length * numRows > 2 ** 24 + 64 * this.#numCells) {
      const held = `${kinds.size} fields, too many to give each of them room in ${numRows} rows`;
      throw new HopkitError("TOO_LARGE", `${this.input?.name ?? "the object"} has ${held}`);
    }
    for (const [field, kind] of kept) {
      const name = asked?.get(field) ?? field;
      const column = owner.attributes.get(name) ?? owner.addAttribute(name);
      if (kind === "date") owner.dates.add(name);
      const numbers = records.map((record, row) => this.#toNumber(record, field, () => placeOf(row)));
      column.append(new Float64Array(this.numRows - column.length).fill(Number.NaN));
      if (numbers.includes(undefined)) leaveOut(field, numbers.indexOf(undefined));
      else column.append(numbers as number[]);
    }
    this.numRows = numRows;
  }

  #toNumber(record: Fields, field: string, place: () => string): number | undefined {
    const value = (Object.hasOwn(record, field) ? record[field] : "") ?? "";
    if (typeof value === "string") return value === "" ? Number.NaN : parseDate(value, true);
    if (typeof value === "bigint" && (value > 2 ** 53 || value < -(2 ** 53)) && !this.#warnedOf.has(field)) {
      const problem = `${place()} has an integer beyond 2^53 in ${show(field)}`;
      if (!this.input) throw refusal(`${problem}, which cannot be stored exactly`);
      this.input.warn(`${problem}, which is rounded; to leave it out, give attributes`, give("attributes"));
      this.#warnedOf.add(field);
    }
    return Number(value);
  }
}
