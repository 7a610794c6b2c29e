// Ids that a program has written as if they were measurements.
import { type Decimal, parseNumber } from "./values.js";

/** Integers as a float column, R or a spreadsheet writes them: "7.0", numpy's "7.000...e+00", "1e+05" and "1,007". */
const DRESSED_INTEGER =
  /^(\d+[.,]0+|\d\.\d{15,}e\+\d+|\d(\.\d+)?e\+\d\d|[1-9]\d{0,2}([., \u00a0\u202f]\d{3})+([.,]0+)?)$/;
const SCIENTIFIC = /^\d(?:\.(\d+))?E\+?(\d+)$/i;

/** "7" for "7.0". Other text stays as it is, and so does "1.000" if the decimal mark is unknown. */
export function plainInteger(text: string, decimal: Decimal | undefined): string {
  const [, decimals = "", exponent] = SCIENTIFIC.exec(text) ?? [];
  if (!DRESSED_INTEGER.test(text) && !(decimals.length >= Number(exponent))) return text;
  const marks: Decimal[] = decimal ? [decimal] : [".", ","];
  const [value, other = value] = marks.map((mark) => parseNumber(text, mark)).filter(Number.isSafeInteger);
  return value !== undefined && value === other ? String(value) : text;
}
