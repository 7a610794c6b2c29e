// What both models see: WordNet's graph, and the text of each node.
import type { ByType, Graph } from "hopkit";
import type { WordNet, WordNetShape } from "../../wordnet/graph.js";
import { tokenize } from "./tokens.js";

export interface Inputs {
  graph: Graph<WordNetShape>;
  tokens: ByType<WordNetShape, Int32Array>;
}

export const range = (length: number): Int32Array => Int32Array.from({ length }, (_, i) => i);

export function inputsOf({ graph, descriptions }: WordNet): Inputs {
  const names = (type: "word" | "topic"): string[] => graph.labelsOf(range(graph.numNodes(type)), type);
  return {
    graph,
    tokens: { word: tokenize(names("word")), sense: tokenize(descriptions), topic: tokenize(names("topic")) },
  };
}
