// Runs the exported model on a hopkit subgraph.
import { readFile } from "node:fs/promises";
import { gatherRows, type Subgraph, toEdgeIndex } from "hopkit";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import type { WordNetShape } from "../../wordnet/graph.js";
import type { Task } from "./task.js";
import { TOKENS_PER_NODE } from "./tokens.js";

export type Batch = Subgraph<WordNetShape>;
/** Gives a row of logits for each root sense. */
export type Classifier = (batch: Batch) => Promise<Float32Array[]>;

/** The model's inputs are named after the graph's node types and relations. */
function toInputs({ nodes, edges }: Batch, { graph, tokens }: Task): Record<string, Tensor> {
  const inputs: Record<string, Tensor> = {};
  for (const type of graph.nodeTypes) {
    const rows = gatherRows(tokens[type], TOKENS_PER_NODE, nodes[type]);
    inputs[type] = new Tensor("int32", rows, [nodes[type].length, TOKENS_PER_NODE]);
  }
  for (const relation of graph.relations)
    inputs[relation] = new Tensor("int64", toEdgeIndex(edges[relation]), [2, edges[relation].src.length]);
  return inputs;
}

export async function loadClassifier(task: Task): Promise<Classifier> {
  // The sampler has one thread too, so their times compare.
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(await readFile(new URL("../model/model.onnx", import.meta.url)));
  return async (batch) => {
    const { logits } = await session.run(toInputs(batch, task));
    const values = logits.data as Float32Array;
    const width = logits.dims[1];
    // Every sampled sense gets a row, and the roots come first.
    return Array.from({ length: batch.nodesPerHop.sense[0] }, (_, i) => values.subarray(i * width, (i + 1) * width));
  };
}
