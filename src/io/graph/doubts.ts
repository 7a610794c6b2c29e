// The rules that doubt a table of edges. They go by the data: a name may add to a doubt, but never silences one.
import { give, show } from "../../errors.js";
import { type Advice, badFile } from "../errors.js";
import type { Input } from "../source.js";
import { eitherHeader, quote } from "../table/layout.js";
import type { Table } from "../table/table.js";
import { isValue } from "../table/values.js";
import { hasAny } from "./column.js";
import { isDictionary } from "./dictionaries.js";
import type { EdgeList, FileOptions } from "./edge-list.js";
import { leadsToOtherRows, Sampled, surveyEnds } from "./evidence.js";
import { isEdgeHeader, namesDiffer, type Picked, stem } from "./pick-columns.js";

const MOST_COMPARED = 8;
/** With fewer rows or ids than this, a pattern may be chance, and counts only if the names bear it out. */
const FEWEST_TO_JUDGE = 20;

interface Evidence {
  edges: EdgeList;
  picked: Picked;
  src: Sampled;
  dst: Sampled;
  /** The other columns that could hold ids. */
  others: Sampled[];
  /** Only for text. */
  table?: Table | undefined;
}

interface Rule {
  /** A refusal needs only the first rows, and comes before the rest is read. */
  verdict: "refuse" | "warn";
  /** The options that settle the matter. Of the rules with the same first option, only the first that applies speaks. */
  unless: (keyof FileOptions)[];
  sees(evidence: Evidence): Advice | undefined;
}

const RULES: Rule[] = [
  { verdict: "refuse", unless: ["columns"], sees: matrix },
  { verdict: "refuse", unless: ["header"], sees: headerWithValues },
  { verdict: "refuse", unless: ["columns", "relationColumn"], sees: triples },
  { verdict: "warn", unless: ["columns"], sees: betterEnds },
  { verdict: "warn", unless: ["columns"], sees: rowIds },
  { verdict: "warn", unless: ["columns"], sees: twoTypes },
  { verdict: "warn", unless: ["header"], sees: headerAmongNodes },
  { verdict: "warn", unless: ["header"], sees: firstRowApart },
];

/** A square of numbers with the same names along both sides, or a bare one that is symmetric. */
function matrix({ table }: Evidence): Advice | undefined {
  if (!table || table.width < (table.names ? 3 : 4)) return undefined;
  const rows = table.sample.map(({ cells }) => cells);
  const top = (table.names ?? table.titles.at(-1)?.cells ?? rows.shift() ?? []).slice(1 - table.width);
  const isNamed = rows.length > 1 && rows.every(([name, ...rest], i) => name === top[i] && rest.every(isValue));
  const isSymmetric = table.sample.every(({ cells }, i, all) => all.every((row, j) => row.cells[i] === cells[j]));
  // The first rows may be only the top of a large one.
  if (!(isNamed || (isSymmetric && !table.names)) || rows.length < Math.min(top.length, 5)) return undefined;
  return ["it is a matrix; write a row for each edge, or give columns if it has that already", give("columns")];
}

/** A first row with a fault in one cell passes for a header. pandas, though, does write ",0,1" as one. */
function headerWithValues({ table, edges }: Evidence): Advice | undefined {
  const names = table?.names;
  if (!names || isEdgeHeader(names, edges) || names.every((name, i) => name === (i ? `${i - 1}` : "")))
    return undefined;
  if (!table.valueColumns.some((column) => names[column] && isValue(names[column]))) return undefined;
  return eitherHeader(`line ${table.headerLine} is ${show(names.join(" "))}, which could be a header or a bad row`);
}

/** Knowledge graphs have the relation, of which there are few, between the two nodes. */
function triples({ table, src, dst, others: [third] }: Evidence): Advice | undefined {
  if (!table || table.names || table.width !== 3 || !third || isDictionary(third.cells[0])) return undefined;
  if (!dst.isText || src.isText !== third.isText || dst.distinct.size >= third.distinct.size) return undefined;
  return [
    "its three columns could be a head, a relation and a tail; give relationColumn: 1, or columns: [0, 2] or [0, 1]",
    give("relationColumn", 1),
    give("columns", [0, 2]),
    give("columns", [0, 1]),
  ];
}

