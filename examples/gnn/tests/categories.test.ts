import { readFileSync } from "node:fs";
import { sampleNeighbors } from "hopkit";
import { expect, test } from "vitest";
import { loadClassifier } from "../src/categories/classifier.js";
import { evaluate } from "../src/categories/evaluate.js";
import { SAMPLERS } from "../src/categories/samplers.js";
import { loadTask } from "../src/categories/task.js";
import { type Batch, modelFile } from "../src/model.js";

const TOLERANCE = 1e-4;

/** What PyG gave on the whole graph. */
const expected: { accuracy: number; senses: number[]; logits: number[][] } = JSON.parse(
  readFileSync(modelFile("categories.json"), "utf8"),
);
const senses = Int32Array.from(expected.senses);
const task = loadTask();
const classify = await loadClassifier(task);

async function largestError(batch: Batch, logits: number[][]): Promise<number> {
  const rows = await classify(batch);
  expect(rows.map((row) => row.length)).toEqual(logits.map((row) => row.length));
  return Math.max(...rows.map((row, i) => Math.max(...row.map((value, j) => Math.abs(value - logits[i][j])))));
}

test("full fanouts give PyG's whole-graph logits", async () => {
  expect(await largestError(SAMPLERS.full(task.graph, senses), expected.logits)).toBeLessThan(TOLERANCE);
});

test("so does each root alone, where relations and node types are often empty", async () => {
  const batches = expected.senses.map((sense) => SAMPLERS.full(task.graph, Int32Array.of(sense)));
  expect(batches.some(({ nodes }) => nodes.topic.length === 0)).toBe(true);
  expect(batches.some(({ edges }) => edges["sense:is_a:sense"].src.length === 0)).toBe(true);
  for (const [i, batch] of batches.entries())
    expect(await largestError(batch, [expected.logits[i]])).toBeLessThan(TOLERANCE);
});

test("a root given twice gets the same logits twice", async () => {
  const batch = SAMPLERS.full(task.graph, Int32Array.of(...senses, ...senses));
  expect(await largestError(batch, [...expected.logits, ...expected.logits])).toBeLessThan(TOLERANCE);
});

test("the comparison notices a second hop that is cut short", async () => {
  const batch = sampleNeighbors(task.graph, { sense: senses }, { fanouts: [-1, 10], seed: 0 });
  expect(await largestError(batch, expected.logits)).toBeGreaterThan(100 * TOLERANCE);
});

test("full fanouts give PyG's accuracy", async () => {
  expect((await evaluate(task, SAMPLERS.full, classify)).accuracy).toBeCloseTo(expected.accuracy, 3);
});

test.each(["neighbours", "hgt"] as const)("sampling by %s loses little accuracy", async (name) => {
  expect((await evaluate(task, SAMPLERS[name], classify)).accuracy).toBeGreaterThan(expected.accuracy - 0.03);
});

test("the model runs with no edges at all, and is much worse", async () => {
  const { accuracy } = await evaluate(
    task,
    (graph, sense) => sampleNeighbors(graph, { sense }, { fanouts: [0] }),
    classify,
  );
  expect(accuracy).toBeGreaterThan(0);
  expect(accuracy).toBeLessThan(expected.accuracy - 0.2);
});
