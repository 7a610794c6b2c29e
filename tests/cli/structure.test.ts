import { readFileSync } from "node:fs";
import { findCommunities, Graph, LiveGraph, nodeIds, recommend } from "hopkit";
import { readGraph } from "hopkit/io";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";

const ODD = ['<a b="c">&amp;', "tab\tand\nline", "\u0001", "\\u0001", "", "\\u{}", "😀"];
const shrunk = new LiveGraph(Graph.fromEdges({ src: ["a", "b", "c"], dst: ["b", "c", "d"] }));
shrunk.removeNodes(["b"]);
const rated = Array.from({ length: 1800 }, (_, i) => `u${i % 600},f${(i * i) % 53}\n`).join("");

const { run, attempt, path } = workIn({
  "triangles.csv": "source,target,w\na,b,1\nb,c,2\nc,a,9\nc,d,0.5\nd,e,1\ne,f,1\nf,d,1\nf,f,3\n",
  "names.csv": 'source,target\n"Lee, Ann",=cy\n',
  "writes.csv": "author,paper,w\nann,10,1\nbob,10,2\nbob,20,4\n20,30,8\n",
  "rated.csv": `user,film\n${rated}`,
  "odd.hopkit": Graph.fromEdges({ src: ODD.slice(1), dst: ODD.slice(0, -1) }).toBytes(),
  "shrunk.hopkit": shrunk.snapshot().toBytes(),
});
const writes = "author:writes:paper=writes.csv --ids label";
const rowsOf = (text) => text.match(/.+/g).map((line) => line.split(","));
const textOf = (name) => readFileSync(path(name), "utf8");

test("communities writes the API's communities and levels", async () => {
  const graph = await readGraph(path("triangles.csv"));
  const options = { resolution: 0.9, weights: "w", maxSize: 2, seed: 3 };
  const { communities, levels, count, modularity } = findCommunities(graph, options);
  expect(run("communities triangles.csv --resolution 0.9 --weights w --max-size 2 --seed 3 -o out.csv")).toBe(
    `communities: ${count}, modularity: ${modularity.toFixed(4)}\n`,
  );
  expect(rowsOf(textOf("out.csv"))).toEqual([
    ["id", "label", "community", ...levels.map((_, i) => `level${i + 1}`)],
    ...[..."abcdef"].map((name, id) => [name, name, ...[communities, ...levels].map((groups) => `${groups[id]}`)]),
  ]);
});

test("components names types, keeps labels as text, and leaves out removed nodes", () => {
  expect(rowsOf(run(`components ${writes}`)).filter(([, label]) => ["label", "20"].includes(label))).toEqual([
    ["id", "label", "type", "component"],
    ["author:20", "20", "author", "1"],
    ["paper:20", "20", "paper", "0"],
  ]);
  expect(run("components names.csv")).toBe(`id,label,component\n"Lee, Ann","Lee, Ann",0\n'=cy,'=cy,0\n`);
  expect(run("components shrunk.hopkit")).toBe("id,label,component\na,a,1\nc,c,0\nd,d,0\n");
  expect(run("components shrunk.hopkit --output-format graphml").match(/<node /g)).toHaveLength(3);
});

test.each([false, true])("GraphML reads back as the same graph, with undirected %s", async (undirected) => {
  run(`communities triangles.csv --weights w --seed 1 -o out.graphml${undirected ? " --undirected" : ""}`);
  const [graph, back] = [await readGraph(path("triangles.csv"), { undirected }), await readGraph(path("out.graphml"))];
  const listed = (from, attribute) => {
    const { src, dst, ids } = from.edges();
    const weights = from.edgeAttribute(attribute);
    return Array.from(ids, (id, at) => `${from.labelsOf([src[at], dst[at]])},${weights[id]}`).sort();
  };
  expect(listed(back, "weight")).toEqual(listed(graph, "w"));
  expect([...back.nodeAttribute("community")]).toEqual([0, 0, 0, 1, 1, 1]);
});

