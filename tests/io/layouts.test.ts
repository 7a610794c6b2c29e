// The ways that tools really write edges: read right, and with a warning only where the file leaves a doubt.
import { readGraph } from "hopkit/io";
import { describe, expect, test, vi } from "vitest";
import { range } from "../support/distribution";
import { bytes, expectRefusal, read, readNoting, rowsOf } from "./graph-support.js";

const lines = (count, lineAt) => `${range(count).map(lineAt).join("\n")}\n`;
const contentsOf = (graph) => rowsOf(graph, Object.keys(graph.toCSC().attributes)).join("|");

test.each([
  ["header words among the labels", "cat,dog\ndog,fox\nhead,tail\ncat,fox\n", "cat>dog|dog>fox|head>tail|cat>fox"],
  ["labels that start with //", "src,dst\n//a.com,b\nb,//a.com\n", "//a.com>b|b>//a.com"],
  [
    "R's row names",
    '"a"\t"b"\t"score"\n"1"\t"TP53"\t"MDM2"\t0.9\n"2"\t"EGFR"\t"GRB2"\t0.8\n',
    "TP53>MDM2 0.9|EGFR>GRB2 0.8",
  ],
  ["R's powers of ten", '"from","to"\n99999,1e+05\n1e+05,7\n', "99999>100000|100000>7"],
  ["ids in scientific notation", "1.00E+00\t12\n1.20E+01\t1\n", "1>12|12>1"],
  ["Spark's escapes", 'src,dst\n"say \\"hi\\"",bob\n"a\\\\b,",ann\n', 'say "hi">bob|a\\b,>ann'],
  ["a backslash before a doubled quote", 'src,dst\n"a\\""b",c\n"d\\",e\n', 'a\\"b>c|d\\>e'],
  ["double colons", "1::10::5\n1::20::3\n", "1>10 5|1>20 3"],
  ["double colons in labels", "from,to\nstd::map,std::set\nstd::set,a::b\n", "std::map>std::set|std::set>a::b"],
  [
    "dictionaries",
    "0 1 {'weight': 4, 'year': 2020}\n1 2 {'year': 2021, 'weight': np.float64(0.5)}\n",
    "0>1 4 2020|1>2 0.5 2021",
  ],
  ["mixed dictionaries", "0,1,{}\n1,2,{'at': (1, 2), 'kind': 'a, b: 3', 'ok': True}\n", "0>1 NaN|1>2 1"],
  ["tuples as nodes", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "(0, 0)>(0, 1)|(0, 1)>(1, 1)"],
  ["fewer names than columns", "user_id,item_id,features\n0,1,0.1,0.2\n0,2,0.3,0.4\n", "0>1 0.1 0.2|0>2 0.3 0.4"],
  ["a count of the rows", "3\n0 1\n1 2\n2 0\n", "0>1|1>2|2>0"],
  ["counts of nodes and edges", "3 2\n0 1 0.5\n1 2 0.5\n", "0>1 0.5|1>2 0.5"],
  ["large integers that are exact", "src,dst,ns\n1,0,1700000000000000000\n", "1>0 1700000000000000000"],
  ["the replacement character", "src,dst\ncaf\ufffd,bob\n", "caf\ufffd>bob"],
  ["no-break spaces round cells", "src,dst\n\u00a0ann\u3000,bob\u2003\n", "ann>bob"],
  ["KONECT's sym", "% sym unweighted\n% 2 3 3\n1 2\n2 3\n", "2>1|1>2|3>2|2>3"],
  ["Gephi's Undirected", "Source,Target,Type\nann,bob,Undirected\n", "bob>ann|ann>bob"],
  ["SNAP's Undirected, listed both ways", "# Undirected graph: a\n0 1\n1 0\n", "0>1|1>0"],
  ["SNAP's comments", "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n1\t2\n", "0>1|1>2"],
  ["one type under two names", "user_id,friend_id\n1,2\n2,3\n", "1>2|2>3"],
  ["a tree, a row for each node", "id,parent\n1,0\n2,0\n3,1\n", "1>0|2>0|3>1"],
  ["ids that come again beside labels", "doc_id,label\n1,red\n1,big\n2,red\n", "1>red|1>big|2>red"],
  ["other names above integers", "u,v\n0,1\n1,2\n", "0>1|1>2"],
  ["small integers as weights", "0 1 1\n1 2 2\n2 3 1\n3 0 3\n", "0>1 1|1>2 2|2>3 1|3>0 3"],
  ["a column with one value", "src,dst,w\n0,1,4\n1,2,\n", "0>1 4|1>2 NaN"],
  ["a column that stays empty", "src,dst,w\n0,1,\n1,2,\n", "0>1|1>2"],
])("reads %s with no warning", async (_, text, contents) => {
  const { graph, warnings } = await readNoting(text);
  expect([contentsOf(graph).split("|").sort(), warnings]).toEqual([contents.split("|").sort(), []]);
});

const triples = lines(90, (i) => `${i % 30}\t${i % 3}\t${(7 * i + 3) % 30}`);

