// Errors and notes carry their facts as fields, and a graph says what it holds.
import { readdirSync, readFileSync } from "node:fs";
import { describeRelation, describeType, Graph, LiveGraph, nodeIds, randomWalk, sampleNeighbors } from "hopkit";
import { readGraph } from "hopkit/io";
import { Loader } from "hopkit/loader";
import { expect, test } from "vitest";

const graph = Graph.fromEdges({ src: [0, 1], dst: [1, 2], attributes: { t: [1, 2] } });
const lengthOrMetapath = [{ option: "length" }, { option: "metapath" }];

test.each([
  ["roots[1]", [], () => sampleNeighbors(graph, [0, 9], { fanouts: [1] })],
  [
    "time.until",
    [],
    () => sampleNeighbors(graph, [0], { fanouts: [1], time: { attribute: "t", until: new Date("") } }),
  ],
  ["length", lengthOrMetapath, () => randomWalk(graph, [0], {})],
  [
    "numNodes.film star",
    [],
    () => Graph.fromRelations({ "film star:in:film": { src: [], dst: [] } }, { numNodes: { "film star": -1 } }),
  ],
])("an error names %s as its option", (option, settledBy, call) => {
  expect(call).toThrow(expect.objectContaining({ option, settledBy }));
});

test("an error keeps its facts on the way from a worker", async () => {
  const loader = new Loader(graph, [0, 1], { sampler: "walks", options: {}, batchSize: 1, workers: 1 });
  const first = loader.epoch(0)[Symbol.asyncIterator]().next();
  await expect(first).rejects.toMatchObject({ option: "length", settledBy: lengthOrMetapath });
  await loader.close();
});

test.each([
  ["a knows b\nb knows c\nc knows a\n", { option: "relationColumn", value: 1 }],
  ["actor,film\nann,up\nbob,jaws\n", { option: "header", value: true }],
  ["src;dst;w\n0;1;1,200\n1;2;1.300\n", { option: "decimal", value: "," }, { attributes: ["w"] }],
  [Buffer.from("src,dst\ncafé,thé\n", "latin1"), { option: "encoding" }],
])("the refusal of %j says what settles it", async (text, remedy, options = {}) => {
  await expect(readGraph(new Blob([text]), options)).rejects.toMatchObject({
    option: remedy.option,
    settledBy: expect.arrayContaining([remedy]),
  });
});

test("notes say which columns were taken, and what settles a doubt", async () => {
  const notes = [];
  await readGraph(new Blob(["user_id,movie_id\n1,1\n1,2\n2,1\n"]), { onNote: (note) => notes.push(note) });
  expect(notes.flatMap(({ columns }) => columns ?? [])).toEqual([
    { names: ["user_id", "movie_id"], source: 0, target: 1 },
  ]);
  expect(notes.filter(({ isWarning }) => isWarning)).toMatchObject([
    { option: "source", settledBy: [{ option: "source" }, { option: "columns", value: [0, 1] }] },
  ]);
});

test("the readers spell out no flag", () => {
  const files = readdirSync("src/io", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  expect(files.filter((file) => /[ ("`]--[a-z]{2}/.test(readFileSync(`src/io/${file}`, "utf8")))).toEqual([]);
});

test("a graph names its attributes, its dates and its generated relations", async () => {
  const file = new Blob(["src,dst,at,stars\nann,up,2024-01-05,4\n"]);
  const read = await readGraph({ "user:rates:film": file }, { addReverse: true });
  const rated = read.withAttributes({ nodes: { user: { age: [30] } } });
  expect(describeRelation(rated, "rev_rates")).toEqual({
    name: "film:rev_rates:user",
    source: "film",
    target: "user",
    isGenerated: true,
    isUndirected: false,
    attributes: ["at", "stars"],
    dates: ["at"],
  });
  expect(describeRelation(rated, "rates").isGenerated).toBe(false);
  expect(describeType(rated, "user")).toEqual({ attributes: ["age"], dates: [], inheritedDates: [] });
});

test("nodeIds leaves out removed nodes", () => {
  const live = new LiveGraph(graph);
  live.removeNodes([1]);
  expect([graph, live, live.snapshot()].map((each) => [...nodeIds(each)])).toEqual([
    [0, 1, 2],
    [0, 2],
    [0, 2],
  ]);
});
