// WordNet and the visitor's own graph, in one form.
import { type Communities, Graph, HopkitError } from "hopkit";
import type { GraphSummary, NamedNode, OwnFile, Ranking, Reading, RootType } from "../protocol.js";
import { fetchBundled } from "./bundled.js";
import { countEdges, readOwnGraph } from "./graph-file.js";

const NUM_SUGGESTIONS = 3;

export interface Dataset {
  graph: Graph;
  rootTypes: RootType[];
  reading?: Reading;
  /** WordNet's, by sense id. */
  senses?: string[];
  /** These two depend on no seed or slider and are slow, so they are kept. */
  communities?: Communities;
  lastRanked?: { key: string; ranking: Ranking };
}

const sourceType = (relation: string): string => relation.slice(0, relation.indexOf(":"));
const targetType = (relation: string): string => relation.slice(relation.lastIndexOf(":") + 1);
export const endTypes = (relation: string): string[] => [sourceType(relation), targetType(relation)];

export async function openWordNet(): Promise<Dataset> {
  const [saved, senses] = await Promise.all([fetchBundled("wordnet.hopkit"), fetchBundled("senses.txt")]);
  const word = {
    name: "word",
    suggestedRoots: ["star", "coffee", "cell", "bridge", "jazz"],
    metapaths: [
      { name: "Synonyms: means and back", relations: ["means", "rev_means"] },
      { name: "Siblings: means, is_a and back", relations: ["means", "is_a", "rev_is_a", "rev_means"] },
    ],
  };
  return { graph: Graph.fromBytes(saved), rootTypes: [word], senses: new TextDecoder().decode(senses).split("\n") };
}

function roundTrips({ relations }: Graph, type: string): RootType["metapaths"] {
  const trips = relations
    .filter((out) => sourceType(out) === type)
    .flatMap((out) => {
      if (targetType(out) === type) return [[out]];
      const backs = relations.filter((back) => sourceType(back) === targetType(out) && targetType(back) === type);
      return backs.map((back) => [out, back]);
    });
  const hasOneKindOfEdge = relations.filter((relation) => !relation.includes(":rev_")).length === 1;
  const step = (relation: string): string =>
    hasOneKindOfEdge ? targetType(relation) : `${relation.split(":").slice(1, -1).join(":")} → ${targetType(relation)}`;
  return trips.map((trip) => ({ name: [type, ...trip.map(step)].join(" → "), relations: trip }));
}

/** Subgraphs follow in-edges and walks out-edges, so a good root has many of both. */
function bestRoots(graph: Graph, type: string): string[] {
  const [ins, outs] = [0, 1].map(() => new Float64Array(graph.numNodes(type)));
  for (const relation of graph.relations) {
    if (targetType(relation) === type) for (const [node, n] of graph.inDegrees(relation).entries()) ins[node] += n;
    if (sourceType(relation) === type) for (const [node, n] of graph.outDegrees(relation).entries()) outs[node] += n;
  }
  // The second term only ranks nodes that lack one kind.
  const scale = graph.numEdges();
  const scores = ins.map((degree, node) => degree * outs[node] + (degree + outs[node]) / scale);
  const best = Array.from({ length: Math.min(NUM_SUGGESTIONS, scores.length) }, () => {
    const node = scores.indexOf(scores.reduce((most, score) => Math.max(most, score)));
    scores[node] = -1;
    return node;
  });
  return graph.labelsOf(best, type);
}

export async function openOwnGraph(own: OwnFile): Promise<Dataset> {
  const { graph, reading } = await readOwnGraph(own);
  const used = graph.relations.filter((relation) => graph.numEdges(relation) > 0);
  if (used.length === 0) throw new HopkitError("INVALID_FILE", "it has no edges");
  const rootTypes = [...new Set([...used.map(targetType), ...used.map(sourceType)])].map((name) => ({
    name,
    suggestedRoots: bestRoots(graph, name),
    metapaths: roundTrips(graph, name),
  }));
  return { graph, rootTypes, reading };
}

export function summarise({ graph, rootTypes, reading }: Dataset): GraphSummary {
  return {
    types: graph.nodeTypes.map((name) => ({ name, count: graph.numNodes(name) })),
    numEdges: countEdges(graph),
    numDirectedEdges: graph.numEdges(),
    rootTypes,
    reading,
  };
}

export function nameNode({ graph, senses }: Dataset, typeName: string, id: number): NamedNode {
  const description = senses && typeName === "sense" ? senses[id] : graph.labelsOf([id], typeName)[0];
  const label = senses && typeName === "sense" ? description.split(/[,:]/)[0] : description;
  return { type: graph.nodeTypes.indexOf(typeName), label, description };
}
