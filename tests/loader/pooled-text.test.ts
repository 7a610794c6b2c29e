import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";
import { loadGraph, readGraph } from "hopkit/io";
import { Pool } from "hopkit/loader";
import { importGraph } from "hopkit/paged";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";

const pools = [1, 2, 3, 7].map((workers) => new Pool({ workers }));
afterAll(() => Promise.all(pools.map((pool) => pool.close())));
afterEach(() => vi.restoreAllMocks());

// A column that nobody reads makes a few rows large enough for workers.
const NUM_ROWS = 60_000;
const LATE = 57_000;
const FILLER = "x".repeat(80);
const plainRow = (i) => `${(i * 7919) % 5003},${(i * i) % 4999},${i % 3 ? i / 4 : i / 7},${FILLER}`;
function csv(rowOf: (i: number) => string | false = () => false, end = "\n") {
  const rows = Array.from({ length: NUM_ROWS }, (_, i) => rowOf(i) || plainRow(i));
  return Buffer.from(["source,target,weight,remark", ...rows].join(end));
}
const withLate = (row) => csv((i) => i === LATE && row);
const md5 = (bytes) => createHash("md5").update(bytes).digest("hex");

async function outcome(source, options) {
  const notes = [];
  try {
    const graph = await readGraph(source, { ...options, onNote: (note) => notes.push(note) });
    return { notes, bytes: md5(graph.toBytes()) };
  } catch ({ code, message }) {
    return { notes, code, message };
  }
}

/** Gives how many pieces have been sent to workers since. */
function countPieces() {
  const { mock } = vi.spyOn(Worker.prototype, "postMessage");
  return () => mock.calls.filter(([message]) => message.task === "text").length;
}

test.each<[string, () => Uint8Array, object?, RegExp?]>([
  ["plain rows", () => csv()],
  ["CRLF", () => csv(undefined, "\r\n")],
  ["CR", () => csv(undefined, "\r")],
  ["gzip", () => gzipSync(csv(), { level: 1 })],
  ["blank lines and comments", () => csv((i) => i % 9000 === 8999 && (i % 2 ? "# 1,2,3,x" : " "))],
  ["quoted ids", () => csv((i) => i > 2000 && `"${i % 999}",${i % 77},,"${FILLER}"`)],
  // Whole pieces lie within the quotes, and look like rows.
  ["rows within quotes", () => csv((i) => i % 20_000 === 9000 && `1,2,3,"${"\n4,5,6,x".repeat(100_000)}"`)],
  ["quoted newlines everywhere", () => csv((i) => i > 5000 && `${i % 999},2,3,"\n4,5,6,${FILLER}\n"`)],
  ["labels after a plain stretch", () => csv((i) => i > 50_000 && `n${i % 900},${i % 70},1,${FILLER}`)],
  ["integers as labels", () => csv(), { ids: "label" }],
  ["a word among weights", () => csv((i) => i === 20_000 && "1,2,heavy,x")],
  ["a date before day numbers", () => csv((i) => i === 20_000 && "1,2,2024-01-02,x")],
  ["a short row", () => withLate("1,2"), {}, /line 57002 has 2 columns/],
  ["a long row", () => withLate("1,2,3,4,5"), {}, /line 57002 has 5 columns/],
  ["a stray word", () => withLate("total,2,3,x"), {}, /line 57002 has "total"/],
  ["an id beyond numNodes", () => withLate("1,6000,3,x"), { ids: "index", numNodes: 6000 }, /line 57002 has "6000"/],
  ["two faults", () => csv((i) => (i === LATE ? ",2,3,x" : i === LATE + 900 && "1,2,3,4,5")), {}, /line 57\d+ has/],
  ["an open quote", () => withLate('1,2,3,"x'), {}, /line 57002 opens a quote/],
  ["an endless line", () => withLate("1".repeat(2 ** 21)), {}, /line 57002 is longer/],
  ["a cut gzip", () => gzipSync(csv(), { level: 1 }).subarray(0, -100), {}, /gzip/],
  ["a fault before a gzip's cut", () => gzipSync(withLate("1,2,3,4,5")).subarray(0, -10), {}, /line 57002/],
])("a pool reads %s as one thread does", { timeout: 60_000 }, async (_, make, options = {}, message = undefined) => {
  const source = make();
  const expected = await outcome(source, options);
  expect(expected.message).toEqual(message && expect.stringMatching(message));
  const numPieces = countPieces();
  // The files are large, so the pools take turns, two to a file.
  pools.push(...pools.splice(0, 2));
  for (const pool of pools.slice(2)) expect(await outcome(source, { ...options, pool })).toEqual(expected);
  expect(numPieces()).toBeGreaterThanOrEqual(2);
});

