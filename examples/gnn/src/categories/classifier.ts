import type { Inputs } from "../inputs.js";
import { type Batch, loadModel } from "../model.js";

/** Gives a row of logits for each root sense. */
export type Classifier = (batch: Batch) => Promise<Float32Array[]>;

export async function loadClassifier(inputs: Inputs): Promise<Classifier> {
  const model = await loadModel("categories", inputs);
  return (batch) => model(batch, "sense", "logits");
}
