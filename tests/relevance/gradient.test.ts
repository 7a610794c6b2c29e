// The step is not public, so this calls the kernel in the built module.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../support/graphs";

const memory = new WebAssembly.Memory({ initial: 2 });
const { descend } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync("dist/hopkit.wasm")), {
  env: { memory },
  host: { allocate() {}, release() {} },
}).exports;

let top = 2 ** 16;
function place(Type, values) {
  const array = new Type(memory.buffer, top, values.length);
  array.set(values);
  top += Math.ceil(array.byteLength / 16) * 16;
  return array;
}

/** word2vec's step for one pair and its negatives. */
function plainStep(input, outputs, labels, rates) {
  const gains = outputs.map((output, k) => {
    const dot = output.reduce((sum, value, i) => sum + value * input[i], 0);
    return rates[k] * (labels[k] - 1 / (1 + Math.exp(-dot)));
  });
  return [
    input.map((value, i) => outputs.reduce((sum, output, k) => sum + gains[k] * output[i], value)),
    ...outputs.map((output, k) => output.map((value, i) => value + gains[k] * input[i])),
  ];
}

test.each([
  [4, 1],
  [12, 0.01],
  [100, 1],
  [128, 2],
])("a step equals the plain one, in %d dimensions with values up to %d", (dim, largest) => {
  const random = seededRandom(dim);
  const before = Array.from({ length: 7 }, () => Array.from({ length: dim }, () => largest * (2 * random() - 1)));
  const [labels, rates] = [
    [1, 0, 0, 0, 0, 0, 0, 0],
    [0.1, 0.1, 0.1, 0, 0.1, 0.1, 0, 0],
  ];
  const rows = before.map((row) => place(Float32Array, row));
  const addressesOf = (arrays) =>
    place(
      Uint32Array,
      arrays.map(({ byteOffset }) => byteOffset),
    );
  const group = addressesOf([addressesOf(rows.slice(1)), place(Float32Array, labels), place(Float32Array, rates)]);
  descend(rows[0].byteOffset, group.byteOffset, dim);

  const expected = plainStep(before[0], before.slice(1), labels, rates);
  const errors = rows.flatMap((row, k) => Array.from(row, (value, i) => Math.abs(value - expected[k][i])));
  expect(Math.max(...errors)).toBeLessThan(2e-5 * largest);
});