// A quote in every row keeps the scanner at work on all of them, so this holds the quicker way to the scanner's.
test.each(
  [",", "\t", " ", ";"].flatMap((delimiter, i) =>
    [
      ["1,2,3,x", "1,2,,x", "1,2,-0.5,", "1,2,1e-7,-x", "0,99999999,0.12345678901234568,x"],
      ["007,2,3,x", "1,2147483647,3,x", "1,2,12345678901234567,x", "1,2, 3,x", "1,2,3,\u00a0", "1,,3,x"],
      ["#1,2,3,x", "1,2,3,# x", "1,2,3\n4,5,6,7,x", "1,2,3,x\r4,5,6,x", "1,2,3,x\r\n4,5,6,x", ""],
    ]
      .flat()
      .filter((_, k) => delimiter === " " || (k + i) % 2 === 0)
      .map((row, k) => [row, delimiter, ["\n", "\r\n"][k % 2]]),
  ),
)("%j among plain rows, with %j and %j, is read as it is among quoted ones", async (row, delimiter, end) => {
  const fileOf = (remark) => {
    const rows = Array.from({ length: 20_000 }, (_, i) => `${(i * 7919) % 5003},${i % 4999},${i / 4},${remark}`);
    const lines = ["source,target,weight,remark", ...rows.with(12_000, row)];
    return Buffer.from(lines.join(end).replaceAll(",", delimiter));
  };
  expect(await outcome(fileOf(FILLER), { delimiter })).toEqual(await outcome(fileOf(`"${FILLER}"`), { delimiter }));
});

test("importGraph writes the same graph on a pool", async () => {
  const folder = mkdtempSync(join(tmpdir(), "hopkit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [source, path, numPieces] = [csv(), join(folder, "graph"), countPieces()];
  const written = [];
  for (const pool of [undefined, ...pools]) {
    await importGraph(source, path, { pool });
    written.push(md5((await loadGraph(path)).toBytes()));
  }
  expect(new Set(written).size).toBe(1);
  expect(numPieces()).toBeGreaterThan(0);
}, 60_000);

test("a small file, or one of labels, needs no worker", async () => {
  const posts = vi.spyOn(Worker.prototype, "postMessage");
  for (const source of [csv().subarray(0, 2 ** 20), csv((i) => `a${i % 99},a${i % 98},1,${FILLER}`)])
    await readGraph(source, { pool: pools[1], onNote() {} });
  expect(posts).not.toHaveBeenCalled();
});

test("an abort or a closed pool ends a read whose source has stalled", async () => {
  const pool = new Pool({ workers: 2 });
  const controller = new AbortController();
  async function* stalling(onStall) {
    yield csv();
    onStall();
    await new Promise(() => {});
  }
  const aborted = readGraph(
    stalling(() => controller.abort(new Error("enough"))),
    { pool, signal: controller.signal },
  );
  await expect(aborted).rejects.toThrow("enough");
  expect((await readGraph(csv(), { pool })).numEdges()).toBe(NUM_ROWS);
  await expect(
    readGraph(
      stalling(() => pool.close()),
      { pool },
    ),
  ).rejects.toThrow("the pool is closed");
}, 30_000);

test("pool must be a Pool", async () => {
  await expect(readGraph(Buffer.from("0 1"), { pool: 2 as never })).rejects.toThrow(/pool.*must be a Pool/);
});
