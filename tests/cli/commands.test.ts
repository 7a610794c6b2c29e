import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { unzipSync } from "fflate";
import { Graph } from "hopkit";
import { loadGraph, readPoints, saveGraph } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { cliPath, workIn } from "../support/cli";
import { range } from "../support/distribution";

const { folder, attempt, run, path } = workIn({
  "chain.csv": "source,target,weight\nNew York,100%,1\n100%,end,2\nNew York,end,0\n",
  "ring.txt": range(50)
    .flatMap((i) => [1, 7].map((step) => `${i} ${(i + step) % 50}\n`))
    .join(""),
  "writes.csv": "author,paper\nann,20\nbob,20\nbob,10\n",
  "papers.csv": "id,title\n10,First\n30,Unread\n20,Second\n",
  "odd.csv": 'source,target\n=1+1,"a,""b"""\n"a,""b""",\u001b[2Jx\n\u001b[2Jx,=1+1\n',
  "cloud.csv": "x,y,z,red\n0,0,0,10\n1,0,0,20\n9,0,0,30\n",
  "cut.ply":
    "ply\nformat binary_little_endian 1.0\nelement vertex 999999999\nproperty float x\nproperty float y\nproperty float z\nend_header\nabc",
  "dated.csv": "source,target,when\nb,a,2024-03-01\nc,a,2024-03-02\n",
  "formula.csv": "source,target\n1,2\n2,3\n#DIV/0!,4\n4,5\n",
  "roots.txt": Buffer.from("\ufeffend\r\n\r\n100%\r\n", "utf16le").swap16(),
  "old.txt": "precious",
});
const writes = "author:writes:paper=writes.csv";

test("info gives counts and says how it read a graph, a cloud or standard input", () => {
  expect(run("info chain.csv")).toMatch(/^3 nodes\n.*New York.*\n3 edges\n.*comma/s);
  expect(run("info cloud.csv")).toMatch(/^3 points.*\nattributes: red/);
  expect(run("info -", "0 1\n1 2\n")).toContain("2 edges");
  expect(run("info odd.csv")).toContain("\\u001b[2Jx");
});

test("info names a saved graph's attributes", async () => {
  const edges = { src: [0], dst: [1], attributes: { weight: [2] } };
  await saveGraph(Graph.fromEdges(edges, { nodeAttributes: { year: [1, 2] } }), path("dated.hopkit"));
  expect(run("info dated.hopkit")).toContain("node attributes: year\nedge attributes: weight\n");
});

test("import orders nodes by their table, and later commands use the file's own ids", async () => {
  run(`import ${writes} --nodes paper=papers.csv --add-reverse -o papers.hopkit`);
  const graph = await loadGraph(path("papers.hopkit"));
  expect(graph.labelsOf([0, 1, 2], "paper")).toEqual(["10", "30", "20"]);
  expect(run("walks papers.hopkit --metapath rev_writes --roots 10,paper:30")).toBe("paper:10 author:bob\npaper:30\n");
  expect(JSON.parse(run("neighbors papers.hopkit --roots paper:20 --fanouts writes=-1"))).toMatchObject({
    index: 0,
    nodes: { paper: ["20"], author: ["ann", "bob"] },
    edges: { "author:writes:paper": { src: [0, 1], dst: [0, 0], ids: [0, 1] } },
  });
});

describe("walks", () => {
  test("start from every node, with no padding, and with white space encoded", () => {
    const once = "New%20York 100%25 end\n100%25 end\nend\n";
    expect(run("walks chain.csv --length 80 --weights weight --walks-per-root 2")).toBe(once + once);
  });

  test("take their roots from a file, in UTF-16 too", () => {
    expect(run("walks chain.csv --length 1 --roots-file roots.txt")).toBe("end\n100%25 end\n");
  });

  test("are the same for any workers, and shards concatenate", () => {
    const args = "walks ring.txt --length 9 --walks-per-root 2 --batch-size 8 --shuffle --seed 1";
    const whole = run(args);
    expect(new Set(whole.trim().split("\n")).size).toBe(100);
    expect(run(`${args} --workers 2`)).toBe(whole);
    expect(
      range(3)
        .map((i) => run(`${args} --shard ${i}/3`))
        .join(""),
    ).toBe(whole);
  });

  const endless = ["walks", "ring.txt", "--length", "80", "--walks-per-root", "100000000"];

  test("end quietly when the reader has had enough", async () => {
    const child = spawn(process.execPath, [cliPath, ...endless], { cwd: folder });
    const errors = child.stderr.toArray();
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect([await once(child, "exit"), await errors]).toEqual([[0, null], []]);
  });

  test("leave the old file whole when killed", async () => {
    const child = spawn(process.execPath, [cliPath, ...endless, "-o", "old.txt"], { cwd: folder });
    const exit = once(child, "exit");
    const temporaries = () => readdirSync(folder).filter((name) => name.endsWith(".tmp"));
    while (temporaries().length === 0 && child.exitCode === null) await sleep(10);
    child.kill();
    expect([await exit, readFileSync(path("old.txt"), "utf8"), temporaries()]).toEqual([
      [null, "SIGTERM"],
      "precious",
      [],
    ]);
  });
});

