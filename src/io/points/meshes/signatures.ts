// How OBJ and OFF files start.
import { tidyHead } from "../../foreign.js";
import type { Input } from "../../source.js";

export const OBJ_KEYWORD =
  /^(v[ntp]?|fo?|[lpogs]|mg|(mtl|map)lib|use(mtl|map)|cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con|bevel|[cd]_interp|lod|(shadow|trace)_obj|[cs]tech)$/i;

const NUMBER = String.raw`[-+.\d][-+.,\deE]*`;
const VECTOR = new RegExp(`^v(n?( ${NUMBER}){3,7}|t( ${NUMBER}){2,3})$`);
/** A row of a table, perhaps after a label. */
const ROW = new RegExp(String.raw`^(\S+ )?${NUMBER} ${NUMBER}`);
const OFF = new RegExp(
  String.raw`^(ST|C|N)*4?n?OFF(\s?\d+\s\d+( \d+)?\n(${NUMBER}( ${NUMBER}){2}|$)| BINARY|\s\d\n\d+ \d+)`,
);

export const startsAsOff = (input: Input): boolean => OFF.test(tidyHead(input));

/** The lines of the head, if they are those of an OBJ file. */
export function objLines(input: Input): string[] | undefined {
  const lines = tidyHead(input)
    .replace(/ ?#.*/g, "")
    .replace(/ ?\\\n/g, " ")
    .split("\n")
    .slice(0, -1);
  // Statements that OBJ lacks may occur, but not as a table's header or rows would.
  const fits = (line: string, at: number): boolean =>
    OBJ_KEYWORD.test(line.split(" ", 1)[0]) || (at > 0 && !ROW.test(line));
  return lines.some((line) => VECTOR.test(line)) && lines.every(fits) ? lines : undefined;
}
