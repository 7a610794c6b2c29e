import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modelFile } from "../src/model.js";
import { evaluate } from "../src/topics/evaluate.js";
import { byPopularity, LIST_LENGTH, loadScorer, recommend } from "../src/topics/recommend.js";
import { loadTask, RELATION } from "../src/topics/task.js";

/** PyG's ten highest scores for some senses, on the whole graph. */
const expected: { senses: number[]; topics: number[][]; scores: number[][] } = JSON.parse(
  readFileSync(modelFile("topics.json"), "utf8"),
);
const task = loadTask();
const { graph, heldOut } = task;
const scorer = await loadScorer("topics", task);

test("no held-out link is in the graph, either way round", () => {
  const { src, dst } = heldOut;
  expect(src.length).toBeGreaterThan(1000);
  expect(graph.hasEdges({ src, dst }, RELATION)).not.toContain(1);
  expect(graph.hasEdges({ src: dst, dst: src }, "rev_in_topic")).not.toContain(1);
});

test("the scores are PyG's on the whole graph", async () => {
  const scores = await scorer(Int32Array.from(expected.senses));
  const errors = expected.topics.flatMap((topics, i) =>
    topics.map((topic, rank) => Math.abs(scores[i][topic] - expected.scores[i][rank])),
  );
  expect(errors.length).toBeGreaterThan(100);
  expect(Math.max(...errors)).toBeLessThan(1e-3);
});

test("a list has the best topics that the sense lacks, best first", async () => {
  const counts = graph.inDegrees(RELATION);
  const ranking = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const { src, dst } = graph.edges(RELATION);
  const sense = src[dst.indexOf(ranking[0])];
  const known = dst.filter((_, i) => src[i] === sense);
  const [list] = await recommend(task, byPopularity(task), Int32Array.of(sense));
  expect([...list]).toEqual(ranking.filter((topic) => !known.includes(topic)).slice(0, LIST_LENGTH));
});

test("the model beats popularity, and the same model trained with its links left in", async () => {
  const { isListed } = await evaluate(task, scorer);
  for (const rival of [byPopularity(task), await loadScorer("topics-unhidden", task)])
    expect(isListed).toBeGreaterThan((await evaluate(task, rival)).isListed + 0.1);
});
