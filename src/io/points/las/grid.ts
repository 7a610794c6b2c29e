// LAS stores a coordinate as a 32-bit count of steps from an offset.
import { type FloatArray, newArray } from "../../../check/arrays.js";
import { invalid } from "../../../errors.js";
import type { Axis } from "./header.js";
import type { LasSettings } from "./settings.js";

const MOST_STEPS = 2 ** 31 - 1;

/** The coarsest power of ten, from a thousandth down, that keeps every digit. Failing that, the finest that fits. */
function chooseScale(values: FloatArray, offset: number, reach: number): number {
  const keepsDigits = (scale: number): boolean =>
    values.every((value) => {
      const back = Math.round((value - offset) / scale) * scale + offset;
      if (values instanceof Float32Array) return Math.fround(back) === value;
      return Math.abs(back - value) <= 2 * Number.EPSILON * (Math.abs(offset) + reach);
    });
  const finest = Math.min(Math.floor(Math.log10(MOST_STEPS / reach)), 300);
  for (let places = Math.min(3, finest); places <= finest; places++) {
    const scale = Number(`1e${-places}`);
    if (keepsDigits(scale) || (places === finest && places >= 3)) return scale;
  }
  throw invalid("points", `span ${2 * reach}, which LAS cannot hold in steps of 0.001; write PLY, or give las.scale`);
}

export function toGrid(values: FloatArray, axis: number, las: LasSettings): Axis & { steps: Int32Array } {
  let [least, most] = values.length > 0 ? [values[0], values[0]] : [0, 0];
  for (const value of values) [least, most] = [Math.min(least, value), Math.max(most, value)];
  if (!Number.isFinite(most - least))
    throw invalid(
      "points",
      `has a ${"xyz"[axis]} that is not finite, which LAS cannot hold; leave out such rows, or write PLY`,
    );
  const offset = las.offset?.[axis] ?? Math.round(least / 2 + most / 2) + 0;
  const scale = las.scale?.[axis] ?? chooseScale(values, offset, Math.max(most - offset, offset - least));
  const steps = newArray(Int32Array, values.length, "the LAS file");
  for (let row = 0; row < steps.length; row++) {
    const step = Math.round((values[row] - offset) / scale);
    steps[row] = step;
    if (steps[row] !== step)
      throw invalid(
        `points[${3 * row + axis}]`,
        `is ${values[row]}, out of reach of the scale ${scale} and offset ${offset}; leave those out of las`,
      );
  }
  const rounded = (value: number): number => Math.round((value - offset) / scale) * scale + offset;
  return { steps, scale, offset, least: rounded(least), most: rounded(most) };
}
