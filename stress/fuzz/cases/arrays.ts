// Shuffles and tensors.
import assert from "node:assert/strict";
import type { Ids, ShuffleOptions } from "hopkit";
import type { PlainCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawIds, drawTypedArray, dressIds, idsOf, type TypedArray, typedArrayOf } from "../inputs/arrays.js";
import { assertWithin } from "../oracle/model.js";

function drawShuffleOptions(dice: Dice, count: number): ShuffleOptions {
  const offsets = (): number[] => drawIds(dice, 1 + dice.size(40), count + 1).sort((a, b) => a - b);
  return { offsets: dice.maybe(() => dressIds(dice, offsets())), seed: dice.seed() };
}

function assertShuffled(after: ArrayLike<unknown>, before: ArrayLike<unknown>, offsets: Ids | undefined): void {
  assert.equal(after.length, before.length);
  const bounds = idsOf(offsets ?? [0, before.length]);
  assertWithin(bounds, before.length + 1);
  for (let i = 0; i < before.length; i++)
    if (i < bounds[0] || i >= bounds[bounds.length - 1]) assert.deepEqual(after[i], before[i]);
  for (let group = 1; group < bounds.length; group++) {
    const balances = new Map<unknown, number>();
    const add = (item: unknown, amount: number): unknown => balances.set(item, (balances.get(item) ?? 0) + amount);
    for (let i = bounds[group - 1]; i < bounds[group]; i++) {
      add(before[i], 1);
      add(after[i], -1);
    }
    assert(![...balances.values()].some(Boolean), "a group should keep its items");
  }
}

export const permutation: PlainCase<[number, ShuffleOptions | undefined], Int32Array> = {
  name: "permutation",
  generate(dice) {
    // Past 2^17, items go through buckets.
    const count = dice.chance(0.02) ? 2 ** 17 + dice.pick([0, 1, 7, 70_000]) : dice.size(5000);
    return [count, drawShuffleOptions(dice, count)];
  },
  verify: (order, [count, options]) => assertShuffled(order, times(count, Number), options?.offsets),
};

export const shuffle: PlainCase<[TypedArray | string[], ShuffleOptions | undefined], TypedArray | string[]> = {
  name: "shuffle",
  generate(dice) {
    const count = dice.size(1100);
    return [dice.chance() ? drawTypedArray(dice, count) : times(count, String), drawShuffleOptions(dice, count)];
  },
  // Items may be anything, but objects are copied on the way to the oracle, which could not then match them up.
  mayBeMade: ([values]) => !Array.isArray(values) || values.every((item) => typeof item !== "object"),
  verify(shuffled, [values, options]) {
    assert.equal(shuffled.constructor, values.constructor);
    assertShuffled(shuffled, values, options?.offsets);
  },
};

export const toEdgeIndex: PlainCase<[{ src: Ids; dst: Ids }], BigInt64Array> = {
  name: "toEdgeIndex",
  generate(dice) {
    const count = dice.size(300);
    const [src, dst] = times(2, () => dressIds(dice, drawIds(dice, count, dice.pick([100, 2 ** 31 - 1]))));
    return [{ src, dst }];
  },
  verify(edgeIndex, [{ src, dst }]) {
    assert.equal(src.length, dst.length);
    assert.deepEqual(edgeIndex, BigInt64Array.from([...src, ...dst], BigInt));
  },
};

export const gatherRows: PlainCase<[TypedArray, number, Ids, { fill?: number | bigint }?], TypedArray> = {
  name: "gatherRows",
  generate(dice) {
    const [numRows, width] = [dice.size(70), 1 + dice.size(70)];
    const [features, rows] = [drawTypedArray(dice, numRows * width), drawIds(dice, dice.size(70), numRows)];
    if (dice.chance(0.2)) return [features, width, [...rows, -1], { fill: dice.below(9) }];
    return [features, width, dressIds(dice, rows)];
  },
  verify(rows, [features, width, ids, { fill } = {}]) {
    assertWithin(
      idsOf(ids).filter((row) => row !== -1 || fill === undefined),
      features.length / width,
    );
    const expected = idsOf(ids).flatMap((row) => times(width, (column) => features[row * width + column] ?? fill));
    assert.deepEqual(rows, typedArrayOf(features[Symbol.toStringTag], expected));
  },
};
