import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { readTables } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { workIn } from "../support/cli";
import { dataFolder, readData } from "../support/data";
import { range } from "../support/distribution";
import { mapValues } from "../support/graphs";
import { expectRefusal, rowsOf } from "./graph-support";

async function read(tables, options?) {
  const [notes, warnings] = [[], []];
  const onNote = ({ text, isWarning }) => (isWarning ? warnings : notes).push(text);
  const sources = mapValues(tables, ({ text, ...table }) => ({ source: Buffer.from(text ?? ""), ...table }));
  return { graph: await readTables(sources, { onNote, ...options }), notes: notes.join("\n"), warnings };
}

const shop = (users, orders, more = {}) =>
  read({ user: { text: users, key: "id" }, order: { text: orders, references: { user: "user" }, ...more } });
const links = async (users, orders) => rowsOf((await shop(users, orders)).graph);
const valuesOf = (graph, name, type) => [...graph.nodeAttribute(name, type)];

test("makes a type of each table, a node of each row and an edge of each reference", async () => {
  const { graph, notes, warnings } = await read(
    {
      user: {
        text: "name,id,boss,joined,admin\nAnn,30,10,2024-03-25,true\nBob,10,,1970-01-02T00:00:01Z,FALSE\nCy,20,20,,\n",
        key: "id",
        references: { boss: "user" },
      },
      users: { text: "note\nalone\n" },
      order: { source: gzipSync("buyer;total\n20;1,5\n;2\n30;1.000,25\n"), references: { buyer: "user" } },
      profile: { text: "user\tbio\n10\thello\n", key: "user", references: { user: "user" } },
      refund: { text: "id,user\n", key: "id", references: { user: "user" } },
    },
    { addReverse: true },
  );
  expect(graph.nodeTypes).toEqual(["user", "users", "order", "profile", "refund"]);
  expect(graph.nodeTypes.map((type) => graph.numNodes(type))).toEqual([3, 1, 3, 1, 0]);
  expect(graph.labelsOf([0, 1, 2], "user")).toEqual(["30", "10", "20"]);
  expect(rowsOf(graph, [], "user:boss:user")).toEqual(["30>10", "20>20"]);
  expect(rowsOf(graph, [], "user:rev_buyer:order")).toEqual(["20>0", "30>2"]);
  expect(rowsOf(graph, [], "profile:user:user")).toEqual(["10>10"]);
  expect(valuesOf(graph, "joined", "user")).toEqual([1711324800, 86401, Number.NaN]);
  expect(valuesOf(graph, "admin", "user")).toEqual([1, 0, Number.NaN]);
  expect(valuesOf(graph, "total", "order")).toEqual([1.5, 2, 1000.25]);
  expect(notes).toContain('the table user; attributes "joined", "admin"; left out "name"');
  expect(warnings).toEqual([]);
});

describe("keys", () => {
  test("are exact text, but for integers that were written as floats", async () => {
    expect(await links("id\n7\n007\n", "user\n007\n7\n")).toEqual(["0>007", "1>7"]);
    expect(await links("id\n1\n100000\n", "user,n\n1.0,1\n,1\n1e+05,1\n")).toEqual(["0>1", "2>100000"]);
    expect(await links("id\n1.0\n2.0\n", "user\n2\n")).toEqual(["0>2"]);
    expect(await links("id\n1\n1.0\n1.1\n", "user\n1.0\n1\n")).toEqual(["0>1.0", "1>1"]);
    const long = ["9007199254740992", "9007199254740993"];
    expect(await links(`id\n${long.join("\n")}`, `user\n${long[1]}`)).toEqual([`0>${long[1]}`]);
    expect(await links('id,n\n#1001,1\n"a ""b"", é",2\n', 'user,n\n"a ""b"", é",1\n#1001,2\n')).toEqual([
      '0>a "b", é',
      "1>#1001",
    ]);
  });

  test("may be NA, which is otherwise an empty reference", async () => {
    expect(await links("id\nNA\nZA\n", "user\nNA\n")).toEqual(["0>NA"]);
    const amongIntegers = await shop("id\n1\n", "user\nNULL\n\\N\n1\n");
    expect([rowsOf(amongIntegers.graph), amongIntegers.warnings]).toEqual([["2>1"], []]);
    expect((await shop("id\nZA\n", "user\nZA\nNA\n")).warnings).toEqual([
      expect.stringMatching(/line 3 has "NA".*taken as empty/),
    ]);
  });

  test("bring a warning for a total among them", async () => {
    const { warnings } = await shop("id,n\n1,5\n2,6\nTotal,11\n", "user\n1\n");
    expect(warnings).toEqual([expect.stringContaining('line 4 has "Total" in column "id"')]);
  });
});

const many = (row) => range(9000).map(row).join("\n");

