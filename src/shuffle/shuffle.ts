import { checkOffsets, type Ids, type TypedArray, typedArrayName } from "../check/arrays.js";
import { checkInteger, checkOptions, checkSeed } from "../check/values.js";
import { withScratch } from "../engine/common.js";
import { MEMORY_LIMIT } from "../engine/pages.js";
import { badValue, plural, tooLarge } from "../errors.js";
import { shuffleKernels } from "../kernels.js";
import { gatherRows } from "../tensors.js";

export interface ShuffleOptions {
  /** Items stay within their group, `offsets[i]` to `offsets[i + 1]`. Those outside every group stay in place. */
  offsets?: Ids | undefined;
  seed?: number | undefined;
}

/** The numbers 0 to n - 1, with every order equally likely. */
export function permutation(n: number, options?: ShuffleOptions): Int32Array {
  const given = checkOptions(options, "options", ["offsets", "seed"]);
  checkInteger(n, "n");
  if (4 * n > MEMORY_LIMIT) throw tooLarge(`a permutation of ${n}`, 4 * n);
  const offsets = given.offsets === undefined ? Int32Array.of(0, n) : checkOffsets(given.offsets, "offsets");
  const numGroups = offsets.length - 1;
  if (offsets[numGroups] > n)
    throw badValue(`offsets[${numGroups}]`, offsets[numGroups], `the input has ${plural(n, "item")}`);
  const seed = checkSeed(given.seed);
  return withScratch((call) =>
    call.copyOut(Int32Array, call.kernels(shuffleKernels).permutation(n, call.copyIn(offsets), numGroups, seed), n),
  );
}

/** A shuffled copy, in the order that `permutation` gives for the same options. */
export function shuffle<Values extends TypedArray>(values: Values, options?: ShuffleOptions): Values;
export function shuffle<Item>(values: readonly Item[], options?: ShuffleOptions): Item[];
export function shuffle(values: Ids, options?: ShuffleOptions): Ids;
export function shuffle(values: TypedArray | readonly unknown[], options?: ShuffleOptions): unknown {
  if (Array.isArray(values)) return Array.from(permutation(values.length, options), (from) => values[from]);
  if (!typedArrayName(values)) throw badValue("values", values, "must be an array or a typed array");
  return gatherRows(values as TypedArray, 1, permutation(values.length, options));
}
