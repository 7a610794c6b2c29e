// The links to predict, from a sense to its topic, and the graph without those that are held out.
import { readFileSync } from "node:fs";
import { loadWordNet, type WordNet } from "../../../wordnet/graph.js";
import { type Inputs, inputsOf } from "../inputs.js";
import { modelFile } from "../model.js";

export const RELATION = "sense:in_topic:topic";
/** Saved beside the model, since another release of hopkit may deal the same seed differently. */
export const SPLIT_FILE = modelFile("topics-held-out.json");

export interface Task extends Inputs {
  descriptions: string[];
  /** Senses and their topics. These links are not in `graph`, in either direction. */
  heldOut: { src: Int32Array; dst: Int32Array };
}

export function loadTask(wordNet: WordNet = loadWordNet()): Task {
  const ids: number[] = JSON.parse(readFileSync(SPLIT_FILE, "utf8"));
  return {
    ...inputsOf({ ...wordNet, graph: wordNet.graph.withoutEdges({ [RELATION]: ids }) }),
    descriptions: wordNet.descriptions,
    heldOut: wordNet.graph.endpoints(ids, RELATION),
  };
}
