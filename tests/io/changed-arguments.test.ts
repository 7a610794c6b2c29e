// Each call is made twice: once left alone, and once with its arguments changed before it has settled.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { embedNodes, Graph } from "hopkit";
import {
  loadGraph,
  readArrays,
  readGraph,
  readMesh,
  readPoints,
  readTables,
  writeArrays,
  writePoints,
} from "hopkit/io";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";

const { path } = workIn({ "edges.csv": "0,1\n", "other.csv": "0,1\n1,2\n" });
const text = (contents) => new TextEncoder().encode(contents);
const ring = () => Graph.fromEdges({ src: [0, 1, 2], dst: [1, 2, 0] });
const onNote = () => {};
await writeArrays({ x: Int32Array.of(1, 2, 3) }, path("x.npz"));

function ruin(value) {
  if (value instanceof URL) value.href = pathToFileURL(path("other.csv")).href;
  else if (value instanceof ArrayBuffer) ruin(new Uint8Array(value));
  else if (ArrayBuffer.isView(value)) value.fill(0);
  else if (Array.isArray(value) || value?.constructor === Object) {
    for (const key of Object.keys(value)) {
      ruin(value[key]);
      delete value[key];
    }
  }
}

const written = (write) => (given) => write(given, path("out")).then(() => readFileSync(path("out")));
const edges = () => text("from,to,w\na,b,1\nb,c,2\n");

test.each([
  ["readGraph of bytes", readGraph, () => [edges()]],
  ["readGraph of an ArrayBuffer", readGraph, () => [edges().buffer]],
  ["readGraph of part of a Buffer", readGraph, () => [Buffer.from("##0 1\n1 2\n").subarray(2)]],
  ["readGraph of a long text", readGraph, () => [text("0 1\n".repeat(200_000))]],
  ["readGraph of gzip", readGraph, () => [gzipSync(edges())]],
  ["readGraph of Parquet", readGraph, () => [readFileSync("tests/fixtures/parquet/times.parquet")]],
  ["readGraph of a URL", readGraph, () => [pathToFileURL(path("edges.csv"))]],
  [
    "readGraph with lists",
    readGraph,
    () => [edges(), { labels: ["c", "b", "a"], columns: ["to", "from"], attributes: ["w"] }],
  ],
  [
    "readGraph of relations",
    readGraph,
    () => [
      { "u:x:u": edges(), "v:y:v": text("0 1\n"), "w:z:w": text("0 1\n") },
      { labels: { u: ["c", "b", "a"] }, numNodes: { v: 9 }, ids: { w: "label" }, columns: { y: [1, 0] }, onNote },
    ],
  ],
  ["loadGraph", loadGraph, () => [ring().toBytes()]],
  [
    "readTables",
    readTables,
    () => [
      {
        user: { source: text("id,age,size\n7,30,1\n"), key: "id", attributes: ["age"] },
        order: { source: text("user\n7\n"), references: { user: "user" } },
      },
      { addReverse: true },
    ],
  ],
  ["readPoints", readPoints, () => [new Uint8Array(Float32Array.of(1, 2, 3).buffer), { stride: 3, dim: 2 }]],
  ["readMesh", readMesh, () => [text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")]],
  ["readArrays", readArrays, () => [readFileSync(path("x.npz"))]],
  ["writePoints", written(writePoints), () => [{ points: Float32Array.of(1, 2, 3), attributes: { size: [4] } }]],
  ["writeArrays", written(writeArrays), () => [{ x: { values: Int32Array.of(1, 2), shape: [2, 1] } }]],
  ["embedNodes", embedNodes, () => [ring(), { dim: 4, seed: 1, walk: { length: 2, stopProb: [0, 0.5] } }]],
])("%s takes its arguments as they are at the call", async (_, call, makeArguments) => {
  const comparable = (result) => (result instanceof Graph ? Buffer.from(result.toBytes()).toString("hex") : result);
  const expected = comparable(await call(...makeArguments()));
  const given = makeArguments();
  const promise = call(...given);
  ruin(given);
  expect(comparable(await promise)).toEqual(expected);
});

test("bytes may be transferred as soon as the call is made", async () => {
  const bytes = edges();
  const promise = readGraph(bytes);
  structuredClone(bytes, { transfer: [bytes.buffer] });
  expect((await promise).labelsOf([0, 1, 2])).toEqual(["a", "b", "c"]);
  await expect(readGraph(bytes)).rejects.toThrow(/the input .*detached/);
});

test("the same bytes may be several tables", async () => {
  const source = readFileSync("tests/fixtures/parquet/staff.parquet");
  const graph = await readTables({ a: { source, key: "id" }, b: { source, references: { id: "a" } } }, { onNote });
  expect([...graph.inDegrees("b:id:a")]).toEqual([1, 1, 1]);
});
