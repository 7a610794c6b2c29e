// A live graph's arrays, each in a region of its own, so that one can grow without the others.
import type { ArrayType, TypedArray } from "../check/arrays.js";
import type { Call } from "../engine/call.js";
import type { Region } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import type { Section } from "../graph/layout.js";

export type Mutable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

/** Arrays that hold plain numbers, and so can be copied into each other. */
export type Plain = Exclude<TypedArray, BigInt64Array | BigUint64Array>;

export interface Replacement {
  section: Section<Plain>;
  length: number;
  /** The section's own, unless given. */
  Type?: ArrayType<Plain>;
  /** Fills the new array, which holds anything until then. */
  fill(fresh: Plain, old: Plain): void;
}

export function emptySection<Instance extends TypedArray>(Type: ArrayType<Instance>): Section<Instance> {
  return { Type, offset: 0, length: 0 };
}

export class Arrays {
  readonly #regions = new Map<Section<Plain>, Region[]>();

  /** Gives all the sections new arrays or, if one does not fit, none. Their offsets are addresses. */
  replace(call: Call, replacements: readonly Replacement[]): void {
    const giveBack = (regions: Region[] = []): void => {
      for (const region of regions) call.memory.owner.pages.give(region);
    };
    const regions: Region[] = [];
    const addresses = call.keep(
      () => replacements.map(({ section, length, Type = section.Type }) => call.allocate(Type, length)),
      regions,
    );
    for (const [i, { section, length, Type = section.Type, fill }] of replacements.entries()) {
      const old = this.#regions.has(section)
        ? call.view(section.Type, section.offset as Address, section.length)
        : new Type(0);
      fill(call.view(Type, addresses[i], length), old);
      giveBack(this.#regions.get(section));
      this.#regions.set(section, [regions[i]]);
      Object.assign(section, { Type, offset: addresses[i], length });
    }
  }
}
