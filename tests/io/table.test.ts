import fc from "fast-check";
import { readGraph } from "hopkit/io";
import { expect, test } from "vitest";
import { allowHopkitError, expectRefusal, read, readNoting, rowsOf } from "./graph-support.js";

const clean = "source,target,weight\n0,1,0.5\n1,2,1234.5\n2,0,-3\n";
const body = clean.slice(clean.indexOf("\n") + 1);
const utf16 = () => Buffer.from(`\ufeff${clean}`, "utf16le");

test.each(
  Object.entries({
    tabs: clean.replaceAll(",", "\t"),
    bars: clean.replaceAll(",", "|"),
    "runs of spaces": clean.replaceAll(",", "  \t ").replaceAll("\n", " \n "),
    "spaces after commas": clean.replaceAll(",", ", "),
    "decimal commas": clean.replaceAll(",", ";").replaceAll(".", ","),
    "decimal commas between spaces": body.replaceAll(",", " ").replaceAll(".", ","),
    thousands: clean.replace("1234.5", '"1,234.5"'),
    "a BOM": `\ufeff${clean}`,
    "UTF-16": utf16(),
    "big-endian UTF-16": utf16().swap16(),
    CRLF: clean.replaceAll("\n", "\r\n"),
    CR: clean.replaceAll("\n", "\r"),
    "no last line end": clean.trim(),
    quotes: clean.replace(/[^,\n]+/g, '"$&"'),
    "trailing separators": clean.replaceAll("\n", ",\n"),
    comments: `# it's "odd\n${clean.replace("1,2,", "% note\n#7,8,9\n1,2,")}`,
    "long comments": `${"# a comment\n".repeat(9000)}${clean}`,
    "remarks after rows": body.replaceAll(",", " ").replace("\n", " # the first\n"),
    "blank rows": clean.replaceAll("\n", "\n,,\n \n"),
    titles: `Friends,,\nExported,2024-01-01,\n\n${clean}`,
    "a sep line": `sep=;\n${clean.replaceAll(",", ";")}`,
    "no header": body,
    "a title and no header": `Friends\n${body}`,
    "a header in a comment": `# ${clean}`,
    "other names": `a,b,weight\n${body}`,
    "another order": "weight,TARGET,Source\n0.5,1,0\n1234.5,2,1\n-3,0,2\n",
    "row numbers": ",a,b,weight\n0,0,1,0.5\n1,1,2,1234.5\n2,2,0,-3\n",
    "ids as floats": body.replace(/^(\d),(\d)/gm, "$1.0,$2.000000000000000000e+00"),
  }),
)("reads a file with %s as the clean one", async (_, text) => {
  expect(rowsOf(await read(text), ["weight"])).toEqual(["0>1 0.5", "1>2 1234.5", "2>0 -3"]);
});

test.each([
  ["2024-03-25", "2024-03-25T00:00Z"],
  ["2024-03-25 10:30:15.5+05:30", "2024-03-25T05:00:15.5Z"],
  ["3/25/2024 1:05 PM", "2024-03-25T13:05Z"],
  ["25/03/2024", "2024-03-25T00:00Z"],
  ["01.03.2024", "2024-03-01T00:00Z"],
  ['"Mar 5, 2024"', "2024-03-05T00:00Z"],
])("reads the date %s as seconds", async (cell, iso) => {
  expect((await read(`src,dst,time\n0,1,${cell}\n`)).edgeAttribute("time")[0]).toBe(Date.parse(iso) / 1000);
});

test("keeps rows that look like something else", async () => {
  expect(rowsOf(await read("from,to\n#rust,#wasm\n# a note\nann,#rust\n"))).toEqual(["#rust>#wasm", "ann>#rust"]);
  expect(rowsOf(await read("a,b,\nc,d,1\ne,f,2\n"), ["weight"])).toEqual(["a>b NaN", "c>d 1", "e>f 2"]);
  expect(rowsOf(await read("ann,bob\nbob,cy\n"))).toEqual(["ann>bob", "bob>cy"]);
});

