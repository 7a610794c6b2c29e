// Chooses the nodes that a command starts from, by the file's own ids or labels.
import { describeRelation, type Graph, HopkitError, nodeIds } from "../index.js";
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

/** Undefined if any label is not a node's. */
export function findNodes(graph: Graph, labels: string[], type: string): Int32Array | undefined {
  try {
    return graph.idsOf(labels, type);
  } catch (error) {
    if (error instanceof HopkitError && error.code === "INVALID_ARGUMENT") return undefined;
    throw error;
  }
}

export function impliedType(graph: Graph, label: string | undefined): string {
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
export async function chooseRoots(graph: Graph, flags: RootFlags, fixedType?: string): Promise<Roots> {
  const labels = await givenLabels(flags);
  const knownType = fixedType ?? flags.rootType;
  const type = knownType ?? impliedType(graph, labels?.[0]);
  // Refuses an unknown type.
  graph.numNodes(type);
  if (!labels) return { type, ids: nodeIds(graph, type) };
  return { type, ids: Int32Array.from(labels, (label) => findRoot(graph, label, type, knownType !== undefined)) };
}

/** "Gene:7" may itself be a label, and is taken for one first unless it has to name the type. */
export function findRoot(graph: Graph, label: string, type: string, isTypeKnown: boolean): number {
  const bare = graph.isHeterogeneous && label.startsWith(`${type}:`) ? label.slice(type.length + 1) : label;
  for (const candidate of isTypeKnown || graph.nodeTypes.length === 1 ? [label, bare] : [bare, label]) {
    const ids = findNodes(graph, [candidate], type);
    if (ids) return ids[0];
  }
  throw usageError(`the root ${JSON.stringify(label)} is not a node of ${graph.isHeterogeneous ? type : "the graph"}`);
}
