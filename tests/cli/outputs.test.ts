import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { cliPath, workIn } from "../support/cli";
import { range } from "../support/distribution";

/** Preloaded into the command, to make the second rename fail or the first be followed by a signal. */
const FAULTS = `
const fs = require("node:fs");
const { renameSync } = fs;
const faults = process.env.FAULTS.split(",");
let count = 0;
fs.renameSync = (from, to) => {
  if (++count === 2 && faults.includes("rename")) throw new Error("the rename failed");
  renameSync(from, to);
  if (count === 1 && faults.includes("signal")) process.kill(process.pid, "SIGTERM");
};
if (faults.includes("link")) fs.promises.link = () => Promise.reject(new Error("no hard links"));
`;

const { folder, attempt, run, path } = workIn({
  "ring.csv": `source,target\n${range(300)
    .map((i) => `n${i},n${(i + 1) % 300}\n`)
    .join("")}`,
  "faults.cjs": FAULTS,
});
const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "latin1") : undefined);
const state = () => [read("main"), read("side"), readdirSync(folder).filter((name) => name.endsWith(".tmp"))];
const OLD = ["old main", "old side", []];

beforeEach(() => {
  for (const name of ["main", "side"]) writeFileSync(path(name), `old ${name}`);
});

describe.each([
  "embed ring.csv --undirected --seed 1 --length 2 --walks-per-node 1 --row-labels",
  "coarsen ring.csv --undirected --seed 1 --coarse-graph",
])("%s", (command) => {
  const both = `${command} side -o main`;
  const withFaults = (faults) =>
    spawnSync(process.execPath, ["--require", path("faults.cjs"), cliPath, ...both.split(" ")], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, FAULTS: faults },
    });

  test.each([
    ["side -o missing/main", "missing/main cannot be written"],
    ["missing/side -o main", "missing/side cannot be written"],
    ["side -o .", "it is a folder"],
    ["main -o ./main", "is named for two outputs"],
    ...(existsSync("/dev/full") ? ["side -o /dev/full", "/dev/full -o main"].map((to) => [to, "disk is full"]) : []),
  ])("%s leaves both old files", (outputs, message) => {
    const { status, stderr } = attempt(`${command} ${outputs}`);
    expect([status, stderr, state()]).toEqual([1, expect.stringContaining(message), OLD]);
  });

  test.each(["rename", "rename,link"])("takes back its first rename after the faults %s", (faults) => {
    const { status, stderr } = withFaults(faults);
    expect([status, stderr, state()]).toEqual([1, "error: side cannot be written: the rename failed\n", OLD]);
  });

  test("leaves no file where there was none, if its second rename fails", () => {
    rmSync(path("main"));
    expect([withFaults("rename").status, state()]).toEqual([1, [undefined, "old side", []]]);
  });

  test("leaves both new files after a signal between its renames", () => {
    withFaults("signal");
    const signalled = state();
    run(both);
    expect(signalled).toEqual(state());
    expect(signalled).toEqual([expect.stringContaining("n299"), expect.not.stringContaining("old side"), []]);
  });

  test("writes its file though the reader of standard output has had enough", async () => {
    const child = spawn(process.execPath, [cliPath, ...`${command} side`.split(" ")], { cwd: folder });
    child.stdout.destroy();
    expect(await once(child, "exit")).toEqual([0, null]);
    const cutShort = state();
    run(`${command} side`);
    expect(cutShort).toEqual(state());
  });
});
