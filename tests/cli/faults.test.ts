import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { cliPath, workIn } from "../support/cli";
import { range } from "../support/distribution";

const timed = (first, second) => `source,target,t\nb,a,${first}\nc,a,${second}\n`;
const longLabel = "é".repeat(20_000);
const { folder, attempt, run, path } = workIn({
  "pair.csv": "source,target,weight\na,b,1\nb,a,2\n",
  "arrow.csv": "source,target\na,b\n",
  "genes.csv": "source,target\nGene:7,x\n7,y\n8,z\n",
  "seconds.csv": timed(1709251200, 1709337600),
  "millis.csv": timed(1709251200000, 1709337600000),
  "days.csv": timed(45352, 45353),
  "digits.csv": timed(20240301, 20240302),
  "star.csv": `source,target\n${[...range(500), longLabel].map((label) => `n${label},hub\n`).join("")}`,
  "latin.csv": Buffer.from("source,target\ncafé,thé\n", "latin1"),
  "latin-nodes.csv": Buffer.from("id,size\nthé,1\ncafé,2\n", "latin1"),
  "latin-roots.txt": Buffer.from("café\n", "latin1"),
  "holes.csv": "x,y,z\n0,0,0\nnan,0,0\n",
});

function shell(script) {
  const args = ["-c", `hopkit() { "$NODE" "$CLI" "$@"; }; ${script}`];
  const env = { ...process.env, NODE: process.execPath, CLI: cliPath };
  return spawnSync("sh", args, { cwd: folder, encoding: "utf8", env });
}

describe("output", () => {
  test.each(["> out.txt", "-o out.txt"])("that passes the limit on a file's size is an error, with %s", (to) => {
    const { status, stderr } = shell(`ulimit -f 1; hopkit walks pair.csv --length 2000 ${to}`);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .* limit on a file's size\n$/)]);
  });

  test.each([
    ["/dev/stdout", ">"],
    ["/dev/fd/3", "3>"],
  ])("to %s goes on from what is there", (name, redirect) => {
    const walk = `hopkit walks pair.csv --length 1 -o ${name}`;
    const { stderr } = shell(`echo old > corpus; { ${walk}; ${walk}; } ${redirect}> corpus`);
    expect([stderr, readFileSync(path("corpus"), "utf8")]).toEqual(["", "old\na b\nb a\na b\nb a\n"]);
    expect(run("walks pair.csv --length 1 -o /dev/stdout")).toBe("a b\nb a\n");
  });

  test("as NPZ does not pad every label to one long one", () => {
    const args = "neighbors star.csv --roots hub --fanouts -1";
    expect(attempt(`${args} -o star.npz`).stderr).toMatch(/^warning: .*0\/labels\/utf8.*\n$/);
    const file = readFileSync(path("star.npz"));
    expect(file.length).toBeLessThan(100_000);
    const [utf8, ends] = ["utf8", "offsets"].map((part) => unzipSync(file)[`0/labels/${part}.npy`].slice(128));
    const offsets = new Uint32Array(ends.buffer);
    const labels = range(offsets.length - 1).map((i) => `${Buffer.from(utf8.subarray(offsets[i], offsets[i + 1]))}`);
    expect(labels).toEqual(JSON.parse(run(args)).nodes);
  });
});

test("a root is its whole label, unless its prefix has to name the type", () => {
  const roots = (flags) =>
    JSON.parse(run(`neighbors Gene:in:Set=genes.csv --ids label --fanouts 1 ${flags}`)).nodes.Gene;
  expect(roots("--root-type Gene --roots Gene:7,7,Gene:8")).toEqual(["Gene:7", "7", "8"]);
  expect(roots("--roots Gene:7,Gene:Gene:7")).toEqual(["7", "Gene:7"]);
});

describe("--until", () => {
  const until = (file, time) => `neighbors ${file} --roots a --fanouts -1 --time t --until ${time}`;

  test.each([
    ["millis.csv", "milliseconds"],
    ["days.csv", "spreadsheet day numbers"],
    ["digits.csv", "YYYYMMDD"],
  ])("as a date is refused for %s, with the number to give", (file, scale) => {
    const { stderr } = attempt(until(file, "2024-03-01"));
    const [, number] = new RegExp(`^error: .*${scale}; give (\\d+) .*--until`).exec(stderr);
    expect(JSON.parse(run(until(file, number))).nodes).toEqual(["a", "b"]);
  });

  test("as a date is quiet beside seconds", () => {
    expect(JSON.parse(run(until("seconds.csv", "2024-03-01"))).nodes).toEqual(["a", "b"]);
  });
});

test.each(["pair.csv --no-attributes", "pair.csv --attributes=", "a:to:b=pair.csv --attributes to="])(
  "%s keeps no attributes",
  (args) => {
    expect(run(`info ${args.split(" ")[0]}`)).toContain("edge attributes: weight");
    expect(run(`info ${args}`)).not.toContain("edge attributes:");
  },
);

test("--encoding applies to edges, node tables and roots", () => {
  const files = "latin.csv --nodes latin-nodes.csv --roots-file latin-roots.txt";
  expect(run(`walks ${files} --length 1 --encoding windows-1252`)).toBe("café thé\n");
});

test.each([
  ["walks pair.csv --length \u001b[2J\nx", "'\\u001b[2J\\u000ax'"],
  ["walks pair.csv --\u001b[2J", "--\\u001b[2J"],
  ["\u001b[2J", "\\u001b[2J"],
  ["walks pair.csv --lenght 2", "(Did you mean --length?)"],
  ["info pair.csv/below", "cannot be read"],
  ["walks pair.csv --length 2 -o pair.csv/below", "cannot be written"],
  ["walks pair.csv --length 2 -o batchSize/out", "error: batchSize/out cannot be written"],
  ["walks pair.csv --length 2 --stop-prob 0,2", "--stop-prob[1] is 2"],
  ["walks pair.csv --length 2 --weights batchSize", '--weights is "batchSize"'],
  ["neighbors pair.csv --fanouts 1 --time when", "(--time)"],
  ["coarsen arrow.csv", "undirected: true (--undirected)"],
  ["fps holes.csv --count 1", "(--skip-invalid)"],
])("%j is refused in one line of plain text", (args, message) => {
  const { status, stderr } = attempt(args);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^\P{Cc}*\n$/u)]);
  expect(stderr).toContain(message);
});

test("a reader's warning goes to standard error, and the new ways to read have flags", () => {
  const { status, stdout, stderr } = attempt("walks - --length 1", "4 3\n0 1\n1 2\n2 3\n");
  expect([status, stdout.split("\n").length, stderr]).toEqual([
    0,
    6,
    expect.stringMatching(/^warning: .*line 1.*--header/),
  ]);
  expect(run("info - --relation-column 1 --delimiter <>", "a<>knows<>b\nb<>likes<>a\n")).toContain(
    "node:likes:node: 1",
  );
  expect(run("fps - --format kitti --stride 3 --count 2", Float32Array.of(0, 0, 0, 1, 1, 1, 5, 5, 5))).toBe("0\n2\n");
  for (const command of ["info -", "walks - --length 1", "fps - --count 1"])
    expect(attempt(command, "<gexf><graph ></gexf>").stderr).toContain("it is GEXF");
});