/** The two ends of edges within one type share their values, or in a large graph their range. */
function betterEnds({ edges, picked, src, dst, others }: Evidence): Advice | undefined {
  if (!picked.isByPosition || edges.source !== edges.target) return undefined;
  const areAlike = (a: Sampled, b: Sampled): boolean =>
    Math.min(a.distinct.size, b.distinct.size) >= FEWEST_TO_JUDGE && Math.abs(a.largest / b.largest - 1) < 0.1;
  const isBetter = (a: Sampled, b: Sampled): boolean => {
    // Small integers, such as weights, meet ids by chance. Words do not.
    const isTelling = b.isText ? a.shared(b) > 0 : a.shared(b) >= 3 && a.overlap(b) >= 0.5;
    if (isTelling && a.overlap(b) > 2 * src.overlap(dst)) return true;
    return a === src && areAlike(a, b) && src.largest > 4 * dst.largest && !src.rises;
  };
  const pair = others.flatMap((other) => [dst, src].map((end) => [end, other])).find(([a, b]) => isBetter(a, b));
  if (!pair) return undefined;
  const [from, to, a, b] = [src, dst, ...pair].map(({ column }) => picked.called(column));
  const columns = pair.map(({ column }) => column);
  const advice = `give columns: [${columns.join(", ")}], or relationColumn if one names relations`;
  return [
    `edges are taken from ${from} to ${to}, but ${a} and ${b} have more ids in common; ${advice}`,
    give("columns", columns),
    give("relationColumn"),
  ];
}

/** A first column that never repeats, and that the second does not lead back to, numbers the rows. */
function rowIds({ edges, picked, src, dst, others }: Evidence): Advice | undefined {
  const numRows = src.cells.length;
  if (!picked.isByPosition || numRows < 3 || !src.neverRepeats || leadsToOtherRows(src, dst)) return undefined;
  const [first, second] = [picked.names[src.column], picked.names[dst.column]];
  const isNamedSo = /id$/i.test(first) && (stem(first) === "" || /^(name|title|label|description|text)$/i.test(second));
  // The first rows of a large graph seldom repeat a source either.
  const holdsForAll =
    src.rises || (!dst.neverRepeats && Math.max(numRows, edges.source.table.count) >= edges.src.length);
  const isEnough = numRows >= FEWEST_TO_JUDGE || (picked.hasHeader && src.rises && src.shared(dst) < numRows - 1);
  if (!isNamedSo && !(holdsForAll && isEnough && others.length > 0)) return undefined;
  const doubt = `each row has its own ${picked.called(src.column)}, so that may be a row id, or this a table of things`;
  return [`${doubt}; give columns to say which two are the ends of edges`, give("columns")];
}

/** Two columns that each fill a range of their own, from 0 or 1, are two node types. Labels do not collide. */
function twoTypes({ edges, picked, src, dst }: Evidence): Advice | undefined {
  if (edges.source !== edges.target || edges.source.table.count > 0) return undefined;
  const names = [picked.names[src.column], picked.names[dst.column]];
  const isNamedSo = picked.hasHeader && picked.isByPosition && namesDiffer(names[0], names[1]);
  // Most graphs show in their last rows that both ends span one range, which saves the pass.
  const reachTop = [edges.src, edges.dst].every((ids) => hasAny(ids, (id) => id > 0.98 * edges.source.largest));
  if (reachTop && !isNamedSo) return undefined;

  const { ranges, steps } = surveyEnds(edges);
  const [[narrow, wide], [down, loops, up]] = [ranges, steps];
  // Trees, citations and undirected lists go one way, and ranges that do not meet merge nothing.
  if (loops + Math.min(down, up) === 0) return undefined;
  const isLarge = wide.largest >= FEWEST_TO_JUDGE;
  const gap = wide.largest - narrow.largest;
  const isUneven = gap > 2 && gap >= 0.2 * wide.largest;
  // Where both are full, even a small gap at the top is no chance.
  const areFull = gap > 0.02 * wide.largest && ranges.every(({ least, filled }) => least <= 1 && filled >= 0.98);
  const isOwn = narrow.least <= 1 && narrow.filled >= 0.9 && (wide.filled >= 0.6 || gap > 3 * narrow.largest);
  const isShown = (isUneven && isLarge && isOwn) || (areFull && gap > 2 && edges.src.length >= 3 * wide.largest);
  const isHinted = isUneven || areFull || loops > 0 || (!isLarge && names.every((name) => /id$/i.test(name)));
  if (!isShown && !(isNamedSo && isHinted)) return undefined;
  const taken = `${picked.called(src.column)} and ${picked.called(dst.column)} are taken as one kind of node`;
  const advice = `name the relation, as in user:rates:film; if not, give columns: [${src.column}, ${dst.column}]`;
  return [
    `${taken}, so equal ids are merged; if they are two node types, ${advice}`,
    give("source"),
    give("columns", [src.column, dst.column]),
  ];
}

