// Prints the model's accuracy and time per batch under each sampler: npm run categories
import { loadClassifier } from "./classifier.js";
import { BATCH_SIZE, evaluate } from "./evaluate.js";
import { SAMPLERS } from "./samplers.js";
import { loadTask } from "./task.js";

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(12) + cells.map((cell) => cell.padStart(11)).join(""));
}

const task = loadTask();
const classify = await loadClassifier(task);

console.log(`The categories of ${task.heldOut.length.toLocaleString("en")} held-out WordNet senses`);
console.log(`Nodes and times are means per batch of ${BATCH_SIZE}, on one thread\n`);
printRow("sampler", "accuracy", "nodes", "sample ms", "model ms");
for (const [name, sample] of Object.entries(SAMPLERS)) {
  // A first call compiles code and builds indexes, so it is not timed.
  await classify(sample(task.graph, task.heldOut.subarray(0, BATCH_SIZE), 0));
  const { accuracy, nodes, sampleMs, modelMs } = await evaluate(task, sample, classify);
  printRow(name, `${(100 * accuracy).toFixed(1)}%`, nodes.toFixed(0), sampleMs.toFixed(2), modelMs.toFixed(2));
}
