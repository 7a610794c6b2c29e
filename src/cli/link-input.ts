// Chooses the links that a command predicts: a relation's own edges, or the pairs in a file.

import { show } from "../errors.js";
import {
  describeRelation,
  type FloatArray,
  Graph,
  gatherRows,
  type Links,
  type RelationDescription,
} from "../index.js";
import { findColumn } from "../io/graph/pick-columns.js";
import { type ReadRelationsOptions, readGraph } from "../io/graph/read-graph.js";
import type { PagedGraph } from "../paged/index.js";
import { type EdgeIds, soleRelation } from "./exclude.js";
import { usageError } from "./flags.js";
import { toSource, withNotes } from "./sources.js";
import { type TableFlags, tableOptions } from "./table-flags.js";
import { onlyFlags, withFlags } from "./wording.js";

export interface LinkFlags extends TableFlags {
  relation?: string;
  linksFile?: string;
  avoidFile?: string;
  linksColumns?: (string | number)[] | undefined;
}

type Ends = ReturnType<Graph["endpoints"]>;

/** The flags that apply to a file of pairs. */
const pairFlags = onlyFlags({
  columns: "--links-columns",
  attributes: "--links-columns",
  delimiter: "--delimiter",
  quoting: "--quoting",
  header: "--header",
  decimal: "--decimal",
  encoding: "--encoding",
});

const range = (length: number): Int32Array => new Int32Array(length).map((_, i) => i);

/** Rising, and with an undirected edge once. An excluded edge is held out, so it is no link either. */
function ownEdges(graph: Graph, relation: string, exclude: EdgeIds | undefined): Int32Array {
  const kept = exclude ? withFlags({ ids: "--exclude" }, () => graph.withoutEdges(exclude)) : graph;
  const { ids } = kept.edges(relation);
  const isLink = new Uint8Array(ids.reduce((a, b) => Math.max(a, b), -1) + 1);
  for (const id of ids) isLink[id] = 1;
  return range(isLink.length).filter((id) => isLink[id]);
}

/** The file as a graph of its own, so that it may be in any form that an edge list may. Edge ids are its rows. */
async function readPairs(
  file: string,
  relation: RelationDescription,
  flags: LinkFlags,
  needsTimes: boolean,
): Promise<Graph> {
  const [columns, timeColumn] = [flags.linksColumns?.slice(0, 2), flags.linksColumns?.slice(2)];
  const options = {
    ...tableOptions(flags),
    format: undefined,
    ids: "label",
    undirected: false,
    columns,
    attributes: needsTimes && !timeColumn?.length ? undefined : (timeColumn ?? []),
  } as ReadRelationsOptions;
  const [pairs] = await withNotes(
    (onNote, onProgress) => readGraph({ [relation.name]: toSource(file) }, { ...options, onNote, onProgress }),
    pairFlags,
  );
  return pairs;
}

/** Turns one end of each pair from the file's numbering into the graph's. */
async function toGraphIds(
  graph: Graph | PagedGraph,
  pairs: Graph,
  type: string,
  ends: Int32Array,
  where: string,
): Promise<Int32Array> {
  const labels = pairs.labelsOf(range(pairs.numNodes(type)), type);
  const ids = await graph.findIds(labels, type);
  if (!ids.includes(-1)) return gatherRows(ids, 1, ends);
  const unknown = labels[ids.indexOf(-1)];
  const owner = graph.isHeterogeneous ? type : "the graph";
  throw usageError(`${where} has ${show(unknown)}, which is not a node of ${owner}`);
}

async function endsIn(
  graph: Graph | PagedGraph,
  pairs: Graph,
  { source, target }: RelationDescription,
  where: string,
): Promise<Ends> {
  const { src, dst } = pairs.endpoints(range(pairs.numEdges()));
  return {
    src: await toGraphIds(graph, pairs, source, src, where),
    dst: await toGraphIds(graph, pairs, target, dst, where),
  };
}

function relationOf(graph: Graph | PagedGraph, flags: LinkFlags): RelationDescription {
  return describeRelation(graph, flags.relation ?? soleRelation(graph));
}

/** The pairs that are never negatives. */
export async function chooseAvoided(graph: Graph | PagedGraph, flags: LinkFlags): Promise<Ends | undefined> {
  const { avoidFile, linksColumns } = flags;
  if (avoidFile === undefined) return undefined;
  const relation = relationOf(graph, flags);
  const pairs = await readPairs(avoidFile, relation, { ...flags, linksColumns: linksColumns?.slice(0, 2) }, false);
  return endsIn(graph, pairs, relation, `--avoid-file ${avoidFile}`);
}

function timesOf(pairs: Graph, names: string[], flags: LinkFlags): FloatArray {
  const columns = describeRelation(pairs).attributes;
  const column =
    flags.linksColumns?.length === 3 ? 0 : names.map((name) => findColumn(columns, name)).find((i) => i >= 0);
  if (column === undefined) {
    throw usageError(
      `--links-file ${flags.linksFile} has no column of times called ${names.map(show).join(" or ")}; name it third in --links-columns, or give --until for all links`,
    );
  }
  const times = pairs.edgeAttribute(columns[column]);
  const missing = times.findIndex(Number.isNaN);
  if (missing < 0) return times;
  throw usageError(`--links-file ${flags.linksFile} has no time in row ${missing + 1} of its data`);
}

/** `timeNames` is given if each link needs a time of its own. */
export async function chooseLinks(
  graph: Graph | PagedGraph,
  flags: LinkFlags,
  { exclude, timeNames }: { exclude: EdgeIds | undefined; timeNames: string[] | undefined },
): Promise<Links> {
  const relation = relationOf(graph, flags);
  const file = flags.linksFile;
  if (file === undefined) {
    if (graph instanceof Graph) return { relation: relation.name, ids: ownEdges(graph, relation.name, exclude) };
    throw usageError("a paged graph needs --links-file, since it has no index of its edges");
  }

  const pairs = await readPairs(file, relation, flags, timeNames !== undefined);
  return {
    relation: relation.name,
    ...(await endsIn(graph, pairs, relation, `--links-file ${file}`)),
    times: timeNames && (pairs.numEdges() === 0 ? [] : timesOf(pairs, timeNames, flags)),
  };
}
