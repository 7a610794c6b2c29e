// Holds out a fifth of the links, and writes what topics.py trains on.
import { writeFileSync } from "node:fs";
import { splitEdges } from "hopkit";
import { loadWordNet } from "../../wordnet/graph.js";
import { loadTask, RELATION, SPLIT_FILE } from "../src/topics/task.js";
import { writeInputs } from "./write-inputs.js";

const wordNet = loadWordNet();
const [, heldOut] = splitEdges(wordNet.graph, { relation: RELATION, shares: [0.8, 0.2], seed: 0 });
writeFileSync(SPLIT_FILE, `${JSON.stringify([...heldOut.sort()])}\n`);

const task = loadTask(wordNet);
await writeInputs("topics", task, { held_out_senses: task.heldOut.src });
