// Reads a visitor's graph as their settings say, and decides what they leave open.
import { type Graph, HopkitError } from "hopkit";
import { type ReadGraphOptions, readGraph } from "hopkit/io";
import type { Note, OwnFile, Reading, Settings } from "../protocol.js";
import { readOptions } from "./read-options.js";

type Pair = [source: string, target: string];

interface Attempt {
  graph: Graph;
  notes: Note[];
}

interface Columns {
  /** Names, or positions if the table has no header. */
  ends: Pair;
  /** Empty without a header. */
  names: string[];
}

const UNNAMED_TYPES: Pair = ["source", "target"];
const ONE_WAY =
  "edges go one way. Samples follow them into the root, as a GNN's messages do, and walks and rankings follow them " +
  "out, so the two may share no node";
const SOURCE_NAME = /^(source|src|from|head|start|node)/i;
/** Rows that share no node have two nodes each. A table of things comes near that, and a graph does not. */
const MOST_NODES_PER_EDGE = 1.9;

const refusal = (text: string, ...options: string[]): HopkitError =>
  new HopkitError("INVALID_ARGUMENT", text, { settledBy: options.map((option) => ({ option })) });

const changed = ({ file, settings }: OwnFile, changes: Settings): OwnFile => ({
  file,
  settings: { ...settings, ...changes },
});

/** Reads the file as one node type, or with `types` as a relation between two. */
async function read({ file, settings }: OwnFile, types?: Pair): Promise<Attempt> {
  const { from, to, direction, relationColumn } = settings;
  const { options: shared, notes } = readOptions(settings);
  const options = {
    ...shared,
    columns: from || to ? [from ?? 0, to ?? 1] : undefined,
    attributes: settings.attributes === "none" ? [] : undefined,
    quoting: settings.quoting as ReadGraphOptions["quoting"],
    ids: settings.ids as ReadGraphOptions["ids"],
    format: settings.format as ReadGraphOptions["format"],
  };
  if (!types) {
    const undirected = direction === undefined ? undefined : direction === "both";
    return { graph: await readGraph(file, { ...options, relationColumn, undirected }), notes };
  }
  if (relationColumn) throw refusal("a relation column goes only with one node type", "types", "relationColumn");
  if (types[0] === types[1]) throw refusal("two node types need two names", "fromType", "toType");
  // With no way back, every walk would end after one step.
  const addReverse = direction !== "one";
  const graph = await readGraph({ [types.join(":to:")]: file }, { ...options, addReverse });
  return { graph: graph as Graph, notes };
}

/** The columns that the reader says it took. Undefined if the file is no table. */
function columnsIn(notes: Note[]): Columns | undefined {
  const columns = notes.find((note) => note.columns)?.columns;
  if (!columns) return undefined;
  const { names = [], source, target } = columns;
  return { ends: [source, target].map((end) => names[end] ?? String(end)) as Pair, names };
}

/** Whether the reader would have the file named as a relation between two node types. */
const asksForTypes = ({ option }: Note): boolean => option === "source";

/** "userId" and "movie_id" give "user" and "movie". */
function typesNamedBy(columns: Columns | undefined): Pair {
  if (!columns?.names.length) return UNNAMED_TYPES;
  const [source, target] = columns.ends.map((name) => name.replace(/[ _]id$|[ _]?I[dD]$|:/g, "").toLowerCase());
  return source && target && source !== target ? [source, target] : UNNAMED_TYPES;
}

function sharesNoId({ graph }: Attempt, columns: Columns | undefined): boolean {
  if (!columns?.names.length || graph.isHeterogeneous || SOURCE_NAME.test(columns.ends[0])) return false;
  const outDegrees = graph.outDegrees();
  return !graph.inDegrees().some((degree, node) => degree > 0 && outDegrees[node] > 0);
}

const reverseOf = (relation: string): string => relation.replace(/^([^:]*):(.*):([^:]*)$/, "$3:rev_$2:$1");

/** Whether each edge has one that leads back, in its own relation or in that one's reverse. */
function goesBothWays(graph: Graph): boolean {
  const { relations } = graph;
  return relations.every((relation) => {
    if (relations.some((other) => other === reverseOf(relation) || reverseOf(other) === relation)) return true;
    const { src, dst } = graph.edges(relation);
    const parts = relation.split(":");
    return parts[0] === parts.at(-1) && graph.hasEdges({ src: dst, dst: src }, relation).every(Boolean);
  });
}

/** Counts an undirected edge once, and leaves out generated reverses. */
export function countEdges(graph: Graph): number {
  const reverses = new Set(graph.relations.map(reverseOf));
  const given = graph.relations.filter((relation) => !reverses.has(relation));
  return given.reduce((sum, relation) => {
    const ids = graph.edges(relation).ids.sort();
    return ids.reduce((count, id, i) => count + Number(id !== ids[i - 1]), sum);
  }, 0);
}

