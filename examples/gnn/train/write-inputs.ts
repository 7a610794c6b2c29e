// Writes a graph and its tokens to data/, for dataset.py.
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeArrays } from "hopkit/io";
import type { Inputs } from "../src/inputs.js";
import { NUM_BUCKETS, TOKENS_PER_NODE } from "../src/tokens.js";

const dataFile = (name: string): string => fileURLToPath(new URL(`../data/${name}`, import.meta.url));

export async function writeInputs(
  name: string,
  { graph, tokens }: Inputs,
  others: Record<string, Int32Array>,
): Promise<void> {
  const nodes = graph.nodeTypes.map((type) => [
    `tokens/${type}`,
    { values: tokens[type], shape: [graph.numNodes(type), TOKENS_PER_NODE] },
  ]);
  const edges = graph.relations.flatMap((relation) => {
    const { src, dst } = graph.edges(relation);
    return [
      [`edges/${relation}/src`, src],
      [`edges/${relation}/dst`, dst],
    ];
  });
  mkdirSync(dataFile(""), { recursive: true });
  await writeArrays(
    { ...Object.fromEntries([...nodes, ...edges]), num_buckets: Int32Array.of(NUM_BUCKETS), ...others },
    dataFile(`${name}.npz`),
  );
}
