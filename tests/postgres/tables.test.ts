import type { Graph } from "hopkit";
import { readTables } from "hopkit/io";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { range } from "../support/distribution";
import { startPostgres } from "./server";

const AWKWARD = [
  ...["#ai", "# 1 fan", "%off", "//host", '"Big Al', "plain", 'Cy 6"', '"quoted"', 'say \\"hi\\", bob', "it's"],
  ...["a,b", "a;b", "a\tb", "two\nlines", "two\r\nlines", "C:\\new\\", "\\N", "\\.", "NULL", "NA", "007", "7"],
  ...["Zoë 🙂", "a b", "\b\f\vx", "{1,2}", "(1, 2)"],
];
const SCHEMA = `
  CREATE TABLE person (name text PRIMARY KEY, id int, boss text REFERENCES person, admin bool, born date, bio text);
  INSERT INTO person (name, id) SELECT * FROM json_array_elements_text($$${JSON.stringify(AWKWARD)}$$) WITH ORDINALITY;
  UPDATE person AS p SET boss = (SELECT name FROM person WHERE id = p.id / 2), bio = name || E'\\n' || name,
    admin = CASE WHEN id % 3 > 0 THEN id % 2 = 0 END, born = CASE WHEN id % 4 > 0 THEN date '1890-01-01' + 2000 * id END;
  CREATE TABLE post AS SELECT i AS id, (SELECT name FROM person WHERE id = i % 31) AS author,
    CASE WHEN i % 7 > 0 THEN timestamptz '2024-03-25 10:00+00' + i * interval '3601.25 s' END AS sent,
    CASE WHEN i = 9 THEN 'infinity' ELSE timestamp '1969-12-31' + i * interval '1 min' END AS expires,
    CASE WHEN i % 5 > 0 THEN (i - 99) / 8.0 END AS score FROM generate_series(1, 5000) AS i;
  CREATE TABLE vote AS SELECT * FROM (VALUES (NULL, NULL), (3, 1), (NULL, NULL), (4, NULL), (6000, 2), (NULL, NULL)) v(post, stars);
  CREATE TABLE age AS SELECT * FROM (VALUES (31), (NULL), (27), (NULL)) v(years)`;
const TABLES = {
  person: { key: "name", references: { boss: "person" } },
  post: { key: "id", references: { author: "person" } },
  vote: { references: { post: "post" } },
  age: {},
};

let server: ReturnType<typeof startPostgres>;
const ask = (value, from) => JSON.parse(server.sql(`SELECT json_agg(${value}) FROM ${from}`));
beforeAll(() => {
  server = startPostgres();
  server.sql(SCHEMA);
});
afterAll(() => server?.stop());

describe.each([
  ["FORMAT csv", {}],
  ["FORMAT csv, DELIMITER ';', FORCE_QUOTE *", {}],
  ["FORMAT csv, ESCAPE '\\'", { quoting: "backslash" }],
  ["FORMAT text", { quoting: "postgres" }],
  ["FORMAT text, DELIMITER ','", { quoting: "postgres", delimiter: "," }],
])("COPY with %s", (format, options) => {
  let graph: Graph;
  const warnings = [];
  beforeAll(async () => {
    const tables = Object.entries(TABLES).map(([name, table]) => {
      const text = server.sql(`SET timezone = 'Asia/Kolkata'; COPY ${name} TO STDOUT (${format}, HEADER)`);
      return [name, { source: new File([text], name), ...table, ...options }];
    });
    const onNote = ({ text, isWarning }) => isWarning && warnings.push(text);
    graph = await readTables(Object.fromEntries(tables), { dangling: "skip", onNote });
  });

  test("has every row", () => {
    for (const name in TABLES) expect(graph.numNodes(name)).toBe(Number(server.sql(`SELECT count(*) FROM ${name}`)));
    expect(graph.labelsOf(range(AWKWARD.length), "person")).toEqual(ask("name", "person"));
    expect(warnings.filter((text) => !/row of nulls/.test(text))).toEqual([expect.stringContaining("1 dangling")]);
  });

  test.each([
    ["person:boss:person", "a.name, b.name", "person a JOIN person b ON a.boss = b.name"],
    ["post:author:person", "post.id::text, name", "post JOIN person ON author = name"],
    [
      "vote:post:post",
      "n::text, id::text",
      "(SELECT *, row_number() OVER () - 1 n FROM vote) v JOIN post ON v.post = id",
    ],
  ])("has the edges of the join %s", (relation, ends, join) => {
    const [from, , to] = relation.split(":");
    const { src, dst } = graph.edges(relation);
    const targets = graph.labelsOf(dst, to);
    const pairs = graph.labelsOf(src, from).map((source, i) => [source, targets[i]]);
    expect(pairs.sort()).toEqual(ask(`json_build_array(${ends})`, join).sort());
  });

  test.each([
    ["person", "admin", "admin::int"],
    ["person", "born", "extract(epoch FROM born)"],
    ["post", "sent", "extract(epoch FROM sent)"],
    ["post", "expires", "extract(epoch FROM expires)"],
    ["post", "score", "score"],
    ["vote", "stars", "stars"],
    ["age", "years", "years"],
  ])("has the values of %s.%s", (table, column, value) => {
    expect([...graph.nodeAttribute(column, table)]).toEqual(
      ask(value, table).map((cell) => Number(cell ?? Number.NaN)),
    );
  });
});
