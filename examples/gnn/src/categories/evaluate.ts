// Classifies the held-out senses batch by batch.
import { shuffle } from "hopkit";
import type { Classifier } from "./classifier.js";
import type { Sampler } from "./samplers.js";
import type { Task } from "./task.js";

export const BATCH_SIZE = 128;

/** All but `accuracy` are means per batch. `modelMs` includes gathering the model's inputs. */
export interface Evaluation {
  accuracy: number;
  nodes: number;
  sampleMs: number;
  modelMs: number;
}

export async function evaluate(task: Task, sample: Sampler, classify: Classifier): Promise<Evaluation> {
  // Senses with nearby ids share neighbours, which would flatter the batches.
  const senses = shuffle(task.heldOut, { seed: 0 });
  const numBatches = Math.ceil(senses.length / BATCH_SIZE);
  let [correct, nodes, sampleMs, modelMs] = [0, 0, 0, 0];
  for (let index = 0; index < numBatches; index++) {
    const roots = senses.subarray(index * BATCH_SIZE, (index + 1) * BATCH_SIZE);
    const start = performance.now();
    const batch = sample(task.graph, roots, index);
    const sampled = performance.now();
    const logits = await classify(batch);
    modelMs += performance.now() - sampled;
    sampleMs += sampled - start;
    for (const ids of Object.values(batch.nodes)) nodes += ids.length;
    correct += logits.filter((row, i) => row.indexOf(Math.max(...row)) === task.categories[roots[i]]).length;
  }
  return {
    accuracy: correct / senses.length,
    nodes: nodes / numBatches,
    sampleMs: sampleMs / numBatches,
    modelMs: modelMs / numBatches,
  };
}
