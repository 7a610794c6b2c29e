// Micro-F1 of classifying nodes from embedNodes' vectors, beside gensim's. The argument is the data's folder.
// PYTHON may name an interpreter that has gensim and scikit-learn. Otherwise micromamba installs one.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { embedNodes, type Graph, type Heterogeneous, permutation, randomWalk } from "hopkit";
import { readGraph } from "hopkit/io";
import { Pool } from "hopkit/loader";
import { WalkText } from "../../src/cli/walk-text.js";
import { pythonWith } from "../peers/libraries.js";

interface Task {
  name: string;
  graph: Graph<Heterogeneous>;
  /** The metapath starts on this type, and each node of it has some classes. */
  type: string;
  metapath: string[];
  classes: unknown[][];
}

const data = process.argv[2] ?? process.env.HOPKIT_TEST_DATA;
if (!data) throw new Error("name the folder with acm/ and movielens/, as an argument or in HOPKIT_TEST_DATA");

async function acm(folder: string): Promise<Task> {
  const sources = { "paper:by:author": join(folder, "pa.txt"), "paper:on:subject": join(folder, "ps.txt") };
  const graph = await readGraph(sources, { addReverse: true, ids: "index" });
  // The file ends with a float64 class for each paper.
  const bytes = Uint8Array.from(readFileSync(join(folder, "labels.npy")).subarray(-8 * graph.numNodes("paper")));
  const classes = Array.from(new Float64Array(bytes.buffer), (label) => [label]);
  return { name: "ACM", graph, type: "paper", metapath: ["by", "rev_by", "on", "rev_on"], classes };
}

async function movieLens(folder: string): Promise<Task> {
  const graph = await readGraph({ "user:rates:film": join(folder, "ratings.csv") }, { addReverse: true, ids: "label" });
  const rows = readFileSync(join(folder, "movies.csv"), "utf8").matchAll(/^(\d+),.*,(.*)$/gm);
  const genres = new Map(Array.from(rows, ([, film, names]) => [film, names.split("|")]));
  const films = graph.labelsOf(
    new Int32Array(graph.numNodes("film")).map((_, id) => id),
    "film",
  );
  const classes = films.map((film) => genres.get(film) ?? []);
  return { name: "MovieLens", graph, type: "film", metapath: ["rev_rates", "rates"], classes };
}

async function writeTask({ graph, type, metapath, classes }: Task, seed: number, folder: string): Promise<void> {
  const { vectors } = await embedNodes(graph, { walk: { metapath }, seed });
  writeFileSync(join(folder, "vectors.f32"), vectors[type]);
  const pooled = await new Pool({ workers: 2 }).embedNodes(graph, { walk: { metapath }, seed });
  writeFileSync(join(folder, "pooled.f32"), pooled.vectors[type]);
  const text = new WalkText(graph);
  for (let round = 0; round < 10; round++) {
    const own = { seed: 10 * (seed - 1) + round };
    const walks = randomWalk(graph, permutation(classes.length, own), { metapath, length: 80, ...own });
    appendFileSync(join(folder, "walks.txt"), text.encode(walks));
  }
  const words = graph.labelsOf([...classes.keys()], type).map((label) => `${type}:${label}`);
  writeFileSync(join(folder, "task.json"), JSON.stringify({ words, classes, seed }));
}

const python = process.env.PYTHON ?? (await pythonWith("gensim", ["python=3.11", "gensim=4", "scikit-learn=1"]));

/** hopkit's scores on one thread and on two workers, and gensim's. */
async function score(task: Task, seed: number): Promise<number[]> {
  const folder = mkdtempSync(join(tmpdir(), "hopkit-"));
  try {
    await writeTask(task, seed, folder);
    const script = fileURLToPath(new URL("classify.py", import.meta.url));
    return JSON.parse(execFileSync(python, [script, folder], { encoding: "utf8" }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// On ACM, one trainer's seeds differ by as much as the trainers do.
for (const [task, seeds] of [
  [await acm(join(data, "acm")), [1, 2, 3]],
  [await movieLens(join(data, "movielens")), [1]],
] as const) {
  for (const seed of seeds) {
    const [ours, pooled, theirs] = (await score(task, seed)).map((figure) => figure.toFixed(1));
    console.log(`${task.name}, seed ${seed}: hopkit ${ours}, on two workers ${pooled}, gensim ${theirs}`);
  }
}
