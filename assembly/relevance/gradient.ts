// One step of skip-gram with negative sampling: Mikolov et al., "Distributed Representations of Words and Phrases and
// their Compositionality" (2013), equation 4. An input row meets six output rows at once, so it is read only twice.

import { Slice } from "../engine/slice";

/** A vector, padded with zeros to a multiple of four. */
export type Row = Slice<f32>;

export const GROUP_SIZE: i32 = 6;

/** The output rows of a step. */
@unmanaged
export class OutputGroup {
  rows: Slice<Row>;
  // Eight each, of which six count.
  /** 1 for the node that was seen, and 0 for a negative. */
  labels: Slice<f32>;
  /** The learning rate, or 0 for a row that only fills the group. */
  rates: Slice<f32>;
}

function mulAdd(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** The sums of neighbouring lanes: two of `a`, and then two of `b`. */
function addPairs(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

/** Within 0.0001, from Lambert's continued fraction for tanh(x / 2). It reaches 0 and 1 at the bounds. */
function sigmoid(dots: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(dots, f32x4.splat(-9.94)), f32x4.splat(9.94));
  const square = f32x4.mul(x, x);
  const fourth = f32x4.mul(square, square);
  const above = mulAdd(
    mulAdd(f32x4.splat(8648640), square, f32x4.splat(277200)),
    fourth,
    f32x4.add(square, f32x4.splat(1512)),
  );
  const below = mulAdd(
    mulAdd(f32x4.splat(34594560), square, f32x4.splat(3991680)),
    fourth,
    mulAdd(f32x4.splat(50400), square, f32x4.splat(112)),
  );
  return f32x4.add(f32x4.splat(0.5), f32x4.div(f32x4.mul(x, above), below));
}

function gainsAt(group: OutputGroup, first: i32, dots: v128): v128 {
  const labels = group.labels.address(first);
  const rates = group.rates.address(first);
  return f32x4.mul(f32x4.sub(v128.load(labels), sigmoid(dots)), v128.load(rates));
}

/** Moves four values of an output row toward the input's, and returns `sum` plus their pull on the input. */
function exchange(sum: v128, output: usize, input: v128, gain: v128): v128 {
  const values = v128.load(output);
  v128.store(output, mulAdd(values, gain, input));
  return mulAdd(sum, gain, values);
}

export function descend(input: Row, group: OutputGroup, stride: i32): void {
  const start = input.address(0);
  const bytes = <usize>stride * 4;
  const rows = changetype<Slice<usize>>(group.rows);
  const row0 = rows[0];
  const row1 = rows[1];
  const row2 = rows[2];
  const row3 = rows[3];
  const row4 = rows[4];
  const row5 = rows[5];

  let dot0 = f32x4.splat(0);
  let dot1 = dot0;
  let dot2 = dot0;
  let dot3 = dot0;
  let dot4 = dot0;
  let dot5 = dot0;
  let at: usize = 0;
  do {
    const values = v128.load(start + at);
    dot0 = mulAdd(dot0, values, v128.load(row0 + at));
    dot1 = mulAdd(dot1, values, v128.load(row1 + at));
    dot2 = mulAdd(dot2, values, v128.load(row2 + at));
    dot3 = mulAdd(dot3, values, v128.load(row3 + at));
    dot4 = mulAdd(dot4, values, v128.load(row4 + at));
    dot5 = mulAdd(dot5, values, v128.load(row5 + at));
    at += 16;
  } while (at < bytes);
  const lastTwo = addPairs(dot4, dot5);
  const low = gainsAt(group, 0, addPairs(addPairs(dot0, dot1), addPairs(dot2, dot3)));
  const high = gainsAt(group, 4, addPairs(lastTwo, lastTwo));

  const gain0 = v128.shuffle<f32>(low, low, 0, 0, 0, 0);
  const gain1 = v128.shuffle<f32>(low, low, 1, 1, 1, 1);
  const gain2 = v128.shuffle<f32>(low, low, 2, 2, 2, 2);
  const gain3 = v128.shuffle<f32>(low, low, 3, 3, 3, 3);
  const gain4 = v128.shuffle<f32>(high, high, 0, 0, 0, 0);
  const gain5 = v128.shuffle<f32>(high, high, 1, 1, 1, 1);
  // If this loop could be skipped, V8 would move the sigmoids into it.
  at = 0;
  do {
    const values = v128.load(start + at);
    let sum = exchange(values, row0 + at, values, gain0);
    sum = exchange(sum, row1 + at, values, gain1);
    sum = exchange(sum, row2 + at, values, gain2);
    sum = exchange(sum, row3 + at, values, gain3);
    sum = exchange(sum, row4 + at, values, gain4);
    v128.store(start + at, exchange(sum, row5 + at, values, gain5));
    at += 16;
  } while (at < bytes);
}