/** A first reading, with no direction. The reader judges only columns that it picks, so it picks even if some are chosen. */
async function readPlainly(
  given: OwnFile,
  types?: Pair,
): Promise<{ own: OwnFile; first: Attempt; verdict?: "one" | "two" }> {
  const { from, to } = given.settings;
  const readWith = (ends: Settings) => read(changed(given, { ...ends, direction: undefined }), types);
  const verdictOf = ({ notes }: Attempt) =>
    notes.some((note) => note.isWarning && asksForTypes(note)) ? "two" : "one";
  if (!from && !to) {
    const first = await readWith({});
    return { own: given, first, verdict: verdictOf(first) };
  }
  const unaided = await readWith({ from: undefined, to: undefined }).catch(() => undefined);
  const { ends: picked = ["0", "1"], names = [] } = columnsIn(unaided?.notes ?? []) ?? {};
  // An end that is left open takes a column that the other has not.
  const besides = (taken: string | undefined, [usual, other]: string[]): string =>
    taken === usual || names[Number(taken)] === usual ? other : usual;
  const ends = { from: from ?? besides(to, picked), to: to ?? besides(from, picked.toReversed()) };
  const first = await readWith(ends);
  const [source, target] = columnsIn(first.notes)?.ends ?? [ends.from, ends.to];
  if (source === target) throw refusal("both ends are the same column, so every edge would be a loop", "columns");
  const isJudged = unaided && picked.includes(source) && picked.includes(target);
  return { own: changed(given, ends), first, verdict: isJudged ? verdictOf(unaided) : undefined };
}

async function readWithTypes(given: OwnFile): Promise<Attempt> {
  const { fromType, toType, direction, relationColumn, types = (fromType || toType) && "two" } = given.settings;
  const { own, first, verdict } = await readPlainly(given, types === "two" ? UNNAMED_TYPES : undefined);
  const columns = columnsIn(first.notes);
  const isMatrix = first.graph.relations.join() === "row:entry:column" && first.notes.some(asksForTypes);
  const isOpen = !types && !relationColumn && !first.graph.isHeterogeneous;
  const isGuessed = isOpen && (verdict === "two" || sharesNoId(first, columns));
  if (types === "two" || isGuessed || (isMatrix && !types)) {
    const [source, target] = isMatrix ? ["row", "column"] : typesNamedBy(columns);
    const names = [fromType ?? source, toType ?? target].map((name) => name.replaceAll(":", " "));
    const second = await read(own, names as Pair);
    const text = "the two columns seem to hold different things, so they are read as two node types";
    if (isGuessed) second.notes.push({ text, isWarning: false });
    return second;
  }
  const isSettled = !direction || (direction === "both" && goesBothWays(first.graph));
  const attempt = isSettled ? first : await read(own);
  if (isOpen && !verdict) {
    const text = "an id that is in both columns is taken as one node, which is wrong if they hold different things";
    attempt.notes.push({ text, isWarning: true, settledBy: [{ option: "types" }] });
  }
  return attempt;
}

export async function readOwnGraph(own: OwnFile): Promise<{ graph: Graph; reading: Reading }> {
  const { graph, notes } = await readWithTypes(own);
  const numEdges = countEdges(graph);
  const columns = columnsIn(notes);
  const isTrusted = !notes.some(({ isWarning }) => isWarning);
  if (isTrusted && columns && numEdges > 2 && graph.numNodes() > MOST_NODES_PER_EDGE * numEdges) {
    const doubt = "hardly any node is in two rows, so this may be a table of things and not a list of edges";
    notes.push({
      text: `${doubt}; other columns may hold the edges`,
      settledBy: [{ option: "columns" }],
      isWarning: true,
    });
  }
  const isTwoWay = goesBothWays(graph);
  if (!isTwoWay) notes.push({ text: ONE_WAY, isWarning: false, settledBy: [{ option: "direction" }] });
  else if (numEdges === graph.numEdges())
    notes.push({ text: "it is symmetric already: every edge is listed both ways, so none is added", isWarning: false });
  const [fromType, toType] = /^([^:]*):to:([^:]*)$/.exec(graph.relations[0])?.slice(1) ?? [];
  const found = {
    ...(graph.nodeTypes.length === 2 && { fromType, toType }),
    header: columns && String(columns.names.length > 0),
    from: columns?.ends[0],
    to: columns?.ends[1],
    types: ["one", "two"][graph.nodeTypes.length - 1],
    direction: isTwoWay ? "both" : "one",
  };
  for (const name of ["types", "direction"] as const) {
    if ((own.settings[name] ?? found[name]) !== found[name])
      notes.push({ text: `the file settles its own ${name}, so that choice has no effect`, isWarning: true });
  }
  return { graph, reading: { notes, found, columnNames: columns?.names ?? [] } };
}
