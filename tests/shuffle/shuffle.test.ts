import { permutation, shuffle } from "hopkit";
import { expect, test } from "vitest";
import { expectDistribution, expectFrequencies, orders, range, uniformOver } from "../support/distribution";
import { expectError } from "../support/errors";

test("all orders are equally likely, fixed points included", () => {
  expectDistribution((seed) => permutation(5, { seed }).join(), uniformOver(orders(range(5)).map(String)));
});

test("groups are shuffled independently, and items outside them stay", () => {
  const all = orders([..."bcd"]).flatMap((first) =>
    orders([..."ef"]).map((second) => ["a", ...first, ...second, "g"].join()),
  );
  expectDistribution((seed) => shuffle([..."abcdefg"], { offsets: [1, 4, 4, 6], seed }).join(), uniformOver(all));
});

test("a large permutation is one, and mixes across and within blocks", () => {
  const size = 2 ** 20;
  const order = permutation(size + 5, { offsets: [0, size], seed: 1 });
  expect(order.toSorted().every((id, i) => id === i)).toBe(true);
  const cells = uniformOver(range(1024));
  const pairs = range(size / 2);
  expectFrequencies(
    pairs.map((i) => 32 * ((2 * i) >> 15) + (order[2 * i] >> 15)),
    cells,
  );
  expectFrequencies(
    pairs.map((i) => 32 * (order[2 * i] >> 15) + (order[2 * i + 1] >> 15)),
    cells,
  );
  const places = new Int32Array(size + 5);
  for (const [place, id] of order.entries()) places[id] = place;
  expectFrequencies(
    pairs.map((i) => 32 * (places[2 * i] >> 15) + (places[2 * i + 1] >> 15)),
    cells,
  );
});

test("shuffle copies in the same type, in the order of permutation", () => {
  const values = BigInt64Array.of(0n, 1n, 2n, 3n, 4n, 5n);
  expect(shuffle(values, { seed: 2 })).toEqual(BigInt64Array.from(permutation(6, { seed: 2 }), BigInt));
  expect(values.join("")).toBe("012345");
  expect(permutation(0)).toEqual(new Int32Array());
});

test("bad input is named", () => {
  expectError(() => permutation(-1), "n is -1");
  expectError(() => permutation(3, { offsets: [0, 2, 1] }), "must not fall");
  expectError(() => permutation(3, { offsets: [0, 4] }), "offsets[1] is 4, but the input has 3 items");
  expectError(() => shuffle("abc"), "must be an array");
  expectError(() => permutation(2 ** 32), "GiB", "TOO_LARGE");
});
