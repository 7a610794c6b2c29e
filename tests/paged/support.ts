import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { importGraph, openGraph } from "hopkit/paged";
import { afterAll } from "vitest";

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