test("pinsage writes labels that stay text in a spreadsheet", () => {
  const rows = ["item,neighbor,count", `'=1+1,"a,""b""",5`, `"a,""b""",\u001b[2Jx,5`, "\u001b[2Jx,'=1+1,5", ""];
  expect(run("pinsage odd.csv --num-traversals 1 --num-walks 5")).toBe(rows.join("\n"));
});

test("hgt writes NPZ with an array per part, labels included", () => {
  run(`hgt ${writes} --root-type paper --num-samples 5 --batch-size 1 -o out.npz`);
  const files = unzipSync(readFileSync(path("out.npz")));
  expect(Object.keys(files)).toContain("1/edges/author:writes:paper/src.npy");
  const labels = Buffer.from(files["1/labels/author.npy"]).toString("latin1");
  expect(labels).toMatch(/'<U3'.*\(1,\)/);
  expect(labels.endsWith("b\0\0\0o\0\0\0b\0\0\0")).toBe(true);
});

test("--until takes a date, on the same scale as the file's", () => {
  expect(JSON.parse(run("neighbors dated.csv --roots a --fanouts -1 --time when --until 2024-03-01")).nodes).toEqual([
    "a",
    "b",
  ]);
});

test("coarsen gives each node's cluster at each level", () => {
  expect(run("coarsen chain.csv --undirected --levels 2")).toMatch(
    /^node,level1,level2\nNew York,0,0\n100%,[01],0\nend,[01],0\n$/,
  );
});

test("fps writes indices, or a cloud that keeps its colours", async () => {
  expect(run("fps cloud.csv --count 2")).toBe("0\n2\n");
  run("fps cloud.csv --ratio 0.5 --start 2 -o out.ply");
  const { points, attributes } = await readPoints(path("out.ply"));
  expect([[...points], [...attributes.red]]).toEqual([
    [9, 0, 0, 0, 0, 0],
    [30, 10],
  ]);
});

test("bench times the user's own graph", () => {
  expect(run("bench neighbors --graph ring.txt")).toMatch(/\nneighbors .* edges\/s\n$/);
});

test("every command's help has an example", () => {
  for (const command of [
    "info",
    "import",
    "join",
    "hgt",
    "neighbors",
    "links",
    "walks",
    "pinsage",
    "recommend",
    "communities",
    "components",
    "path",
    "coarsen",
    "fps",
    "voxels",
    "bench",
  ]) {
    expect(run(`${command} --help`)).toContain(`Example:\n  hopkit ${command} `);
  }
});

test.each([
  ["info formula.csv", "line 4"],
  ["info missing.csv", "no such file"],
  ["fps cut.ply --count 1", "cut.ply"],
  ["walks chain.csv --length 2 --roots Paris", 'the root "Paris" is not a node'],
  ["walks chain.csv --length 2 --stop-prob 2 -o old.txt", "--stop-prob is 2"],
  ["walks chain.csv --length 2 --shard 2/2", "i from 0"],
  ["walks chain.csv --length 2 -o nowhere/out.txt", "cannot be written"],
  ["coarsen chain.csv", "--undirected"],
  [`hgt ${writes} --num-samples 1`, "--root-type"],
])("%s is refused in one line", (args, message) => {
  const { status, stdout, stderr } = attempt(args);
  expect([status, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringContaining(message)]]);
  expect(readFileSync(path("old.txt"), "utf8")).toBe("precious");
});
