import { readGraph, readTables } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { dateMarks } from "../support/dates";
import { bytes, expectRefusal, read, readNoting, rowsOf } from "./graph-support";

describe("JSON Lines", () => {
  const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const many = (fields = {}) => jsonl(...Array(1500).fill({ source: "a", target: "b", ...fields }));

  test("has fields in any order, exact ids, dates and booleans, however the bytes arrive", async () => {
    const text = `\ufeff{"tags":["x"],"source":"zoë","target":"bob","at":"2024-03-25T00:00:00Z"}\r
{"target":9007199254740992,"source":"bob","ok":true,"note":"NaN: 12345678901234567"}

{"source":9007199254740993,"target":"zoë","ok":false,"at":null}`;
    async function* byteByByte() {
      for (const byte of bytes(text)) yield Uint8Array.of(byte);
    }
    const rows = ["zoë>bob 1711324800 NaN", "bob>9007199254740992 NaN 1", "9007199254740993>zoë NaN 0"];
    expect(rowsOf(await readGraph(byteByByte()), ["at", "ok"])).toEqual(rows);
    const { graph, warnings } = await readNoting(text);
    expect([rowsOf(graph, ["at", "ok"]), Object.keys(dateMarks(graph)), warnings]).toEqual([
      rows,
      [expect.stringMatching(/at$/)],
      [],
    ]);
  });

  test.each([{}, { attributes: ["w"] }])("keeps a field that starts late, given %j", async (options) => {
    const graph = await read(many() + jsonl({ source: "b", target: "a", w: 2 }) + many(), options);
    expect(rowsOf(graph, ["w"]).slice(1499, 1502)).toEqual(["a>b NaN", "b>a 2", "a>b NaN"]);
  });

  test("leaves out a field that turns to text, unless it was asked for", async () => {
    const text = many({ zip: 1 }) + jsonl({ source: "b", target: "a", zip: "N1" });
    const { graph, warnings } = await readNoting(text);
    expect(warnings).toEqual([expect.stringMatching(/left out "zip".*line 1501/)]);
    expect(() => graph.edgeAttribute("zip")).toThrow(/zip/);
    await expectRefusal(read(text, { attributes: ["zip"] }), /line 1501 has "N1" in "zip"/);
  });

  test("takes the options of columns", async () => {
    const graph = await read(jsonl({ r: "likes", u: 7, v: 9 }), { columns: ["v", "u"], relationColumn: "r" });
    expect(rowsOf(graph, [], "node:likes:node")).toEqual(["9>7"]);
  });

  test("is a table, whose references may be left out where they are null", async () => {
    const users = jsonl(...Array.from({ length: 1200 }, (_, id) => ({ id })), { id: 1200, boss: 3, age: 40 });
    const graph = await readTables({
      user: { source: bytes(users), format: "jsonl", key: "id", references: { boss: "user" } },
    });
    expect(rowsOf(graph)).toEqual(["1200>3"]);
    expect([...graph.nodeAttribute("age").slice(-2)]).toEqual([Number.NaN, 40]);
    await expectRefusal(
      readTables({ user: { source: bytes(users + jsonl({ id: 5 })), key: "id" } }),
      /line 1202.*line 6/,
    );
    await expectRefusal(readTables({ user: { source: bytes(users), key: "ID" } }), /"ID"/, "INVALID_ARGUMENT");
  });

  test.each([
    ['{"source":"a"}', /line 1501 has null in "target"/],
    ['{"source":1.5,"target":"a"}', /line 1501 has 1.5 in "source"/],
    ['{"source":{"id":1},"target":"a"}', /line 1501 .* neither an integer nor text/],
    ['{"source":"a","tar', /line 1501 is not an object/],
    ["[1,2]", /line 1501 is not an object/],
  ])("refuses the line %s", (line, message) => expectRefusal(read(many() + line), message));

  test("has limits", async () => {
    await expectRefusal(read(many() + " ".repeat(2 ** 24 + 1)), /line 1501 has more than/, "TOO_LARGE");
    const wide = Object.fromEntries(Array.from({ length: 20_000 }, (_, i) => [`f${i}`, null]));
    await expectRefusal(read(jsonl(wide) + many()), /give format: "jsonl"/);
    await expectRefusal(read(jsonl(wide) + many(), { format: "jsonl" }), /more than 16384 fields/, "TOO_LARGE");
    const scattered = Array.from({ length: 9000 }, (_, i) => `{"source":0,"target":1,"f${i}":1}`);
    await expectRefusal(read(scattered.join("\n")), /fields/, "TOO_LARGE");
  });
});

