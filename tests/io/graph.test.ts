import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Graph } from "hopkit";
import { readGraph } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { dataFolder } from "../support/data.js";
import { parquet } from "./graph-fixtures.js";
import { allowHopkitError, bytes, expectRefusal, read, rowsOf } from "./graph-support.js";

const labelsOf = (graph, type?) => graph.labelsOf([...Array(graph.numNodes(type)).keys()], type);
const matrix = (kind, rest) => `%%MatrixMarket matrix coordinate ${kind}\n% a note\n${rest}`;

function npy(shape, values) {
  const header = `{'descr': '<i8', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(117);
  const data = Buffer.from(BigInt64Array.from(values, BigInt).buffer);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"), data]);
}

describe("ids", () => {
  test.each([
    ["3 0\n", {}, ["0", "1", "2", "3"]],
    ["4 0\n", {}, ["4", "0"]],
    ["2 1\n", {}, ["2", "1"]],
    ["2 1\n", { ids: "index" }, ["0", "1", "2"]],
    ["2 1\n", { numNodes: 4 }, ["0", "1", "2", "3"]],
    ["1 0\n", { ids: "label" }, ["1", "0"]],
    ["7 007\n-1 2000000000\n", {}, ["7", "007", "-1", "2000000000"]],
    ["9007199254740993 9007199254740992\n", {}, ["9007199254740993", "9007199254740992"]],
    ["5 9\n", { labels: ["9", "x", "5"] }, ["9", "x", "5"]],
  ])("of %j with %j", async (text, options, labels) => {
    const graph = await read(text, options);
    expect(labelsOf(graph)).toEqual(labels);
    expect(rowsOf(graph)).toEqual(text.trim().replaceAll(" ", ">").split("\n"));
  });

  test("are judged per type over all files", async () => {
    const graph = await readGraph(
      { "user:rates:film": bytes("film_id,user_id,stars\n70,2,4\n30,1,5\n"), "user:knows:user": bytes("0 2\n") },
      { addReverse: true, undirected: true, attributes: ["stars"] },
    );
    expect(graph.relations).toEqual(["user:rates:film", "user:knows:user", "film:rev_rates:user"]);
    expect([labelsOf(graph, "user"), labelsOf(graph, "film")].join(" ")).toBe("0,1,2 70,30");
    expect(rowsOf(graph, ["stars"], "user:rates:film")).toEqual(["2>70 4", "1>30 5"]);
    expect(graph.numEdges("knows")).toBe(2);
  });

  test("outside the given nodes are reported by line", async () => {
    await expectRefusal(read("a b\na c\n", { labels: ["a", "b"] }), /line 2 has "c"/);
    await expectRefusal(read("0 1\n0 5\n", { ids: "index", numNodes: 2 }), /line 2 has "5"/);
    await expectRefusal(read("0 1\n0 -1\n", { ids: "index" }), /line 2 has "-1"/);
  });
});

test("a long gzipped file equals the graph built from its arrays", async () => {
  const src = Array.from({ length: 60000 }, (_, i) => `${1 + ((i * 7919) % 5003)}`);
  const dst = src.toReversed();
  const graph = await read(gzipSync(src.map((from, i) => `${from}\t${dst[i]}\n`).join("")));
  expect(Buffer.compare(graph.toBytes(), Graph.fromEdges({ src, dst }).toBytes())).toBe(0);
});

test("options are checked", async () => {
  const refused = (promise, message) => expectRefusal(promise, message, "INVALID_ARGUMENT");
  const text = "src,dst,weight\n0,1,2\n";
  await refused(read(text, { colums: [0, 1] }), /did you mean "columns"/);
  await refused(read(text, { columns: ["src", "dts"] }), /did you mean "dst"/);
  await refused(read(text, { attributes: ["wieght"] }), /did you mean "weight"/);
  await refused(read(text, { addReverse: true }), /undirected/);
  await refused(readGraph({ writes: bytes(text) }), /source:name:target/);
  await refused(readGraph({ "user:r:user": bytes(text) }, { labels: { usr: [] } }), /did you mean "user"/);
  await refused(readGraph(7), /must be a path/);
  const saved = (await read(text)).toBytes();
  expect(rowsOf(await read(saved), ["weight"])).toEqual(["0>1 2"]);
  await refused(read(saved, { undirected: true }), /already built/);
});

test("Matrix Market", async () => {
  const symmetric = await read(matrix("pattern symmetric", "9 9 2\n2 1\n3 3\n"));
  expect([symmetric.numNodes(), ...rowsOf(symmetric).sort()]).toEqual([9, "0>1", "1>0", "2>2"]);
  const skew = await read(matrix("real skew-symmetric", "2 2 1\n2 1 .5\n"));
  expect(rowsOf(skew, ["weight"])).toEqual(["1>0 0.5", "0>1 -0.5"]);
  const wide = await read(matrix("integer general", "2 5 1\n1 4 7\n"));
  expect([...wide.relations, wide.numNodes("column"), ...rowsOf(wide)]).toEqual(["row:entry:column", 5, "0>3"]);
  await expectRefusal(read(matrix("pattern general", "2 2 2000000000\n1 1\n")), /ends after 1/);
  await expectRefusal(read(matrix("pattern general", "2 2 1\n1 1\n2 2\n")), /line 5 is one more/);
  await expectRefusal(read(matrix("pattern general", "2 2 1\n0 1\n")), /line 4 .* from 1 to 2/);
  await expectRefusal(read(matrix("complex general", "1 1 0\n")), /real, integer or pattern/);
});

test("NPY", async () => {
  expect(rowsOf(await read(npy("2, 3", [0, 1, 2, 1, 2, 0])))).toEqual(["0>1", "1>2", "2>0"]);
  expect(rowsOf(await read(npy("3, 2", [0, 1, 2, 1, 2, 0])))).toEqual(["0>1", "2>1", "2>0"]);
  await expectRefusal(read(npy("3,", [0, 1, 2])), /shape is \[3\]/);
  await expectRefusal(read(npy("2, 1", [0, -1])), /edge 0 has the id -1/);
});

test("Parquet", async () => {
  expect(rowsOf(await read(parquet), ["weight", "time"])).toEqual([
    "x>9007199254740993 0.5 0",
    "y>7 NaN 1.5",
    "y>9007199254740993 2 86400",
  ]);
  await expectRefusal(read(parquet, { columns: ["note", "source"] }), /row 3 has null in column "note"/);
  await expectRefusal(read(parquet.subarray(0, 500)), /cut short/);
});

test.each([
  ["Matrix Market", bytes(matrix("real symmetric", "3 3 2\n2 1 0.5\n3 3 1e3\n"))],
  ["NPY", npy("2, 2", [0, 1, 1, 0])],
  ["Parquet", parquet],
])("a damaged %s file throws nothing but HopkitError", async (_, file) => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...bytes("09 \n-%")));
  const changes = fc.array(fc.tuple(fc.nat(file.length - 1), byte), { minLength: 1, maxLength: 3 });
  await read(file);
  const property = fc.asyncProperty(changes, async (changes) => {
    const damaged = Uint8Array.from(file);
    for (const [at, value] of changes) damaged[at] = value;
    await read(damaged).catch(allowHopkitError);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

describe.skipIf(!dataFolder)("public data", () => {
  test.each([
    [{ "paper:by:author": "acm/pa.txt", "paper:in:subject": "acm/ps.txt" }, [4019, 7167, 60], [13407, 4019]],
    [{ "user:rates:film": "movielens/ratings.csv" }, [610, 9724], [100836]],
    ["cora/cora.cites", [2708], [5429]],
    ["enron/Email-Enron.txt", [36692], [367662]],
    ["formats/karate.mtx", [34], [2 * 78]],
    ["formats/west0067.mtx", [67], [294]],
    ["formats/lp_afiro.mtx", [27, 51], [102]],
    ["formats/graphar_acted_in_part0_chunk0.parquet", [100], [142]],
  ])("%j", async (files, nodes, edges) => {
    const graph = await readGraph(
      typeof files === "string"
        ? join(dataFolder, files)
        : Object.fromEntries(Object.entries(files).map(([relation, file]) => [relation, join(dataFolder, file)])),
    );
    expect(graph.nodeTypes.map((type) => graph.numNodes(type))).toEqual(nodes);
    expect(graph.relations.map((relation) => graph.numEdges(relation))).toEqual(edges);
  });
});
