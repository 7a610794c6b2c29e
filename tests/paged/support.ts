import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Graph } from "hopkit";
import { importGraph, openGraph } from "hopkit/paged";
import { afterAll } from "vitest";
import { seededRandom } from "../support/graphs";

/** A folder for one test file, and a way to page graphs into it. All is closed and removed at the file's end. */
export function pagedFolder() {
  const folder = mkdtempSync(join(tmpdir(), "hopkit-paged-"));
  const opened = [];
  afterAll(async () => {
    for (const graph of opened) await graph.close();
    rmSync(folder, { recursive: true });
  });
  let numFiles = 0;
  const newPath = () => join(folder, `${numFiles++}.hopkit`);
  const open = async (source, options) => opened[opened.push(await openGraph(source, options)) - 1];
  const page = async (graph, options, importOptions) => {
    const path = newPath();
    await importGraph(graph, path, importOptions);
    return open(path, options);
  };
  return { folder, newPath, open, page };
}

/** Edges whose ends both follow a power law: the lower a node's rank, the more it has. Ranks are scattered over the ids. */
export function skewedEdges(numNodes, numEdges, seed = 1) {
  const random = seededRandom(seed);
  const ends = () => new Int32Array(numEdges).map(() => (Math.floor(numNodes * random() ** 3) * 7919) % numNodes);
  return { src: ends(), dst: ends() };
}

export const skewedGraph = (numNodes, numEdges, seed = 1) =>
  Graph.fromEdges(skewedEdges(numNodes, numEdges, seed), { numNodes });

/** An NPY file, written apart from hopkit's own writer. */
export function npy(descr, shape, body, order = "False") {
  const text = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape.map((size) => `${size},`).join("")}), }`;
  const head = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${text.padEnd(117)}\n`, "latin1");
  return Buffer.concat([head, new Uint8Array(body.buffer, body.byteOffset, body.byteLength)]);
}
