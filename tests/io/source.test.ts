import { once } from "node:events";
import { createReadStream, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { Graph } from "hopkit";
import { loadGraph, saveGraph } from "hopkit/io";
import { expect, onTestFinished, test } from "vitest";
import { workIn } from "../support/cli";
import { randomEdges } from "../support/graphs";

const graph = Graph.fromEdges(randomEdges(5000, 80_000));
const bytes = Buffer.from(graph.toBytes());
const gzipped = gzipSync(bytes);
const { folder, path } = workIn({ "plain.hopkit": bytes, "packed.hopkit.gz": gzipped, "old.hopkit": "old" });

test("every kind of source gives the same graph, gzipped or not", async () => {
  const server = createServer(({ url }, response) =>
    response.writeHead(url === "/graph" ? 200 : 404).end(gzipped),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const sources = [
    path("plain.hopkit"),
    pathToFileURL(path("packed.hopkit.gz")),
    new URL("/graph", origin),
    new Blob([bytes]),
    new Blob([gzipped]).stream(),
    createReadStream(path("packed.hopkit.gz"), { highWaterMark: 1000 }),
    gzipped,
    graph.toBytes().buffer,
  ];
  for (const source of sources) expect(bytes.equals((await loadGraph(source)).toBytes())).toBe(true);
  await expect(loadGraph(new URL("/other", origin))).rejects.toThrow("404");
});

test("a file of several parts is read whole", async () => {
  const large = Graph.fromEdges(randomEdges(5000, 2_500_000));
  await saveGraph(large, path("plain.hopkit"));
  expect(Buffer.compare((await loadGraph(path("plain.hopkit"))).toBytes(), large.toBytes())).toBe(0);
});

test.each([
  ["a missing file", () => path("none"), "INVALID_FILE", "no such file"],
  ["a folder", () => folder, "INVALID_FILE", "it is a folder"],
  ["a cut file", () => bytes.subarray(0, 4000), "INVALID_FILE", "cut short"],
  ["cut gzip", () => gzipped.subarray(0, -100), "INVALID_FILE", "gzip data is damaged or cut short"],
  [
    "a huge expansion",
    () => Buffer.concat(Array(400).fill(gzipSync(Buffer.alloc(2 ** 22)))),
    "TOO_LARGE",
    "expands more than",
  ],
  ["a number", () => 7, "INVALID_ARGUMENT", "source is 7"],
])("%s is refused", async (_, source, code, message) => {
  await expect(loadGraph(source())).rejects.toMatchObject({
    name: "HopkitError",
    code,
    message: expect.stringContaining(message),
  });
});

test("saving replaces a file through its link, and leaves nothing else behind", async () => {
  symlinkSync(path("old.hopkit"), path("link"));
  await saveGraph(graph, path("link"));
  await expect(saveGraph(graph, path("none/graph"))).rejects.toThrow("cannot be written");
  expect([lstatSync(path("link")).isSymbolicLink(), bytes.equals(readFileSync(path("old.hopkit")))]).toEqual([
    true,
    true,
  ]);
  expect(readdirSync(folder)).toHaveLength(4);
});
