// Reads a visitor's graph as their settings say, and decides what they leave open.
import type { Graph } from "hopkit";
import { type ReadGraphOptions, readGraph } from "hopkit/io";
import type { Note, OwnFile, Reading } from "../protocol.js";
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
const SOURCE_NAME = /^(source|src|from|head|start|node)/i;
/** Rows that share no node have two nodes each. A table of things comes near that, and a graph does not. */
const MOST_NODES_PER_EDGE = 1.9;

/** Reads the file as one node type, or with `types` as a relation between two. */
async function read({ file, settings }: OwnFile, types?: Pair): Promise<Attempt> {
  const { from, to, direction, relationColumn } = settings;
  const { options: shared, notes } = readOptions(settings);
  const options = {
    ...shared,
    columns: from || to ? [from ?? 0, to ?? 1] : undefined,
    attributes: settings.attributes === "none" ? [] : undefined,
    ids: settings.ids as ReadGraphOptions["ids"],
    format: settings.format as ReadGraphOptions["format"],
  };
  if (!types) {
    const undirected = direction === undefined ? undefined : direction === "both";
    return { graph: await readGraph(file, { ...options, relationColumn, undirected }), notes };
  }
  if (relationColumn) throw new Error("a relation column goes only with one node type");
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

/** Why a table that was read as one node type is better read as two, if it is. */
function reasonForTwoTypes({ graph, notes }: Attempt, columns: Columns | undefined): string | undefined {
  if (notes.some((note) => note.isWarning && asksForTypes(note)))
    return "the two columns are named after different things";
  if (!columns?.names.length || graph.isHeterogeneous || SOURCE_NAME.test(columns.ends[0])) return undefined;
  const outDegrees = graph.outDegrees();
  const isShared = graph.inDegrees().some((degree, node) => degree > 0 && outDegrees[node] > 0);
  return isShared ? undefined : "no id is in both columns";
}

/** Counts an undirected edge once, and leaves out generated reverses. */
export function countEdges(graph: Graph): number {
  const reverses = new Set(graph.relations.map((name) => name.replace(/^([^:]*):(.*):([^:]*)$/, "$3:rev_$2:$1")));
  const given = graph.relations.filter((relation) => !reverses.has(relation));
  return given.reduce((sum, relation) => {
    const ids = graph.edges(relation).ids.sort();
    return ids.reduce((count, id, i) => count + Number(id !== ids[i - 1]), sum);
  }, 0);
}

async function readWithTypes(own: OwnFile): Promise<Attempt> {
  const { types, direction } = own.settings;
  // Direction waits for the second reading, since it would hide which end of an edge a node is at.
  const first = await read(
    { ...own, settings: { ...own.settings, direction: undefined } },
    types === "two" ? UNNAMED_TYPES : undefined,
  );
  const columns = columnsIn(first.notes);
  if (types === "two") return read(own, typesNamedBy(columns));
  if (first.graph.relations.join() === "row:entry:column" && first.notes.some(asksForTypes))
    return read(own, types === "one" ? undefined : ["row", "column"]);

  const reason = types || own.settings.relationColumn ? undefined : reasonForTwoTypes(first, columns);
  if (!reason) return direction ? read(own) : first;
  const second = await read(own, typesNamedBy(columns));
  second.notes.push({ text: `${reason}, so they are read as two node types`, isWarning: false });
  return second;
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
  const found = {
    header: columns && String(columns.names.length > 0),
    from: columns?.ends[0],
    to: columns?.ends[1],
    types: ["one", "two"][graph.nodeTypes.length - 1],
    direction: numEdges < graph.numEdges() ? "both" : "one",
  };
  for (const name of ["types", "direction"] as const) {
    if ((own.settings[name] ?? found[name]) !== found[name])
      notes.push({ text: `the file settles its own ${name}, so that choice has no effect`, isWarning: true });
  }
  return { graph, reading: { notes, found, columnNames: columns?.names ?? [] } };
}