describe("GraphML", () => {
  const NODES = '<node id="a"/><node id="b"/>';
  const graphml = (body, keys = "", direction = "directed") =>
    `<graphml xmlns="x">${keys}<graph edgedefault="${direction}">${body}</graph></graphml>`;

  test("has typed keys and their defaults", async () => {
    const keys = `<key id="d0" for="edge" attr.name="weight" attr.type="double"><default>1.0</default></key>
      <key id="d1" for="edge" attr.name="source" attr.type="boolean"/>
      <key id="d2" for="node" attr.name="zip" attr.type="string"/>
      <key id="d3" for="node" yfiles.type="nodegraphics"/><key id="size" attr.type="long"/>`;
    const body = `<edge source="a &amp; b" target="c"><data key="d0"> 2.5 </data><data key="d1">True</data></edge>
      <node id="lone"><data key="d2">007</data><data key="d3"><node id="drawn"/></data></node>
      <node id="c"><data key="size"><![CDATA[4]]></data></node><node id="a &amp; b"/><edge source="c" target="c"/>`;
    const text = `\ufeff<?xml version="1.0"?>\n<!-- by hand -->\n${graphml(body, keys)}`;
    const { graph, warnings } = await readNoting(Buffer.from(text, "utf16le"));
    expect([graph.numNodes(), graph.labelsOf([0, 1, 2]), warnings]).toEqual([3, ["lone", "c", "a & b"], []]);
    expect(rowsOf(graph, ["weight", "source"])).toEqual(["a & b>c 2.5 1", "c>c 1 NaN"]);
    expect([...graph.nodeAttribute("size")]).toEqual([Number.NaN, 4, Number.NaN]);
    expect(() => graph.nodeAttribute("zip")).toThrow(/zip/);
  });

  test.each([
    ["directed", "", "a>a a>b"],
    ["undirected", "", "a>a a>b b>a"],
    ["directed", 'directed="false"', "a>a a>b b>a"],
    ["undirected", 'directed="true"', "a>a a>b"],
  ])("with edges %s by default, one with %j runs as it says", async (direction, own, rows) => {
    const body = `${NODES}<edge source="a" target="b" ${own}/><edge source="a" target="a"/>`;
    expect(
      rowsOf(await read(graphml(body, "", direction)))
        .sort()
        .join(" "),
    ).toBe(rows);
  });

  test.each([
    [`<!DOCTYPE graphml [<!ENTITY e SYSTEM "names.txt">]>${graphml('<node id="&e;"/>')}`, /entity/],
    [`<!DOCTYPE graphml [<!ENTITY e "ha">]>${graphml('<node id="&e;"/>')}`, /entity/],
    [graphml(NODES).slice(0, -10), /cut short/],
    [graphml(`${NODES}<hyperedge/>`), /hyperedge/],
    [graphml("</graph><graph>"), /second graph/],
    [graphml(`${NODES}<edge source="a" target="x"/>`), /"x", but no node/],
    [graphml('<node id="a"><data key="k">1</data></node>'), /undeclared key "k"/],
  ])("refuses bad file %#", (text, message) => expectRefusal(read(text), message));
});

describe("N-Triples", () => {
  const FACTS = `# facts\r
<http://a/ann> <http://a/name> "Ann <b> ."@en .
<http://a/ann> <http://a/knows> <http://a/zo\\u00EB> . # since school\r
<http://a/ann> <http://a/age> "3"^^<http://a/int> .

_:b1\t<likes>\t<http://a/ann> <http://a/graph>.`;

  test("gives a relation for each predicate, and counts the literals", async () => {
    const { graph, notes, warnings } = await readNoting(FACTS);
    expect(graph.relations).toEqual(["node:http://a/knows:node", "node:likes:node"]);
    expect(graph.labelsOf([0, 1, 2], "node")).toEqual(["http://a/ann", "http://a/zoë", "_:b1"]);
    const ends = graph.relations.map((name) => graph.edges(name)).map(({ src, dst }) => [...src, ...dst]);
    expect(ends).toEqual([
      [0, 1],
      [2, 0],
    ]);
    expect([notes[0], warnings]).toEqual([expect.stringMatching(/2 triples/), []]);
  });

  test.each(["<a> <b> <c>", "<a> <b> .", '"a" <b> <c> .', "<a> <b> <c d> ."])("refuses the line %s", (line) =>
    expectRefusal(read(`${FACTS}\n${line}`), /line 7 is not a triple/),
  );
});