function headerAmongNodes({ table, edges: { source, target }, picked }: Evidence): Advice | undefined {
  if (!table?.names || source.labels || target.labels) return undefined;
  if (!source.has(picked.names[picked.src]) || !target.has(picked.names[picked.dst])) return undefined;
  const doubt = `the header on line ${table.headerLine} has the names of two nodes`;
  return eitherHeader(`${doubt}, so it is a row, or is repeated further down and must be deleted there`);
}

/** Counts, column numbers and unknown names all pass for a first edge. */
function firstRowApart({ table, edges, src, dst }: Evidence): Advice | undefined {
  if (!table || table.names || table.counts || table.sample.length < 2) return undefined;
  const [first, ...rest] = table.sample;
  const { cells } = first;
  const numLater = edges.src.length - 1;
  const idsAfter = (row: number): string[] => [src, dst].flatMap((end) => end.cells.slice(row + 1));
  const isIsolated = (row: number): boolean => [src, dst].every((end) => !idsAfter(row).includes(end.cells[row]));
  const could = (what: string): Advice =>
    eitherHeader(`line ${first.line} is read as an edge, but ${quote(first)} could be ${what}`);

  // Nodes come before edges, and no id passes their number.
  const [numNodes, numEdges] = [cells[0], cells[cells.length === 3 && cells[0] === cells[1] ? 2 : 1]].map(Number);
  if (numLater > 1 && [numEdges, 2 * numEdges].includes(numLater) && idsAfter(0).every((id) => Number(id) <= numNodes))
    return could("the numbers of nodes and edges");
  if (!isIsolated(0)) return undefined;
  const hasFractions = numLater > 1 && cells.some((_, column) => rest.every((row) => /[.,]/.test(row.cells[column])));
  if (
    cells.every((cell, i) => cell === `${i}`) &&
    (hasFractions || idsAfter(0).every((id) => Number(id) > cells.length))
  )
    return could("a header of column numbers");
  // Only where most rows share their nodes does one that shares none stand out.
  const isDense = numLater >= FEWEST_TO_JUDGE && ![1, 2, 3, 4, 5].some(isIsolated);
  const areNumbered = src.cells[0].endsWith("1") && src.cells[0].replace(/1$/, "2") === dst.cells[0] && !isIsolated(1);
  return !cells.some(isValue) && (isDense || areNumbered) ? could("a header, since its nodes are its own") : undefined;
}

/** `sample` is the first rows, as text. The rules that warn need all the edges to have been read. */
export function doubtColumns(
  input: Input,
  edges: EdgeList,
  picked: Picked,
  sample: readonly (readonly string[])[],
  { table, verdict = "warn" }: { table?: Table; verdict?: Rule["verdict"] } = {},
): void {
  if (sample.length === 0) return;
  const cellsOf = (column: number): string[] => sample.map((cells) => cells[column] ?? "");
  const compared = [picked.src, picked.dst, ...picked.others].slice(0, MOST_COMPARED);
  const [src, dst, ...rest] = compared.map((column) => new Sampled(cellsOf(column), column));
  const others = rest.filter(({ isText, largest }) => largest >= 0 || isText);
  const raised = new Set<string>();
  for (const { unless, sees } of RULES.filter((rule) => rule.verdict === verdict)) {
    if (raised.has(unless[0]) || unless.some((option) => edges.options[option] !== undefined)) continue;
    const doubt = sees({ edges, picked, src, dst, others, table });
    if (!doubt) continue;
    if (verdict === "refuse") throw badFile(input, ...doubt);
    raised.add(unless[0]);
    input.warn(...doubt);
  }
}
