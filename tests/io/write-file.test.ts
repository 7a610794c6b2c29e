import fs from "node:fs";
import { Graph } from "hopkit";
import { loadGraph, saveGraph } from "hopkit/io";
import { afterEach, expect, test, vi } from "vitest";
import { workIn } from "../support/cli";

const { path } = workIn({});
const graph = Graph.fromEdges({ src: [0], dst: [1] });

afterEach(() => vi.restoreAllMocks());

/** Runs `onSync` in place of syncing a folder. */
function watchFolders(onSync) {
  const { open } = fs.promises;
  vi.spyOn(fs.promises, "open").mockImplementation(async (name, ...rest) => {
    const handle = await open(name, ...rest);
    if ((await handle.stat()).isDirectory()) handle.sync = async () => onSync(name);
    return handle;
  });
}

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test("a save syncs the folder that a link leads to, after the rename", async () => {
  fs.mkdirSync(path("inner"));
  fs.symlinkSync("inner/graph", path("link"));
  const synced = [];
  watchFolders((folder) => synced.push([folder, fs.readdirSync(folder)]));
  await saveGraph(graph, path("link"));
  expect(synced).toEqual([[fs.realpathSync(path("inner")), ["graph"]]]);
});

test.each(["EPERM", "EINVAL"])("a save works where syncing a folder gives %s", async (code) => {
  watchFolders(failWith(code));
  await saveGraph(graph, path(code));
  expect((await loadGraph(path(code))).numEdges()).toBe(1);
});

test("a save fails if the disk does while its folder is synced", async () => {
  watchFolders(failWith("EIO"));
  await expect(saveGraph(graph, path("graph"))).rejects.toThrow(/graph cannot be written: EIO/);
});
