// Works out from a file's first rows how its cells are separated and quoted.

import { withScratch } from "../../engine/common.js";
import { give, show } from "../../errors.js";
import type { Advice } from "../errors.js";
import { type Dialect, type Line, Scanner, SPACES } from "./scanner.js";
import { isValue } from "./values.js";

/** The start of a file. */
export interface Opening {
  name: string;
  text: string;
  isWhole: boolean;
}

/** In order of preference. The last two are also found within labels, and so count for less. */
const DELIMITERS = new Map([
  ["\t", 1],
  [";", 1],
  ["|", 1],
  [",", 1],
  ["::", 0.55],
  [SPACES, 0.6],
]);
const MOST_SAMPLED = 1000;
/** What separates networkx's cells, if a line ends in a dictionary or is a row of tuples. */
const BEFORE_BRACKET = /^[^{].*?([ \t,;|])\{(?:['"].*)?\}\s*$|^\(.*\)([ \t,;|])\(.*\)\s*$/;

/** Whether a first cell could be a label, such as a hashtag, and not the start of a comment. */
export const isTag = (cell: string): boolean => /^([#%]|\/\/)[^\s#%/]/.test(cell);

export function sampleLines(opening: Opening, dialect: Dialect): { lines: Line[]; fault?: unknown } {
  const lines: Line[] = [];
  try {
    withScratch((call) => {
      const scanner = new Scanner(call, opening, dialect, { firstLine: 0 });
      let unmarked = 0;
      scanner.scan(new TextEncoder().encode(opening.text), opening.isWhole ? "whole" : "cut", () => {
        for (let row = 0; row < scanner.count && unmarked < MOST_SAMPLED; row++)
          if (scanner.field(row, "numFilled") > 0 && !lines[lines.push(scanner.lineAt(row)) - 1].isMarked) unmarked++;
      });
    });
    return { lines };
  } catch (fault) {
    return { lines, fault };
  }
}

/** The number of cells that most lines have, of those with at least `minWidth`. 0 if there are none. */
export function commonWidth(lines: Line[], minWidth: number): number {
  const counts = new Map<number, number>();
  let [best, most] = [0, 0];
  for (const { cells } of lines) {
    const count = (counts.get(cells.length) ?? 0) + 1;
    counts.set(cells.length, count);
    if (cells.length >= minWidth && count > most) [best, most] = [cells.length, count];
  }
  return best;
}

/** Quotes are escaped by a backslash only if that mends what doubling leaves broken. */
function withQuoting(opening: Opening, dialect: Dialect): Dialect {
  if (dialect.quoting || !opening.text.includes('\\"')) return dialect;
  const [isDoubled, isEscaped] = (["double", "backslash"] as const).map((quoting) => {
    const { lines, fault } = sampleLines(opening, { ...dialect, quoting });
    return !fault && !lines.some(({ hasStrayQuote, isMarked }) => hasStrayQuote && !isMarked);
  });
  return { ...dialect, quoting: isEscaped && !isDoubled ? "backslash" : "double" };
}

function bracketDelimiter({ text, isWhole }: Opening): string | undefined {
  const lines = text.split(/[\r\n]+/).filter((line) => /^\s*[^\s#%]/.test(line));
  // The first may be a header, and the last may be cut.
  const rows = lines.slice(Number(lines.length > 2), isWhole ? undefined : -1);
  const matches = rows.map((line) => BEFORE_BRACKET.exec(line.slice(0, 500) + line.slice(500).slice(-2)));
  return matches.every(Boolean) ? (matches[0]?.[1] ?? matches[0]?.[2]) : undefined;
}

/** High if most lines have one width under the delimiter, and higher if they then hold only numbers. */
function score(opening: Opening, dialect: Dialect, minWidth: number): { points: number; hasValues: boolean } {
  const { delimiter } = dialect;
  const { lines, fault } = sampleLines(opening, dialect);
  const rows = lines.filter(({ isMarked, cells }) => !isMarked || isTag(cells[0])).slice(-200);
  const width = commonWidth(rows, Math.max(minWidth, 2));
  const even = rows.filter(({ cells }) => cells.length === width);
  const stray = even.filter(({ hasStrayQuote }) => hasStrayQuote);
  const numeric = even.filter(({ cells }) => cells.every(isValue));
  // A list of names, one to a line, may well have spaces in it.
  const isRow = ({ cells }: Line): boolean => isValue(cells[0]) || (width > 2 && cells.slice(1).every(isValue));
  const isList = delimiter === SPACES ? !even.some(isRow) : 2 * even.length <= rows.length;
  const isOut = (minWidth === 1 && isList) || (fault && rows.length < 2);
  return {
    points: isOut
      ? 0
      : ((DELIMITERS.get(delimiter) ?? 1) * (even.length - stray.length / 2) + numeric.length / 2) / (rows.length || 1),
    hasValues: even.some(({ cells }) => cells.some(isValue)),
  };
}

export function findDialect(
  opening: Opening,
  { delimiter: given, ...rules }: Omit<Dialect, "delimiter"> & { delimiter: string | undefined },
  minWidth: number,
): Dialect & { doubt?: Advice | undefined } {
  if (rules.quoting === "postgres") return { ...rules, delimiter: given ?? "\t" };
  const beforeBracket = rules.keepsEveryRow ? undefined : bracketDelimiter(opening);
  const known = given ?? /^"?sep=([^\r\n])"?[\r\n]/i.exec(opening.text)?.[1] ?? beforeBracket;
  if (known) return withQuoting(opening, { ...rules, delimiter: known, groupsBrackets: beforeBracket === known });

  const [best, next] = [...DELIMITERS.keys()]
    .filter((delimiter) => delimiter === "\t" || delimiter === SPACES || opening.text.includes(delimiter))
    .map((delimiter) => withQuoting(opening, { ...rules, delimiter }))
    .map((dialect) => ({ dialect, ...score(opening, dialect, minWidth) }))
    .sort((a, b) => b.points - a.points);
  // Nobody puts a tab in a label, and a comma before a space is prose.
  const isTied = best.points >= 1 && best.points === next.points && best.dialect.delimiter !== "\t";
  const isClose = best.dialect.delimiter === SPACES && next.dialect.delimiter === "::" && next.points >= 0.55;
  if (!isClose && (!isTied || best.hasValues || opening.text.includes(`${next.dialect.delimiter} `)))
    return best.dialect;
  const [taken, other] = [best, next].map(({ dialect }) => show(dialect.delimiter));
  return {
    ...best.dialect,
    doubt: [`it is split at ${taken}, but ${other} would do as well; give delimiter`, give("delimiter")],
  };
}