test("GraphML has types and relations, and no generated reverse", () => {
  const xml = run(`components ${writes} --add-reverse --output-format graphml`);
  expect(xml).toContain('<node id="paper:20"><data key="label">20</data><data key="type">paper</data>');
  expect(xml.match(/(?<="relation">)[^<]+/g)).toEqual(Array(4).fill("author:writes:paper"));
});

test("GraphML keeps any label as text, and as a node of its own", async () => {
  run("components odd.hopkit -o odd.graphml");
  const back = await readGraph(path("odd.graphml"));
  const ids = [...ODD.slice(0, 2), "\\u0001", "\\u005cu0001", "\\u{}", "\\u005cu{}", "😀"];
  expect(back.labelsOf(nodeIds(back)).sort()).toEqual(ids.sort());
  expect(back.numEdges()).toBe(ODD.length - 1);
});

test.each([
  ["triangles.csv --from c --to a", "node,edge,cost\nc,,0\na,2,1\n"],
  ["triangles.csv --from c --to a --lengths w --undirected", "node,edge,cost\nc,,0\nb,1,2\na,0,3\n"],
  ["triangles.csv --from a,b --to f,d --lengths w", "node,edge,cost\nb,,0\nc,1,2\nd,3,2.5\n"],
  ["triangles.csv --from a --to a --lengths w", "node,edge,cost\na,,0\n"],
  ["shrunk.hopkit --from d --to c --undirected", "node,edge,cost\nd,,0\nc,2,1\n"],
  [
    `${writes} --from paper:20 --to 10 --undirected --lengths w`,
    "node,relation,edge,cost\npaper:20,,,0\nauthor:bob,author:writes:paper,2,4\npaper:10,author:writes:paper,1,6\n",
  ],
])("path %s", (args, output) => {
  expect(run(`path ${args}`)).toBe(output);
});

test("path takes a label with a comma, and keeps labels as text", () => {
  const edges = 'source,target\n"x,y",=z\nx,y\n';
  expect(run("path - --from x,y --to =z", edges)).toBe(`node,edge,cost\n"x,y",,0\n'=z,0,1\n`);
});

test("recommend writes the API's rows, for more roots than it takes at a time", async () => {
  const graph = await readGraph({ "user:rates:film": path("rated.csv") }, { addReverse: true });
  const metapath = ["rates", "rev_rates", "rates"];
  const users = nodeIds(graph, "user");
  const { nodes, scores, offsets } = recommend(graph, users, { metapath, count: 3, popularity: 1, known: true });
  const films = graph.labelsOf(nodes, "film");
  const rows = graph
    .labelsOf(users, "user")
    .flatMap((user, i) =>
      films.slice(offsets[i], offsets[i + 1]).map((film, k) => [user, film, `${scores[offsets[i] + k]}`]),
    );
  expect(rows.length).toBeGreaterThan(600);
  expect(
    rowsOf(
      run(`recommend user:rates:film=rated.csv --add-reverse --metapath ${metapath} --count 3 --popularity 1 --known`),
    ),
  ).toEqual([["root", "node", "score"], ...rows]);
});

test("recommend skips a root that has nothing new", () => {
  expect(run(`recommend ${writes} --add-reverse --metapath writes,rev_writes,writes --roots bob,author:ann`)).toBe(
    "root,node,score\nann,20,0.25\n",
  );
});

test.each([
  ["communities triangles.csv --max-size 0", "--max-size is 0"],
  ["path triangles.csv --from d --to a", "--undirected ignores it"],
  ["path triangles.csv --from a --to f --max-hops 2", "within --max-hops 2"],
  ["path triangles.csv --from a --to b,zed", '--to names "zed", which is not a node'],
  [`path ${writes} --from 20 --to 10`, "a node of author and paper; write type:label"],
  [`recommend ${writes}`, "--metapath"],
  [`recommend ${writes} --metapath writes,writes`, "--metapath[1]"],
  [`recommend ${writes} --metapath writes --roots 10`, "not a node of author"],
  ["recommend - --metapath edge --weights w", "-1"],
])("%s is refused", (args, message) => {
  const refusal = { status: 1, stdout: "", stderr: expect.stringContaining(message) };
  expect(attempt(args, "source,target,w\na,b,-1\n")).toMatchObject(refusal);
});
