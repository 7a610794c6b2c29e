// Chooses the nodes that a command starts from, by the file's own ids or labels.

import { describeRelation, Graph, nodeIds } from "../index.js";
import type { PagedGraph } from "../paged/index.js";
import { usageError } from "./flags.js";
import { readLines } from "./sources.js";
import { withFlags } from "./wording.js";

export interface RootFlags {
  roots?: string[];
  rootsFile?: string;
  rootType?: string;
  encoding?: string;
}

export interface Roots {
  type: string;
  ids: Int32Array;
}

export async function givenLabels({ roots, rootsFile, encoding }: RootFlags): Promise<string[] | undefined> {
  if (rootsFile === undefined) return roots;
  const listed = await readLines(rootsFile, encoding);
  return [...(roots ?? []), ...listed.filter((line) => line.trim() !== "")];
}

export function impliedType(graph: Graph | PagedGraph, label: string | undefined): string {
  const type =
    graph.nodeTypes.length === 1 ? graph.nodeTypes[0] : graph.nodeTypes.find((name) => label?.startsWith(`${name}:`));
  if (type !== undefined) return type;
  throw usageError(
    `the graph has the node types ${graph.nodeTypes.join(", ")}; choose one with --root-type, or write roots as type:label`,
  );
}

/** Walks start where their metapath does. */
export function startOfWalks(graph: Graph, metapath: readonly string[] | undefined): string {
  return withFlags({ relation: "--metapath" }, () => describeRelation(graph, metapath?.[0]).source);
}

/** Every node of the type, unless the flags name some. */
export async function chooseRoots(graph: Graph | PagedGraph, flags: RootFlags, fixedType?: string): Promise<Roots> {
  const labels = await givenLabels(flags);
  const knownType = fixedType ?? flags.rootType;
  const type = knownType ?? impliedType(graph, labels?.[0]);
  // Refuses an unknown type.
  graph.numNodes(type);
  if (!labels) return { type, ids: graph instanceof Graph ? nodeIds(graph, type) : await graph.nodeIds(type) };
  return { type, ids: await findRoots(graph, labels, type, knownType !== undefined) };
}

/** All at once, since on a paged graph each look-up may be a request. */
export async function findRoots(
  graph: Graph | PagedGraph,
  labels: string[],
  type: string,
  isTypeKnown: boolean,
): Promise<Int32Array> {
  const readings = labels.flatMap((label) => readingsOf(graph, label, type, isTypeKnown));
  const found = await graph.findIds(readings, type);
  const ids = Int32Array.from(labels, (_, i) => (found[2 * i] >= 0 ? found[2 * i] : found[2 * i + 1]));
  if (!ids.includes(-1)) return ids;
  const owner = graph.isHeterogeneous ? type : "the graph";
  throw usageError(`the root ${JSON.stringify(labels[ids.indexOf(-1)])} is not a node of ${owner}`);
}

/** "Gene:7" may itself be a label, and is taken for one first unless it has to name the type. */
function readingsOf(graph: Graph | PagedGraph, label: string, type: string, isTypeKnown: boolean): [string, string] {
  const bare = graph.isHeterogeneous && label.startsWith(`${type}:`) ? label.slice(type.length + 1) : label;
  return isTypeKnown || graph.nodeTypes.length === 1 ? [label, bare] : [bare, label];
}