test.each([
  ["7  12\n7\t3\n3\t9\n9\t12\n", /line 1 is skipped as a title/],
  ["ann,bob\ncy,dan\n1,2\n2,3\n", /line 1 is skipped as a title/],
  ["0,1\n#7,8\n1,2\n", /line 2 is skipped as a comment/],
  ["from,to\n# a,b\nann,bob\n", /line 2 is skipped as a comment/],
  ["from,to\nann,bob\n#cy,bob\n", /line 3 is read as a row/],
  ["from,to\nann,bob\nfrom,to\nbob,cy\n", /repeated further down/],
  ["4 3\n0 1\n1 2\n2 3\n", /line 1 .* numbers of nodes and edges.*<header true>/],
  ["0,1\n10,11\n11,12\n", /line 1 .* header of column numbers/],
  ["gene1 gene2\nTP53 ATM\nATM EGFR\n", /line 1 .* a header/],
  ["from to\n1 5 6\n2 6 7\n3 7 8\n", /row names.*<columns 1,2>/],
  ["0 1 2\n1 2\n2 0 3\n", /line 2 .* NaN.*<format adjlist>/],
  ["0 1\n1 2 5\n2 0\n", /line 1 .* NaN/],
  ["a;b,c\na;a,c\n", /split at ";", but ",".*<delimiter>/],
  ["1 50 60\n1 60 70\n2 70 50\n", /<columns 1,2>/],
  ["7\tdoc:1\t|\tdoc:2\n8\tdoc:2\t|\tdoc:3\n", /<columns 1,3>/],
  [triples, /<columns 0,2>.*<relationColumn>/],
  ["src,dst\n1.23457E+11,1.23458E+11\n", /may have lost digits/],
  ["userId,filmId\n1,2\n2,1\n", /two node types/],
  ["movieId,title,genres\n1,Up,Comedy\n2,Heat,Crime\n5,Big,Comedy\n", /own "movieId".*table of things.*<columns>/],
  ["id,age,income\n1,30,500\n2,41,700\n3,30,650\n", /own "id".*table of things/],
  ["src,dst,t\n0,1,3/25/24\n", /"t" has years of two digits.*month first/],
  ["src,dst,t\n0,1,01/02/24\n", /"t" is left out.*day or the month/],
  ["src,dst,price\n0,1,$3.50\n", /"price" is left out/],
  ["src,dst,ns\n0,1,1700000000000000001\n", /"ns" .* rounded/],
  ["0 1 {'w': 1}\n1 2 {'w': 'heavy'}\n", /"w" is left out/],
  ["Source,Target,Type\na,b,Undirected\nb,c,Directed\n", /<undirected true>/],
])("warns of the doubt in %j", async (text, warning) => {
  expect((await readNoting(text)).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ["4 3\n0 1\n1 2\n2 3\n", { header: true }, "0>1|1>2|2>3"],
  ["0,1\n10,11\n", { header: false }, "0>1|10>11"],
  ["1 50 60\n1 60 70\n2 70 50\n", { columns: [1, 2], attributes: [] }, "50>60|60>70|70>50"],
  ["% sym\n0 1\n", { undirected: false }, "0>1"],
  ["a<->b\nb<->c\n", { delimiter: "<->" }, "a>b|b>c"],
  [Buffer.from("from,to\nZo\xeb,\x80\n", "latin1"), { encoding: "windows-1252" }, "Zoë>€"],
  [Buffer.from("\ufefffrom,to\nZoë,€\n"), { encoding: "windows-1252" }, "Zoë>€"],
  ["0 1 {'w': 1, 'x': 2}\n", { attributes: ["x"] }, "0>1 2"],
  ["0 1 {'w': 1, 'weight': 2}\n", { attributes: ["weight"] }, "0>1 2"],
])("%j is settled by %j", async (text, options, contents) => {
  const { graph, warnings } = await readNoting(text, options);
  expect([contentsOf(graph), warnings]).toEqual([contents, []]);
});

test("values are right where a warning was given", async () => {
  expect(contentsOf((await readNoting("0 1 2\n1 2\n2 0 3\n")).graph)).toBe("0>1 2|1>2 NaN|2>0 3");
  const { graph } = await readNoting("src,dst,t\n0,1,3/25/24\n1,2,12/31/69\n");
  expect([...graph.edgeAttribute("t")]).toEqual([Date.UTC(2024, 2, 25) / 1000, -86_400]);
});

test("a column that is empty at first is kept if numbers follow, and left out if words do", async () => {
  const empty = `src,dst,w\n${lines(5000, (i) => `${i % 9},${i % 7},`)}`;
  expect([...(await read(`${empty}0,1,2\n`)).edgeAttribute("w").slice(-2)]).toEqual([Number.NaN, 2]);
  const { graph, notes, warnings } = await readNoting(`${empty}0,1,late\n`);
  expect([graph.toCSC().attributes, warnings]).toEqual([{}, []]);
  expect(notes.join()).toContain('"w" is left out');
});

test("a column of dictionaries is not said to be left out", async () => {
  const notes = [];
  await readGraph(new Blob(["0 1 {'w': 4}\n1 2 {'w': 5}\n"]), { onNote: ({ text }) => notes.push(text) });
  expect(notes.filter((text) => text.includes("left out"))).toEqual([
    expect.stringMatching(/kept "w" and left out none/),
  ]);
});

test("KONECT's bip gives two node types", async () => {
  const graph = await read("% bip unweighted\n1 1\n1 2\n2 3\n");
  expect([graph.relations, graph.numNodes("row"), graph.numNodes("column")]).toEqual([["row:entry:column"], 2, 3]);
});

test("notes account for every line and column, and without onNote a warning goes to the console", async () => {
  const { notes } = await readNoting("Friends\nsrc,dst,w,kind\n# a note\n0,1,2,x\n\n1,2,3,y\n");
  expect(notes.join("\n")).toMatch(
    /2 rows .* header on line 2.* title "Friends" on line 1.* 1 comment\n.*"w".*left out "kind"/,
  );
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  await read("0,1\n#7\u009b,8\n1,2\n");
  expect(warn.mock.calls).toEqual([[expect.stringContaining("#7\\u009b")]]);
  warn.mockRestore();
});

describe("relationColumn", () => {
  test("makes a relation of each value, as first seen, with its rows' attributes", async () => {
    const text = "head,kind,tail,w\nann,likes,bob,1\nbob,7,cy,2\ncy,likes,ann,3\nann,rdf:type,cy,4\n";
    const graph = await read(text, { relationColumn: "kind", addReverse: true });
    expect(graph.relations.slice(0, 4)).toEqual(
      ["likes", "7", "rdf:type", "rev_likes"].map((name) => `node:${name}:node`),
    );
    expect(rowsOf(graph, ["w"], "node:likes:node")).toEqual(["ann>bob 1", "cy>ann 3"]);
    expect(rowsOf(graph, ["w"], "node:rev_7:node")).toEqual(["cy>bob 2"]);
  });

  test("takes the other columns as the ends, over several blocks of rows", async () => {
    const graph = await read(triples.repeat(12_000), { relationColumn: 1 });
    for (const relation of range(3)) {
      const { src, dst } = graph.edges(`${relation}`);
      expect([src.length, src.every((id, i) => id % 3 === relation && dst[i] === (7 * id + 3) % 30)]).toEqual([
        360_000,
        true,
      ]);
    }
  });

  test("is checked", async () => {
    const refused = (promise, message) => expectRefusal(promise, message, "INVALID_ARGUMENT");
    await refused(read("src,kind,dst\na,b,c\n", { relationColumn: "knd" }), /did you mean "kind"/);
    await refused(read("src,kind,dst\na,b,c\n", { relationColumn: 0 }), /one of the two ends/);
    await refused(readGraph({ "a:b:c": bytes("0 1 2\n") }, { relationColumn: 1 }), /single source/);
    await expectRefusal(read("src,kind,dst\na,,c\n", { relationColumn: 1 }), /line 2 .* must name a relation/);
    await expectRefusal(
      read(
        lines(70_000, (i) => `0 r${i} 1`),
        { relationColumn: 1 },
      ),
      /limit is 65535/,
      "TOO_LARGE",
    );
  });
});

test("an adjacency list gives each line's edges, and keeps a node that has none", async () => {
  const text = `#nx.py\n# GMT\na b c\nb c\nlone\nhub ${range(5000).join(" ")}\n`;
  const { graph, warnings } = await readNoting(new File([text], "graph.adjlist"));
  expect(rowsOf(graph)).toEqual(["a>b", "a>c", "b>c", ...range(5000).map((i) => `hub>${i}`)]);
  expect([graph.numNodes(), graph.idsOf(["lone"]).length, warnings]).toEqual([5005, 1, []]);
  expect(rowsOf(await read("0,1,2\n2,0\n", { format: "adjlist" }))).toEqual(["0>1", "0>2", "2>0"]);
});

test("integers of every length are read, and large ones are numbered with the small", async () => {
  const ids = ["0", "7", "12345678", "99999999", "123456789", "2147483646", "2147483647", "9999999999", "1x", "1:"];
  const rows = ids.map((id, i) => [id, ids[(i + 3) % ids.length]]);
  const graph = await read(
    lines(rows.length, (i) => rows[i].join(" ")),
    { ids: "label" },
  );
  expect(rowsOf(graph)).toEqual(rows.map((row) => row.join(">")));
  expect(graph.numNodes()).toBe(ids.length);
});

test("a dictionary's key does not take the place of a column", async () => {
  const file = new Blob(["0 1 7 {'weight': 4}\n1 2 8 {'weight': 5}\n"]);
  await expect(readGraph(file)).rejects.toThrow('"weight" names both a column and a key of the dictionaries');
  expect([...(await readGraph(file, { attributes: [2] })).edgeAttribute("weight")]).toEqual([7, 8]);
});
