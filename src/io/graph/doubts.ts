// Once a table has been read, asks whether its ids bear out the way that its columns and its first row were taken.
import { give, show } from "../../errors.js";
import type { Input } from "../source.js";
import { EITHER_HEADER, GIVE_HEADER, quote } from "../table/layout.js";
import type { Table } from "../table/table.js";
import { isMissing, isValue } from "../table/values.js";
import type { IdColumn } from "./column.js";
import type { EdgeList } from "./edge-list.js";
import { namesIdAndProperty, namesTwoTypes, type Picked } from "./pick-columns.js";

/** A byte has a bit for each. */
const MOST_COMPARED = 8;
const LARGEST_TALLIED = 2 ** 27;
const FEWEST_TO_JUDGE = 3;

/** For each set of columns, as bits, how many distinct values are in just those. */
type Tally = Uint32Array;

function tallyIntegers(columns: ArrayLike<number>[][], range: number): Tally {
  const masks = new Uint8Array(range);
  for (const [column, parts] of columns.entries())
    for (const part of parts) for (let i = 0; i < part.length; i++) masks[part[i]] |= 1 << column;
  const tally = new Uint32Array(256);
  for (let value = 0; value < range; value++) tally[masks[value]]++;
  return tally;
}

function tallyTexts(sample: readonly (readonly string[])[], columns: number[]): Tally {
  const masks = new Map<string, number>();
  for (const cells of sample)
    for (const [bit, column] of columns.entries())
      if (cells[column] && !isMissing(cells[column]))
        masks.set(cells[column], (masks.get(cells[column]) ?? 0) | (1 << bit));
  const tally = new Uint32Array(256);
  for (const mask of masks.values()) tally[mask]++;
  return tally;
}

/** The values that two columns share, as a part of all that they have. */
function overlap(tally: Tally, a: number, b: number): { shared: number; part: number } {
  const both = (1 << a) | (1 << b);
  let [shared, all] = [0, 0];
  for (const [mask, count] of tally.entries()) {
    if (mask & both) all += count;
    if ((mask & both) === both) shared += count;
  }
  return { shared, part: shared / (all || 1) };
}

/**
 * The two ends of edges within one type share many of their values. An edge id, a relation or a second type of node
 * does not. `sample` is the first rows, for what is not stored as a small integer.
 */
export function doubtColumns(
  input: Input,
  edges: EdgeList,
  picked: Picked,
  sample: readonly (readonly string[])[],
): void {
  if (!picked.isByPosition || edges.source !== edges.target || edges.src.length === 0) return;
  const { source, src, dst } = edges;
  const { names } = picked;
  const range = 2 * source.largest + 2;
  const isStored = source.table.count === 0 && range <= Math.min(LARGEST_TALLIED, 100 * source.numCells + 2 ** 16);
  const stored = picked.attributes
    .map(({ column, name }) => ({ column, values: edges.attributes.get(name)?.values }))
    .filter(({ values }) => isStored && values?.every((value) => value >>> 0 === value && value < range));
  const others = (isStored ? stored.map(({ column }) => column) : picked.others).slice(0, MOST_COMPARED - 2);
  const hasTwoNames = picked.hasHeader && namesTwoTypes(names[picked.src], names[picked.dst]);
  const mayListThings =
    namesIdAndProperty(names[picked.src], names[picked.dst]) &&
    new Set(sample.map((cells) => cells[picked.src])).size === Math.max(sample.length, FEWEST_TO_JUDGE);
  if (others.length === 0 && !hasTwoNames && !mayListThings) return;

  const columns = [picked.src, picked.dst, ...others];
  const parts = [src.blocks, dst.blocks, ...stored.map(({ values = [] }) => [values])].slice(0, MOST_COMPARED);
  const tally = isStored ? tallyIntegers(parts, range) : tallyTexts(sample, columns);
  const isText = (column: number): boolean => sample.some((cells) => !isValue(cells[column] ?? ""));
  const taken = overlap(tally, 0, 1);
  const called = (place: number): string =>
    picked.hasHeader ? show(names[columns[place]]) : `column ${columns[place]}`;
  for (let other = 2; other < columns.length; other++) {
    for (const end of [1, 0]) {
      const { shared, part } = overlap(tally, end, other);
      // Small integers, such as weights, meet ids by chance. Words do not.
      const isTelling = isText(columns[other]) ? shared > 0 : shared >= FEWEST_TO_JUDGE && part >= 0.5;
      if (!isTelling || part <= 2 * taken.part) continue;
      const advice = `give columns: [${columns[end]}, ${columns[other]}], or relationColumn if one names relations`;
      input.warn(
        `edges are taken from ${called(0)} to ${called(1)}, but ${called(end)} and ${called(other)} have more ids in common; ${advice}`,
        give("columns", [columns[end], columns[other]]),
        give("relationColumn"),
      );
      return;
    }
  }
  // Labels of two types do not collide, but integers do.
  if (hasTwoNames && taken.shared > 0 && !isText(picked.src)) {
    const advice = "if they are two node types, name the relation, as in user:rates:film; if not, give columns: [0, 1]";
    input.warn(
      `${called(0)} and ${called(1)} are taken as one kind of node, so equal ids are merged; ${advice}`,
      give("source"),
      give("columns", [0, 1]),
    );
  } else if (mayListThings) {
    const doubt = `each row has its own ${called(0)}, so this may be a table of things and not a list of edges`;
    input.warn(`${doubt}; if it has edges, give columns`, give("columns"));
  }
}

