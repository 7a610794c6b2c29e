// The long lists that all of a loader's batches have in common. Each is checked once on each thread, and becomes a lazy
// index, so that a batch does not pay for its length.
import type { Address } from "../engine/records.js";
import type { GraphCall, Index } from "./graph-call.js";

export type ListName = "exclude" | "links" | "avoid";

/** It survives `postMessage`. */
export interface Standing {
  /** Is part of the key of each of its indexes. */
  readonly key: string;
  readonly lists: Partial<Record<ListName, unknown>>;
  readonly checked: Partial<Record<ListName, unknown>>;
}

let numMade = 0;

export function createStanding(lists: Standing["lists"] = {}): Standing | undefined {
  const hasAny = Object.values(lists).some((list) => list !== undefined);
  return hasAny ? { key: `(loader ${numMade++})`, lists, checked: {} } : undefined;
}

/** A list that is either one call's own, or a loader's. */
export class LongList<Checked> {
  private constructor(
    readonly checked: Checked,
    private readonly key: string | undefined,
  ) {}

  /** Undefined if neither the loader nor the call has the list. */
  static check<Checked>(
    standing: Standing | undefined,
    name: ListName,
    given: unknown,
    check: (list: unknown) => Checked,
  ): LongList<Checked> | undefined {
    if (standing?.lists[name] === undefined)
      return given === undefined ? undefined : new LongList(check(given), undefined);
    standing.checked[name] ??= check(standing.lists[name]);
    return new LongList(standing.checked[name] as Checked, `${standing.key} ${name}`);
  }

  /** What kernels make of the list: for this call alone, or once for all of a loader's. */
  prepare<Kind>(call: GraphCall, what: string, build: Index<Kind>["build"]): Address<Kind> {
    if (this.key === undefined) return build(call, (allocate) => allocate());
    return call.index(`${this.key} ${what}`, (keep) => build(call, keep));
  }
}
