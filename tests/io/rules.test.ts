// Each rule speaks of the files that it is for, and of no ordinary one.
import { readFileSync } from "node:fs";
import { readGraph, readPoints, readTables } from "hopkit/io";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { bytes, expectRefusal, read, readNoting, rowsOf } from "./graph-support.js";

/** A fixed scatter of integers below `limit`. */
function scatter(i, salt, limit) {
  const mixed = Math.imul(i + 1 + 7919 * salt, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % limit;
}
const table = (header, count, rowAt) => [...(header ? [header] : []), ...range(count).map(rowAt), ""].join("\n");
const ratings = (i) => `${1 + scatter(i, 1, 30)},${1 + scatter(i, 2, 80)},${1 + (i % 5)}`;
const friends = (i) => `${scatter(i, 1, 200)},${(scatter(i, 1, 200) + 1 + scatter(i, 2, 199)) % 200}`;

test.each([
  ["ratings with no header", table("", 400, ratings), /two node types/],
  ["ratings under the names of ends", table("source,target,w", 400, ratings), /two node types/],
  ["papers in order", table("", 6000, (i) => `${i >> 1}\t${scatter(i, 1, 40)}`), /two node types/],
  ["users and sparse films", table("", 900, (i) => `${1 + (i % 50)} ${1 + scatter(i, 1, 9000)}`), /two node types/],
  ["as many users as posts", table("user,post", 900, (i) => `${i % 50},${scatter(i, 1, 50)}`), /two node types/],
  ["nearly as many users as items", table("", 3000, (i) => `${i % 94} ${scatter(i, 1, 100)}`), /two node types/],
  ["a few offices", "clerk,office\n1,2\n2,1\n3,1\n4,2\n5,3\n", /two node types/],
  ["a few students", "student,college\n1,1\n2,1\n3,2\n2,2\n", /two node types/],
  ["numbered order lines", table("Line,Order,Song", 60, (i) => `${i + 1},${1 + (i >> 2)},${100 + (i % 7)}`), /row id/],
  ["numbered edges", table("", 3000, (i) => `${i} ${scatter(i, 1, 1e5)} ${scatter(i, 2, 1e5)}`), /row id/],
  [
    "named visits",
    table("visit_id,user_id,page_id", 40, (i) => `v${scatter(i, 1, 1e6)},u${i % 7},p${i % 5}`),
    /row id/,
  ],
  ["a few sales", "sale,shop,item\n11,3,70\n12,3,71\n13,4,70\n", /row id/],
  [
    "triples of many entities",
    table("", 3000, (i) => `${scatter(i, 1, 15_000)} ${i % 200} ${scatter(i, 2, 15_000)}`),
    /<columns 0,2>/,
  ],
  ["day numbers", "src,dst,orderDate\n0,1,45376\n1,2,45377.5\n", /"orderDate" has 45376.*spreadsheet/],
  ["a day number among dates", "src,dst,t\n0,1,2024-03-25\n1,2,45377\n", /"t" is left out.*line 3.*spreadsheet/],
])("warns of %s", async (_, text, warning) => {
  expect((await readNoting(text)).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ["friends under two names", table("user_id,friend_id", 2000, friends)],
  ["friends with counts", table("", 2000, (i) => `${friends(i)},${scatter(i, 3, 20)}`)],
  ["a tree with lengths", table("employee,manager,years", 500, (i) => `${i + 2},${1 + (i >> 2)},${i % 9}`)],
  ["a chain with lengths", table("", 3000, (i) => `${i} ${i + 1} ${i % 9}`)],
  ["a ring with lengths", table("", 50, (i) => `${i} ${(i + 1) % 50} ${i % 9}`)],
  ["a large sparse graph", table("", 3000, (i) => `${scatter(i, 1, 1e7)} ${scatter(i, 2, 1e7)} ${i % 9}`)],
  ["labels of two types", table("user_id,film_id", 400, (i) => `u${i % 30},f${scatter(i, 1, 80)}`)],
  ["years and Unix times", "src,dst,date,time\n0,1,2019,1711324800\n1,2,2021,1711324900\n"],
  ["prose above the rows", "# four words of prose\n0 1 2 3\n1 2 3 4\n"],
])("says nothing of %s", async (_, text) => {
  expect((await readNoting(text)).warnings).toEqual([]);
});

test.each([
  "name,1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n",
  ",ann,bob\nann,0,0.5\nbob,1,0\n",
  "0,1,2,3\n1,0,1,0\n2,0,0,1\n3,1,1,0\n",
  "a b c\na 0 1 0\nb 0 0 1\nc 1 1 0\n",
  "0 1 0 1\n1 0 1 0\n0 1 0 0\n1 0 0 0\n",
])("refuses the matrix %j", (text) => expectRefusal(read(text), /matrix.*<columns>/));

test("finds a header in disguise", async () => {
  expect(rowsOf(await read("4\n3\n0 1\n1 2\n2 3\n"))).toEqual(["0>1", "1>2", "2>3"]);
  expect(rowsOf(await read("head_id:token\trelation_id:token\ttail_id:token\na\tis\tb\n"))).toEqual(["a>b"]);
  const typed = await readGraph({ "user:buys:item": bytes("item_id:token\tuser_id:token\n7\t1\n") });
  expect(rowsOf(typed)).toEqual(["1>7"]);
  expect(rowsOf(await read("# GENE_A GENE_B SCORE YEAR\n0 1 0.5 2020\n"), ["YEAR"])).toEqual(["0>1 2020"]);
});

test("only a column that was asked for can be an error", async () => {
  const text = `${table("source,target,code", 5000, (i) => `${friends(i)},${i}`)}0,1,SW1A\n`;
  const { graph, warnings } = await readNoting(text);
  expect([graph.numEdges(), graph.toCSC().attributes]).toEqual([5001, {}]);
  expect(warnings).toEqual([expect.stringMatching(/"code" is left out: line 5002/)]);
  await expectRefusal(read(text, { attributes: ["code"] }), /line 5002 has "SW1A"/);
});

test("reads far dates", async () => {
  const graph = await read("src,dst,at\n0,1,0001-01-01 00:00:00+00\n1,2,1850-01-01 05:53:28+05:53:28\n2,0,infinity\n");
  expect([...graph.edgeAttribute("at")]).toEqual([-62_135_596_800, -3_786_825_600, Infinity]);
});

test("a no-break space is a space, unless ids are labels to the letter", async () => {
  const text = "from,to\nNew\u00a0York,São\u202fPaulo\nSão Paulo,New York\n";
  expect(rowsOf(await read(text))).toEqual(["New York>São Paulo", "São Paulo>New York"]);
  expect((await read(text, { ids: "label" })).numNodes()).toBe(4);
  const source = bytes("name,boss\nAnn\u00a0Lee,\nBo,Ann Lee\n");
  const staff = await readTables({ staff: { source, key: "name", references: { boss: "staff" } } });
  expect(rowsOf(staff, [], staff.relations[0])).toEqual(["Bo>Ann Lee"]);
});

test("day numbers are noticed however far above the first date they are", async () => {
  // Enough rows that most of them pass the scanner by.
  const rows = Array.from({ length: 200_000 }, (_, i) => `${i % 999},${i % 998},0,${i === 100_000 ? 45377 : ""}\n`);
  const source = bytes(`x,y,z,t\n${rows.join("")}1,2,0,2024-03-25\n`);
  const fault = /line 200002 .* an earlier number could be a spreadsheet/;
  await expect(readGraph(source, { attributes: ["t"] })).rejects.toThrow(fault);
  await expect(readPoints(source, { format: "csv" })).rejects.toThrow(fault);
});

test("tables and clouds hear of day numbers too", async () => {
  const warnings = [];
  const onNote = ({ text, isWarning }) => isWarning && warnings.push(text);
  await readTables({ sale: { source: bytes("id,sold_at\n1,45376\n2,45380\n"), key: "id" } }, { onNote });
  await readPoints(bytes("x,y,z,date\n0.5,1,2,45376\n1.5,2,3,45376\n"), { onNote, format: "csv" });
  expect(warnings).toEqual([
    expect.stringMatching(/"sold_at".*spreadsheet/),
    expect.stringMatching(/"date".*spreadsheet/),
  ]);
});

test("a named pandas index that is stored as a range is an end, if the next column leads back to it", async () => {
  const { graph } = await readNoting(readFileSync(new URL("../fixtures/parquet/range-index.parquet", import.meta.url)));
  expect(rowsOf(graph).sort()).toEqual(["100>101", "101>100", "102>100"]);
});
