// Serves each sense's best topics, by the model or by popularity.
import { sampleNeighbors } from "hopkit";
import { type Inputs, range } from "../inputs.js";
import { loadModel } from "../model.js";
import { RELATION } from "./task.js";

export const LIST_LENGTH = 10;

/** Gives each sense a score for every topic. */
export type Scorer = (senses: Int32Array) => Promise<ArrayLike<number>[]>;

const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, value, i) => sum + value * b[i], 0);

export async function loadScorer(name: "topics" | "topics-unhidden", inputs: Inputs): Promise<Scorer> {
  const { graph } = inputs;
  const model = await loadModel(name, inputs);
  const vectorsOf = (type: "sense" | "topic", ids: Int32Array): Promise<Float32Array[]> =>
    model(sampleNeighbors(graph, { [type]: ids }, { fanouts: [-1, -1] }), type, `${type}_vectors`);
  // The topics' vectors are the same for every request.
  const topics = await vectorsOf("topic", range(graph.numNodes("topic")));
  return async (senses) => (await vectorsOf("sense", senses)).map((sense) => topics.map((topic) => dot(sense, topic)));
}

export function byPopularity({ graph }: Inputs): Scorer {
  const numSenses = graph.inDegrees(RELATION);
  return async (senses) => Array.from(senses, () => numSenses);
}

/** For each sense, the best topics that it does not have yet, best first. */
export async function recommend({ graph }: Inputs, score: Scorer, senses: Int32Array): Promise<Int32Array[]> {
  const topics = range(graph.numNodes("topic"));
  return (await score(senses)).map((scores, i) => {
    const isKnown = graph.hasEdges({ src: topics.map(() => senses[i]), dst: topics }, RELATION);
    return topics
      .filter((topic) => !isKnown[topic])
      .sort((a, b) => scores[b] - scores[a] || a - b)
      .slice(0, LIST_LENGTH);
  });
}