/** Whether the code in a row comes again after it, at either end. */
function recurs({ src, dst }: EdgeList, column: IdColumn, row: number): boolean {
  const [code] = column.subarray(row, row + 1);
  return [src, dst].some(({ blocks }) => blocks.some((block, i) => block.includes(code, i === 0 ? row + 1 : 0)));
}

function firstRowDoubt(edges: EdgeList, { sample }: Table, { src, dst }: Picked): string | undefined {
  const [{ cells }, ...rest] = sample;
  const numLater = edges.src.length - 1;
  const isIsolated = (row: number): boolean => !recurs(edges, edges.src, row) && !recurs(edges, edges.dst, row);
  if (cells.every((cell) => /^\d+$/.test(cell)) && numLater > 1) {
    // Nodes come before edges, and no id passes their number.
    const [numNodes, numEdges] = [cells[0], cells[cells.length === 3 && cells[0] === cells[1] ? 2 : 1]].map(Number);
    const isLargest = rest.every((row) => Math.max(Number(row.cells[src]), Number(row.cells[dst])) <= numNodes);
    if (isLargest && (numEdges === numLater || 2 * numEdges === numLater)) return "the numbers of nodes and edges";
  }
  if (cells.every((cell, column) => cell === String(column))) {
    const hasFractions = cells.some((_, column) => rest.every((row) => /[.,]/.test(row.cells[column])));
    const areLarger = rest.every((row) => Math.min(Number(row.cells[src]), Number(row.cells[dst])) > cells.length);
    return (hasFractions && numLater > 1 && isIsolated(0)) || (areLarger && isIsolated(0))
      ? "a header of column numbers"
      : undefined;
  }
  const areNumbered = cells[src].replace(/1$/, "2") === cells[dst] && cells[src] !== cells[dst];
  const isOutsider = !cells.some(isValue) && (areNumbered || numLater >= 20) && isIsolated(0) && !isIsolated(1);
  return isOutsider ? "a header, since no other row has its nodes" : undefined;
}

/** A header can pass for a row, and a row for a header. */
export function doubtHeader(input: Input, edges: EdgeList, table: Table, picked: Picked): void {
  const { names, sample, headerLine } = table;
  if (names) {
    const [from, to] = [names[picked.src], names[picked.dst]];
    const isMet = (name: string | undefined, ids: EdgeList["source"]): boolean =>
      name !== undefined && !ids.labels && ids.has(name);
    if (edges.options.header === undefined && isMet(from, edges.source) && isMet(to, edges.target))
      input.warn(
        `the header on line ${headerLine} has the names of two nodes; if it is repeated further down, delete that, or else ${GIVE_HEADER}`,
        ...EITHER_HEADER,
      );
  } else if (edges.options.header === undefined && sample.length > 1 && !table.counts) {
    const doubt = firstRowDoubt(edges, table, picked);
    if (doubt)
      input.warn(
        `line ${sample[0].line} is read as an edge, but ${quote(sample[0])} could be ${doubt}; ${GIVE_HEADER}`,
        ...EITHER_HEADER,
      );
  }
}
