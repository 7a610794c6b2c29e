// WordNet and the visitor's own graph, in one form.
import { Graph } from "hopkit";
import { readGraph } from "hopkit/io";
import type { GraphSummary } from "../protocol.js";
import { fetchBundled } from "./bundled.js";

export interface Dataset {
  graph: Graph;
  rootType: string;
  suggestedRoots: string[];
  /** Each starts and ends on `rootType`. */
  metapaths: { name: string; relations: string[] }[];
  /** WordNet's, by sense id. */
  senses?: string[];
}

const sourceType = (relation: string): string => relation.slice(0, relation.indexOf(":"));
const targetType = (relation: string): string => relation.slice(relation.lastIndexOf(":") + 1);
export const endTypes = (relation: string): string[] => [sourceType(relation), targetType(relation)];

export async function openWordNet(): Promise<Dataset> {
  const [saved, senses] = await Promise.all([fetchBundled("wordnet.hopkit"), fetchBundled("senses.txt")]);
  return {
    graph: Graph.fromBytes(await saved.arrayBuffer()),
    rootType: "word",
    suggestedRoots: ["star", "coffee", "cell", "bridge", "jazz"],
    metapaths: [
      { name: "Siblings: means, is_a and back", relations: ["means", "is_a", "rev_is_a", "rev_means"] },
      { name: "Synonyms: means and back", relations: ["means", "rev_means"] },
    ],
    senses: (await senses.text()).split("\n"),
  };
}

function roundTrips({ relations }: Graph, type: string): string[][] {
  return relations
    .filter((out) => sourceType(out) === type)
    .flatMap((out) => {
      if (targetType(out) === type) return [[out]];
      const backs = relations.filter((back) => sourceType(back) === targetType(out) && targetType(back) === type);
      return backs.map((back) => [out, back]);
    });
}

export async function openOwnGraph(file: File): Promise<Dataset> {
  // Saved graphs and matrices say for themselves which way their edges go.
  const isEdgeList = !/\.(hopkit|mtx)(\.gz)?$/i.test(file.name);
  const graph = await readGraph(file, isEdgeList ? { undirected: true } : {});
  const relation = graph.relations.find((name) => graph.numEdges(name) > 0);
  if (!relation) throw new Error("it has no edges");
  const rootType = targetType(relation);
  const degrees = graph.inDegrees(relation);
  const hub = degrees.reduce((best, degree, node) => (degree > degrees[best] ? node : best), 0);
  return {
    graph,
    rootType,
    suggestedRoots: graph.labelsOf([hub], rootType),
    metapaths: roundTrips(graph, rootType).map((relations) => ({ name: relations.join(" → "), relations })),
  };
}

export function summarise({ graph, rootType, suggestedRoots, metapaths }: Dataset): GraphSummary {
  return {
    types: graph.nodeTypes.map((name) => ({ name, count: graph.numNodes(name) })),
    numEdges: graph.numEdges(),
    rootType,
    suggestedRoots,
    metapaths: metapaths.map(({ name }) => name),
  };
}
