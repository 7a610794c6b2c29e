// The graph, features and split, defined once for both training and inference.
import type { ByType, Graph } from "hopkit";
import { loadWordNet, type WordNetShape } from "../../wordnet/graph.js";
import { tokenize } from "./tokens.js";

export interface Task {
  graph: Graph<WordNetShape>;
  tokens: ByType<WordNetShape, Int32Array>;
  /** By sense id: the class to predict. No feature or edge is made from it. */
  categories: Int32Array;
  /** The senses whose categories training never sees. */
  heldOut: Int32Array;
}

const range = (length: number): Int32Array => Int32Array.from({ length }, (_, i) => i);

export function loadTask(): Task {
  const { graph, descriptions, categories } = loadWordNet();
  const names = (type: "word" | "topic"): string[] => graph.labelsOf(range(graph.numNodes(type)), type);
  return {
    graph,
    tokens: { word: tokenize(names("word")), sense: tokenize(descriptions), topic: tokenize(names("topic")) },
    categories: Int32Array.from(categories),
    // Not a seeded shuffle: that may change between hopkit's releases, and the saved model would not.
    heldOut: range(categories.length).filter((id) => id % 10 === 0),
  };
}
