// Runs an exported model on a hopkit subgraph.
import { readFile } from "node:fs/promises";
import { gatherRows, type Subgraph, toEdgeIndex } from "hopkit";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import type { WordNetShape } from "../../wordnet/graph.js";
import type { Inputs } from "./inputs.js";
import { TOKENS_PER_NODE } from "./tokens.js";

export type Batch = Subgraph<WordNetShape>;
/** Gives a row for each root of this type, from the named output. */
export type Model = (batch: Batch, type: WordNetShape["nodeType"], output: string) => Promise<Float32Array[]>;

export const modelFile = (name: string): URL => new URL(`../model/${name}`, import.meta.url);

/** The model's inputs are named after the graph's node types and relations. */
function toTensors({ nodes, edges }: Batch, { graph, tokens }: Inputs): Record<string, Tensor> {
  const tensors: Record<string, Tensor> = {};
  for (const type of graph.nodeTypes) {
    const rows = gatherRows(tokens[type], TOKENS_PER_NODE, nodes[type]);
    tensors[type] = new Tensor("int32", rows, [nodes[type].length, TOKENS_PER_NODE]);
  }
  for (const relation of graph.relations)
    tensors[relation] = new Tensor("int64", toEdgeIndex(edges[relation]), [2, edges[relation].src.length]);
  return tensors;
}

export async function loadModel(name: string, inputs: Inputs): Promise<Model> {
  // The sampler has one thread too, so their times compare.
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(await readFile(modelFile(`${name}.onnx`)));
  return async (batch, type, output) => {
    const { data, dims } = (await session.run(toTensors(batch, inputs)))[output];
    const [values, width] = [data as Float32Array, dims[1]];
    // Every sampled node gets a row, and the roots come first.
    return Array.from({ length: batch.nodesPerHop[type][0] }, (_, i) => values.subarray(i * width, (i + 1) * width));
  };
}