test.each([
  ["id\n7\n", "user\n7\n\n007\n", 'line 4 has "007" in column "user", which is no key of user'],
  ["id\n1\n1000\n", "user;n\n1.000;1\n", 'has "1.000" in column "user", which is no key'],
  ["id\n1\n1.1\n", "user\n1.0\n", 'has "1.0" in column "user", which is no key'],
  [`id\n${many((i) => i)}\n17\n`, "user\n", 'line 9002 has "17" in column "id", which is also the key of line 19'],
  [`id\n${many((i) => i)}`, `user\n${many((i) => i + 1)}`, 'line 9001 has "9000"'],
  ["id,n\n1,1\n,2\n", "user\n", 'line 3 has "" in column "id", which is empty'],
  ["id,n,n\n1,1,2\n", "user\n", 'two columns named "n"'],
  ["id,n\n1,1\n2\n3,3\n", "user\n", "line 3 has 1 column"],
  ['[{"id": 1}]', "user\n", "it is JSON, which is not read as a table"],
  ["", "user\n", "no header and no rows"],
])("names the fault in bad tables %#", (users, orders, message) => expectRefusal(shop(users, orders), message));

test.each([
  [{ key: "idd" }, /tables.order.key names "idd", but the input has no such column; did you mean "id"/],
  [{ references: { user: "usr" } }, 'tables.order.references.user is "usr", but there is no such table'],
  [{ references: { user: "order" } }, "that table has no key"],
  [{ attributes: ["price"] }, 'tables.order.attributes names "price"'],
  [{ refs: {} }, 'tables.order has the unknown option "refs"'],
])("names the fault in bad options %#", (more, message) =>
  expectRefusal(shop("id\n1\n", "id,user\n1,1\n", more), message, "INVALID_ARGUMENT"),
);

