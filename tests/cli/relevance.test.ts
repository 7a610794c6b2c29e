import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { embedNodes, personalizedPageRank } from "hopkit";
import { readGraph } from "hopkit/io";
import { Pool } from "hopkit/loader";
import { expect, test } from "vitest";
import { cliPath, workIn } from "../support/cli";

const { run, attempt, path } = workIn({
  "edges.csv": "source,target\nann,bob\nbob,=cy\n=cy,ann\ndi di,ed\n",
  "nodes.csv": "id\nann\nalone\nbob\n=cy\ndi di\ned\n",
  "writes.csv": "author,paper\nann,10\nbob,10\nbob,20\n",
});
const rowsOf = (text, separator) => text.match(/.+/g).map((line) => line.split(separator));
const writes = "author:writes:paper=writes.csv --add-reverse";

test("rank merges the types by score, from roots of several types", async () => {
  const graph = await readGraph({ "author:writes:paper": path("writes.csv") }, { addReverse: true });
  const roots = { author: [0], paper: graph.idsOf(["20"], "paper") };
  const { scores } = personalizedPageRank(graph, roots, { rootWeights: { author: [9] }, count: 1 });
  expect(run(`rank ${writes} --roots paper:20,author:ann --root-weights 1,9 --count 1`)).toBe(
    `node,score\npaper:10,${scores.paper[0]}\nauthor:ann,${scores.author[0]}\n`,
  );
});

test("rank converges unless it is given a tolerance", () => {
  const star = Array.from({ length: 3000 }, (_, leaf) => `hub,n${leaf}\n`).join("");
  const total = (flags) =>
    rowsOf(run(`rank - --no-header --undirected --roots hub${flags}`, star), ",")
      .slice(1)
      .reduce((sum, [, score]) => sum + Number(score), 0);
  expect(total("")).toBeGreaterThanOrEqual(1 - 1e-4);
  expect(total(" --tolerance 1e-3")).toBeCloseTo(0.15);
});

test("embed writes the API's vectors as word2vec text and as NPY", async () => {
  const { vectors } = await embedNodes(await readGraph(path("edges.csv")), { dim: 3, walk: { q: 2 }, seed: 1 });
  const [header, ...rows] = rowsOf(run("embed edges.csv --dim 3 -q 2 --seed 1"), " ");
  const words = ["ann", "bob", "=cy", "di%20di", "ed"];
  expect([header, rows.map(([word]) => word)]).toEqual([["5", "3"], words]);
  expect(Float32Array.from(rows.flatMap((row) => row.slice(1)))).toEqual(vectors);

  run("embed edges.csv --dim 3 -q 2 --seed 1 -o vectors.npy --row-labels rows.txt");
  const file = readFileSync(path("vectors.npy"));
  expect(String(file)).toContain("'descr': '<f4', 'fortran_order': False, 'shape': (5, 3)");
  expect(file.subarray(10 + file.readUint16LE(8))).toEqual(Buffer.from(vectors.buffer));
  expect(readFileSync(path("rows.txt"), "utf8")).toBe(`${words.join("\n")}\n`);
});

test("embed --similar leaves out the node itself, and nodes with no vector", () => {
  const [header, ...rows] = rowsOf(run("embed edges.csv --nodes nodes.csv --undirected --similar 9 --seed 1"), ",");
  expect(header).toEqual(["node", "neighbor", "similarity"]);
  expect(rows).toHaveLength(5 * 4);
  expect(rows.filter(([node, other]) => node === other || [node, other].includes("alone"))).toEqual([]);
  const nearest = rows.filter(([node]) => node === "ann").map(([, other]) => other);
  expect(nearest.slice(0, 2).sort()).toEqual(["'=cy", "bob"]);
});

test.each([
  ["rank edges.csv", "--roots or --roots-file"],
  ["rank edges.csv --roots ann --restart-prob 0", "--restart-prob is 0"],
  ["embed edges.csv --window 0", "--window is 0"],
  ["embed edges.csv --walks-per-node 2000000000 --row-labels missing/rows.txt", "rows.txt cannot be written"],
])("%s is refused", (args, message) => {
  expect(attempt(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
});

const ring = Array.from({ length: 600 }, (_, node) => `${node},${(node + 1) % 600}\n`).join("");

test("embed on workers writes what a pool of as many gives, and recommend what one thread does", async () => {
  const pool = new Pool({ workers: 2 });
  const options = { dim: 1, walk: { length: 4 }, seed: 1 };
  const { vectors } = await pool.embedNodes(await readGraph(new Blob([ring])), options).finally(() => pool.close());
  const rows = rowsOf(run("embed - --dim 1 --length 4 --seed 1 --workers 2", ring), " ").slice(1);
  expect(Float32Array.from(rows, ([, value]) => value)).toEqual(vectors);
  const recommend = "recommend - --undirected --metapath edge,edge";
  expect(run(`${recommend} --workers 2`, ring)).toBe(run(`${recommend} --workers 0`, ring));
});

test("a small job starts no worker", () => {
  const watch = "data:text/javascript,process.on('worker',()=>process.exit(9))";
  const statusOf = (args) =>
    spawnSync(process.execPath, ["--import", watch, cliPath, ...args.split(" ")], { input: ring }).status;
  const jobs = ["walks - --length 3", "embed - --length 3 --dim 1", "embed - --length 3 --workers 1"];
  expect(jobs.map(statusOf)).toEqual([0, 0, 9]);
});
