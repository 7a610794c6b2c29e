// The mark on attributes that hold dates, as seconds since 1970. Only readers set it.
import type { DateMark, NodeType } from "./layout.js";

/** What a reader gives to the builders in place of an attribute's array, to have it marked. */
export class Dates {
  constructor(
    readonly values: Float64Array,
    readonly mark: DateMark = "own",
  ) {}
}

export type DateMarks = ReadonlyMap<string, DateMark>;

export function marksOf({ dates, inheritedDates }: NodeType): DateMarks {
  return new Map(Array.from(dates, (name) => [name, inheritedDates.has(name) ? "inherited" : "own"]));
}

/** The marks in a builder's `attributes` argument, once that has been checked. */
export function marksIn(attributes: unknown): DateMarks {
  return new Map(
    Object.entries(attributes ?? {}).flatMap(([name, given]) => (given instanceof Dates ? [[name, given.mark]] : [])),
  );
}