test.each([
  ["ann,bob\ncy,di\n", /line 1 .* header or data.*<header false>/, { header: false }, ["ann>bob", "cy>di"]],
  ["0~1\n1~0\n", /line 1 .*<delimiter>/, { delimiter: "~" }, ["0>1", "1>0"]],
  ["0,1\n1,2\nTotal,3\n", /line 3 has "Total".*<ids label>/, { ids: "label" }, ["0>1", "1>2", "Total>3"]],
  ["a\tis\tb\nb\tis\tc\n", /a relation and a tail.*<columns 0,2>/, { columns: [0, 2] }, ["a>b", "b>c"]],
  ["time,a,b\n5,0,1\n", /<columns>/, { columns: ["a", 2] }, ["0>1"]],
])("names the option that settles %j", async (text, message, options, rows) => {
  await expectRefusal(read(text), message);
  expect(rowsOf(await read(text, options))).toEqual(rows);
});

test.each([
  ["0,1\n\n# note\n1\n2,0\n", /line 4 has 1 column/],
  ["5\n0,1\n2,0\n", /line 1 has 1 column/],
  ["x,1\n0,1\n2,0\n1,2\n", /line 1 is "x 1", which could be a header or a bad row/],
  ['from,to\n"a\nb",c\nd,e,f\nc,d\n', /line 4 has 3 columns/],
  ["0,1\n1,\n", /line 2 .* is empty/],
  [`${clean}"0,2,1\n`, /line 5 opens a quote/],
  [Buffer.from("from,to\nJos\xe9,b\n", "latin1"), /line 2 .* not UTF-8/],
  ["# nothing\n", /no rows/],
])("reports the bad row in %j", (text, message) => expectRefusal(read(text), message));

test.each([
  ["a;b;w\n0;1;1,234\n", /line 2 .* could be 1234 or 1.234.*<decimal ,>/],
  ["a,b,t\n0,1,01/02/2024\n", /line 2 .* day or the month first/],
  [`${clean}0,2,heavy\n`, /line 5 has "heavy" in column "weight"/],
  [`${clean}0,2,9007199254740993\n`, /line 5 .* beyond 2\^53/],
])("the bad value in %j costs its column, or the file if that was asked for", async (text, message) => {
  const { graph, warnings } = await readNoting(text);
  expect([graph.toCSC().attributes, warnings]).toEqual([{}, [expect.stringMatching(message)]]);
  await expectRefusal(read(text, { attributes: [2] }), message);
});

test("refuses an endless line", () =>
  expectRefusal(read(`0,1\n1,0\n${"7".repeat(2 ** 21)}`), /line 3 is longer/, "TOO_LARGE"));

test("reads numbers as JavaScript does", async () => {
  const cells = fc.sample(fc.stringMatching(/^-?\d{1,9}\.\d{1,9}(e-?\d)?$/), { seed: 1, numRuns: 2000 });
  const graph = await read(cells.map((cell) => `0 0 ${cell}\n`).join(""));
  expect([...graph.edgeAttribute("weight")]).toEqual(cells.map(Number));
});

test("reads back any labels, wherever chunks end", async () => {
  const label = fc.string({ unit: fc.constantFrom(...'ab,;" \t\r\n#é😀'), minLength: 1, maxLength: 6 });
  const quote = (text) => (/^[abé😀]+$/u.test(text) ? text : `"${text.replaceAll('"', '""')}"`);
  const pairs = fc.sample(fc.tuple(label, label), { seed: 2, numRuns: 9000 });
  const file = Buffer.from(`from,to\r\n${pairs.map((pair) => `${pair.map(quote)}\r\n`).join("")}`);
  async function* chunks() {
    for (let at = 0; at < file.length; at += 7) yield file.subarray(at, at + 7);
  }
  expect(rowsOf(await readGraph(chunks()))).toEqual(pairs.map((pair) => pair.join(">")));
});

test("throws nothing but HopkitError", async () => {
  const pieces = [...',,;\t  \n\n\n\r"#%.-012a', "//", "source", "target", "1e9", "1/2/2024", "sep=", "NaN"];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" });
  const options = fc.record(
    { header: fc.boolean(), delimiter: fc.constantFrom(...", \t#"), attributes: fc.constant([2]) },
    { requiredKeys: [] },
  );
  const property = fc.asyncProperty(text, options, async (text, options) => {
    await read(text, { ...options }).catch(allowHopkitError);
  });
  await fc.assert(property, { seed: 3, numRuns: 800 });
});
