// How OBJ and OFF files start.
import { tidyHead } from "../../foreign.js";
import type { Input } from "../../source.js";

export const OBJ_KEYWORD =
  /^(v[ntp]?|fo?|[lpogs]|mg|(mtl|map)lib|use(mtl|map)|cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con|bevel|[cd]_interp|lod|(shadow|trace)_obj|[cs]tech)$/i;

const NUMBER = String.raw`[-+.\d][-+.,\de]*`;
const VERTEX = new RegExp(`^v( ${NUMBER}){3,7}$`, "i");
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
  // The last may be cut off, in its keyword too.
  const isObj = lines.slice(0, -1).every((line) => OBJ_KEYWORD.test(line.split(" ", 1)[0]));
  const numVertices = lines.filter((line) => VERTEX.test(line)).length;
  return isObj && numVertices >= Math.min(3, Math.max(1, lines.length)) ? lines : undefined;
}
