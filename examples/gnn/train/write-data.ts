// Writes the task to data/ as int32 arrays, for dataset.py.
import { mkdirSync, writeFileSync } from "node:fs";
import { loadTask } from "../src/task.js";
import { NUM_BUCKETS, TOKENS_PER_NODE } from "../src/tokens.js";

const FOLDER = new URL("../data/", import.meta.url);
const write = (name: string, contents: Int32Array | string): void => writeFileSync(new URL(name, FOLDER), contents);

const { graph, tokens, categories, heldOut } = loadTask();
const { nodeTypes, relations } = graph;
mkdirSync(FOLDER, { recursive: true });
write("schema.json", JSON.stringify({ nodeTypes, relations, numBuckets: NUM_BUCKETS, tokensPerNode: TOKENS_PER_NODE }));
write("categories.i32", categories);
write("held-out.i32", heldOut);
for (const type of nodeTypes) write(`tokens-${type}.i32`, tokens[type]);
for (const [i, relation] of relations.entries()) {
  const { src, dst } = graph.edges(relation);
  write(`src-${i}.i32`, src);
  write(`dst-${i}.i32`, dst);
}
