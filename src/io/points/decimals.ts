// Numbers that were written as text.

/** Also reads the ways in which C libraries spell NaN and infinity. Undefined if the text is no number. */
export function parseNumber(text: string): number | undefined {
  const value = Number(text);
  // Number() also takes nothing at all, and "0x1f".
  if (!Number.isNaN(value))
    return text === "" || (text[0] === "0" && text[1] > "9" && !/^0e/i.test(text)) ? undefined : value;
  if (/^[+-]?(nan(\(\w*\))?|1\.#(qnan|snan|ind)0*)$/i.test(text)) return Number.NaN;
  if (!/^[+-]?(inf|infinity|1\.#inf0*)$/i.test(text)) return undefined;
  return text[0] === "-" ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
}

/** Whether the nearest float32, printed with as many digits as `value` has, gives `value` again. */
function survivesFloat32(value: number): boolean {
  const single = Math.fround(value);
  if (single === value || Number.isNaN(value)) return true;
  if (single === 0 || !Number.isFinite(single)) return false;
  // Less what parsing the text into float64 may have added.
  const error = Math.abs(single - value) - Math.abs(value) * Number.EPSILON;
  if (error <= 0) return true;
  // The finest decimal place at which the error still rounds away. The value must have no digit beyond it.
  const places = Math.floor(Math.log10(0.5 / error));
  if (places < 0 && Number.isSafeInteger(value)) return false;
  const scaled = value * 10 ** places;
  return Math.abs(scaled - Math.round(scaled)) <= Math.abs(scaled) * 1e-15;
}

export const fitsFloat32 = (values: Float64Array): boolean => values.every(survivesFloat32);
