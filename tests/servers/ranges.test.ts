import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Graph, sampleNeighbors } from "hopkit";
import { importGraph, openArray, openGraph } from "hopkit/paged";
import { beforeAll, describe, expect, test } from "vitest";
import { npy, pagedFolder, skewedEdges, skewedGraph } from "../paged/support";
import { startNginx, startS3 } from "./programs";

const { folder } = pagedFolder();
const path = (name) => join(folder, name);
const N = 500_000;
const graphs = {
  skewed: skewedGraph(N, 8_000_000),
  typed: Graph.fromRelations(
    { "author:writes:paper": skewedEdges(N, 2_000_000, 2), "paper:cites:paper": skewedEdges(N, 2_000_000, 3) },
    { addReverse: true, numNodes: { author: N, paper: N } },
  ),
};
const rows = (value) => npy("<i4", [50_000, 2], new Int32Array(100_000).fill(value));
const CHANGED = { code: "INVALID_FILE", message: expect.stringContaining("changed while it was open") };

beforeAll(async () => {
  for (const [name, graph] of Object.entries(graphs)) await importGraph(graph, path(name));
});

/** The first three roots are the largest hubs. `count` gives the requests so far, by the server's own word. */
async function sampleFromCold(name, url, count = undefined) {
  for (const [seed, root] of [0, 7919, 15_838, 1, 22, 333, 4444, 55_555].entries()) {
    const [roots, options] = [name === "typed" ? { paper: [root] } : [root], { fanouts: [10, 10], seed }];
    const before = count?.();
    const paged = await openGraph(url);
    expect(paged.stats.reads).toBe(1);
    expect(await paged.sampleNeighbors(roots, options)).toEqual(sampleNeighbors(graphs[name], roots, options));
    expect(paged.stats.reads).toBeLessThanOrEqual(30);
    if (count) await expect.poll(() => count() - before).toBe(paged.stats.reads);
    await paged.close();
  }
}

describe("nginx", () => {
  let origin = null;
  beforeAll(async () => {
    origin = await startNginx(
      folder,
      `location /whole/ { alias ./; max_ranges 0; }
      location /zipped/ { alias ./; gzip_static always; }
      location /zipping/ { alias ./; gzip on; gzip_types *; }`,
    );
  });

  test.each(Object.keys(graphs))("one root of the %s graph takes at most 30 requests, all GET", async (name) => {
    const methods = () => readFileSync(path("access.log"), "utf8").trim().split("\n");
    await sampleFromCold(name, new URL(name, origin), () => methods().length);
    expect(new Set(methods())).toEqual(new Set(["GET"]));
  });

  test("no ranges, and a compressed copy, are refused", async () => {
    writeFileSync(path("a.npy.gz"), gzipSync(rows(1)));
    for (const name of ["whole/skewed", "zipped/a.npy"])
      await expect(openArray(new URL(name, origin))).rejects.toMatchObject({ code: "UNSUPPORTED" });
  });

  test("compression on the fly is not asked for, and a replaced file is an error", async () => {
    writeFileSync(path("b.npy"), rows(1));
    const array = await openArray(new URL("zipping/b.npy", origin));
    expect(await array.gather([20_000])).toEqual(Int32Array.of(1, 1));
    // nginx makes its ETag from the length and the second of the last change.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    writeFileSync(path("new.npy"), rows(2));
    renameSync(path("new.npy"), path("b.npy"));
    await expect(array.gather([40_000])).rejects.toMatchObject(CHANGED);
  });
});

describe("S3, by a presigned URL", () => {
  let s3 = null;
  beforeAll(async () => {
    s3 = await startS3(folder);
    await s3.put("skewed", readFileSync(path("skewed")));
  });

  test("one root takes at most 30 requests", async () => {
    await sampleFromCold("skewed", await s3.presign("skewed"));
  });

  test("a wrong signature is refused, and not quoted", async () => {
    const url = await s3.presign("skewed");
    url.searchParams.set("X-Amz-Signature", "0".repeat(64));
    await expect(openGraph(url)).rejects.toThrow(/\/graphs\/skewed cannot be read: the server answered 403$/);
  });

  test("an object that is put again is an error", async () => {
    await s3.put("x.npy", rows(1));
    const array = await openArray(await s3.presign("x.npy"));
    expect(await array.gather([20_000])).toEqual(Int32Array.of(1, 1));
    await s3.put("x.npy", rows(2));
    await expect(array.gather([40_000])).rejects.toMatchObject(CHANGED);
  });
});