test("takes chosen attributes, columns by position, an encoding and a signal", async () => {
  const table = { source: Buffer.from("é::5::6\nb::7::8\n", "latin1"), header: false, key: "0", attributes: ["2"] };
  const { graph, notes } = await read({ table }, { encoding: "windows-1252" });
  expect([graph.labelsOf([0]), valuesOf(graph, "2")]).toEqual([["é"], [6, 8]]);
  expect(notes).toContain('left out "1"');
  await expectRefusal(read({ table }), "is not UTF-8");
  await expect(read({ table }, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("leaves out row numbers, and warns of booleans that turn into words", async () => {
  const { notes, warnings } = await read({
    table: { text: `,id,on\n${many((i) => `${i},${i},t`)}\n0,-1,maybe\n`, key: "id" },
  });
  expect(notes).toContain('left out "", "on"');
  expect(warnings).toEqual([expect.stringContaining('line 9002 has "maybe"')]);
});

test("does not lose a first row in silence", async () => {
  expect((await read({ table: { text: "1,2\n3,4\n" } })).warnings).toEqual([expect.stringContaining("could be a row")]);
  await expectRefusal(read({ table: { text: "9\n1,2\n3,4\n", header: false } }), "line 1 has 1 column");
});

describe("Parquet", () => {
  const { path } = workIn({});
  const fixture = (name) => `tests/fixtures/parquet/${name}.parquet`;

  test("gives references with nulls, times and booleans, from a file or a folder", async () => {
    const staff = { source: fixture("staff"), key: "id", references: { boss: "staff", team: "team" } };
    const team = { text: "name\nred\nblue\n", key: "name" };
    const { graph, notes } = await read({ staff, team });
    expect(rowsOf(graph, [], "staff:boss:staff")).toEqual(["30>10", "20>10"]);
    expect(rowsOf(graph, [], "staff:team:team")).toEqual(["30>blue", "10>red"]);
    expect(valuesOf(graph, "hired", "staff")).toEqual([86400, Number.NaN, 0]);
    expect(valuesOf(graph, "admin", "staff")).toEqual([1, 0, 0]);
    expect(notes).toContain('left out "name"');
    await expectRefusal(read({ staff, team: { ...team, text: "name\nblue\n" } }), 'row 2 has "red" in column "team"');
    await expectRefusal(read({ staff: { source: readFileSync(staff.source), key: "boss" } }), /row 2 .* is empty/);

    mkdirSync(path("parts"));
    for (const name of ["a", "b"]) copyFileSync(staff.source, path(`parts/${name}.parquet`));
    const parts = await read({ part: { source: path("parts"), references: { boss: "staff" } }, staff, team });
    expect(rowsOf(parts.graph, [], "part:boss:staff")).toEqual(["0>10", "2>10", "3>10", "5>10"]);
    await expectRefusal(
      read({ staff: { source: path("parts"), key: "id" } }),
      /b.parquet: row 1 .* key of row 1 of .*a.parquet/,
    );
  });
});

test.skipIf(!dataFolder)("reads MovieLens", async () => {
  const { graph, warnings } = await read({
    movie: { source: readData("movielens/movies.csv"), key: "movieId" },
    rating: { source: readData("movielens/ratings.csv"), references: { movieId: "movie" } },
  });
  const rows = String(readData("movielens/ratings.csv"))
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(","));
  expect(rowsOf(graph).join()).toBe(rows.map((cells, row) => `${row}>${cells[1]}`).join());
  expect(valuesOf(graph, "timestamp", "rating").join()).toBe(rows.map((cells) => cells[3]).join());
  expect([graph.numNodes("movie"), warnings]).toEqual([9742, []]);
});

describe("loses no row", () => {
  const keysOf = ({ graph }) => graph.labelsOf(range(graph.numNodes()));
  const copyText = 'id\tname\tscore\n1\t"Big Al\t5\n2\tBo\t\\N\n3\tCy 6"\t7\n4\tC:\\\\dir\t8\n';

  test("that starts as a comment does", async () => {
    const tags = ["plain", "#ai", "# 1 fan", "%off", "//host"];
    const found = await read({ row: { text: `#,uses\n${tags.map((tag) => `${tag},1\n`).join("")}`, key: "#" } });
    expect([keysOf(found), found.warnings]).toEqual([tags, []]);
  });

  test.each([
    ["age,score\n31,5\n,\n\n27,7\n\n", {}, "age", [31, Number.NaN, 27], /line 3 is empty.*row of nulls/],
    ["age\r\n31\r\n\r\n27\r\n", {}, "age", [31, Number.NaN, 27], /line 3 is empty/],
    [",\n31,\n", { header: false }, "0", [Number.NaN, 31], /line 1 is empty/],
    [";\nid;age\n1;31\n;\n2;27\n", { key: "id" }, "age", [31, 27], /line 4 is empty.*skipped/],
  ])("of nulls, and says so %#", async (text, options, name, values, warning) => {
    const { graph, warnings } = await read({ row: { text, ...options } });
    expect([valuesOf(graph, name), warnings]).toEqual([values, [expect.stringMatching(warning)]]);
  });

  test("to a quote", async () => {
    await expectRefusal(read({ row: { text: copyText, key: "id" } }), /joins lines 2 to 4.*quoting/);
    const as = (quoting) => read({ row: { text: copyText, key: "name", quoting } });
    expect(keysOf(await as("postgres"))).toEqual(['"Big Al', "Bo", 'Cy 6"', "C:\\dir"]);
    expect(keysOf(await as("none"))).toEqual(['"Big Al', "Bo", 'Cy 6"', "C:\\\\dir"]);
    expect(keysOf(await as("double"))).toHaveLength(2);
    expect(valuesOf((await as("postgres")).graph, "score")).toEqual([5, Number.NaN, 7, 8]);
  });

  test("of COPY text, wherever a chunk ends", async () => {
    const keys = range(30_000).map((i) => `${i}\\t\\n\\r\\b\\f\\v\\\\N\\101\\x41\\xg\\303\\251\\\t\\\n `);
    const text = `${keys.map((key) => `${key}\t\\N\n`).join("")}\\.\n`;
    const found = await read({ row: { text, key: "0", header: false, quoting: "postgres" } });
    expect(keysOf(found).join()).toBe(keys.map((_, i) => `${i}\t\n\r\b\f\v\\NAAxgé\t\n `).join());
    expect(found.warnings).toEqual([]);
    const { warnings } = await read({ row: { text: "id\tn\na\\\\b\t1\n", key: "id" } });
    expect(warnings).toEqual([expect.stringContaining("give quoting")]);
  });

  test.each([
    ["Orders\n\nid,n\n1,2\n3,4\n", { key: "id" }],
    ["Orders;;\n;;\nid;n;m\n1;2;3\n", {}],
    ["# orders\nid\n1\n", { key: "id" }],
  ])("to a title %#", (text, options) => expectRefusal(read({ row: { text, ...options } }), /line 1 .* no titles/));
});

test("warns of a spreadsheet's day numbers in a column that is named for an event", async () => {
  const { warnings } = await read({ row: { text: "id,joined,speed\n1,45376,45376\n2,45408,45408\n", key: "id" } });
  expect(warnings).toEqual([expect.stringMatching(/"joined".*count of days/)]);
});

test("refuses references to missing keys, or skips and counts them", async () => {
  const staff = { text: "id,boss\n1,\n2,1\n3,9\n4,9\n5,8\n", key: "id", references: { boss: "staff" } };
  await expectRefusal(read({ staff }), /line 4 has "9".*dangling: "skip"/);
  const { graph, warnings } = await read({ staff }, { dangling: "skip" });
  expect([rowsOf(graph), warnings]).toEqual([["2>1"], [expect.stringMatching(/3 dangling references: line 4/)]]);
  await expectRefusal(read({ staff }, { dangling: "drop" }), "dangling", "INVALID_ARGUMENT");
});
