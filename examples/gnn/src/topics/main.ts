// Prints how well held-out links are ranked: npm run topics
// Or the ten best topics for each sense of a word: npm run topics -- pitch
import { HopkitError, sampleNeighbors } from "hopkit";
import { evaluate } from "./evaluate.js";
import { byPopularity, loadScorer, recommend } from "./recommend.js";
import { loadTask } from "./task.js";

const task = loadTask();
const { graph, descriptions, heldOut } = task;
const scorer = await loadScorer("topics", task);

function sensesOf(word: string): Int32Array {
  try {
    const roots = { word: graph.idsOf([word.toLowerCase()], "word") };
    return sampleNeighbors(graph, roots, { fanouts: [-1] }).nodes.sense;
  } catch (error) {
    if (!(error instanceof HopkitError)) throw error;
    console.error(`WordNet has no word ${JSON.stringify(word)}. Try "pitch", "cell" or "bond".`);
    process.exit(1);
  }
}

async function printLists(senses: Int32Array): Promise<void> {
  for (const [i, topics] of (await recommend(task, scorer, senses)).entries())
    console.log(`${descriptions[senses[i]]}\n    ${graph.labelsOf(topics, "topic").join(", ")}`);
}

async function printEvaluation(): Promise<void> {
  const printRow = (name: string, ...cells: string[]): void =>
    console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(10)).join(""));
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const rankers = {
    "GNN, links hidden": scorer,
    "GNN, trained with links in": await loadScorer("topics-unhidden", task),
    popularity: byPopularity(task),
  };
  const numLinks = heldOut.src.length.toLocaleString("en");
  console.log(`${numLinks} held-out links from a WordNet sense to one of ${graph.numNodes("topic")} topics\n`);
  printRow("ranked by", "hits@1", "hits@10", "MRR@10");
  for (const [name, score] of Object.entries(rankers)) {
    const { isFirst, isListed, reciprocalRank } = await evaluate(task, score);
    printRow(name, percent(isFirst), percent(isListed), reciprocalRank.toFixed(3));
  }
}

const word = process.argv.slice(2).join(" ");
await (word ? printLists(sensesOf(word)) : printEvaluation());
