import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { readGraph } from "hopkit/io";
import { describe, expect, test, vi } from "vitest";
import { workIn } from "../support/cli";
import { allowHopkitError, expectRefusal, read, readNoting, rowsOf } from "./graph-support";
import {
  DELTA_TEXT,
  DELTAS,
  DICTIONARY,
  dataPage,
  dictionaryPage,
  PLAIN,
  parquetOf,
  TEXT,
  varint,
  withFooter,
  ZSTD,
} from "./parquet-support";

const fixture = (name) => readFileSync(new URL(`../fixtures/parquet/${name}.parquet`, import.meta.url));
const readIds = (columns, attributes = [], options = {}) => read(fixture("ids"), { columns, attributes, ...options });

test("times are exact seconds since 1970", async () => {
  expect(rowsOf(await read(fixture("times")), ["us", "ns", "day"])).toEqual([
    `0>1 1711360800.0009 ${Number("1711360800.0009005")} 1711324800`,
    "1>0 NaN -0.0000015 -86400",
  ]);
  expect([...(await read(fixture("int96"))).edgeAttribute("ns")]).toEqual([Number("1711360800.0009005"), -1.5e-6]);
  await expectRefusal(read(fixture("times"), { columns: ["src", "day"] }), /row 1 .* is a time/);
});

test("durations and times of day are seconds", async () => {
  const rows = rowsOf(await read(fixture("durations")), ["s", "ms", "us", "ns", "clock", "coarse"]);
  expect(rows).toEqual(["0>1 90 90 90 90 3600.5 1.5", "1>0 NaN NaN NaN NaN NaN 0"]);
});

test("text that holds dates is an attribute, and its faults are errors only if it was asked for", async () => {
  const columns = ["src", "dst"];
  const { graph, warnings } = await readNoting(fixture("text-dates"), { columns });
  expect([...graph.edgeAttribute("at").slice(0, 4)]).toEqual([1711324800, Number.NaN, Number.NaN, 1711411200]);
  expect(warnings).toEqual([
    expect.stringMatching(/"late" is left out: row 101 has "soon"/),
    expect.stringMatching(/"either" is left out.*day or the month/),
  ]);
  expect(() => graph.edgeAttribute("zip")).toThrow("zip");
  await expectRefusal(read(fixture("text-dates"), { columns, attributes: ["late"] }), 'row 101 has "soon"');
});

test("pages are held against their checksums", async () => {
  const file = fixture("checksums");
  expect(rowsOf(await read(file), ["n"])).toEqual([`0>1 ${0x41414141}`, "1>0 7"]);
  file[file.indexOf("AAAA")]++;
  await expectRefusal(read(file), 'a page of column "n" does not match its checksum');
});

describe("numbered parts", () => {
  const { path } = workIn({});
  test("are read in numeric order", async () => {
    mkdirSync(path("parts"));
    for (const n of [10, 9, 2])
      writeFileSync(path(`parts/part.${n}.parquet`), parquetOf(1, dataPage(1, PLAIN, [n, 0, 0, 0])));
    expect(rowsOf(await readGraph(path("parts"), { onNote() {} }))).toEqual(["2>2", "9>9", "10>10"]);
  });
});

test("binary and decimal ids stay apart", async () => {
  expect(rowsOf(await readIds(["binary", "fixed"]))).toEqual([
    "\\xff>\\x8000",
    "\\xfe>\\x8001",
    "\\x5c786666>ab",
    "é>\\x8000",
  ]);
  const uuid = "00000000-0000-0000-0000-00000000000";
  expect(rowsOf(await readIds(["uuid", "decimal"], ["price", "last"], { ids: "label" }), ["price", "last"])).toEqual([
    `${uuid}0>100000000000000000001 0.3 4`,
    `${uuid}1>100000000000000000000 -1.25 5`,
    `${uuid}2>-5 NaN 6`,
    `${uuid}3>7 2 7`,
  ]);
  await expectRefusal(readIds(["uuid", "price"]), /row 1 has 0.3 in column "price", which is neither/);
  await expectRefusal(readIds(["uuid", "list"]), /"list" holds lists/);
});

test("integers beyond 2^53 are rounded with a warning where they are the rule, and otherwise refused", async () => {
  const onNote = vi.fn();
  const graph = await readIds(["binary", "fixed"], ["stamp"], { onNote });
  expect(graph.edgeAttribute("stamp")[1]).toBe(1711360801e9);
  expect(onNote).toHaveBeenCalledWith({
    text: expect.stringMatching(/"stamp".*rounded.*attributes/),
    isWarning: true,
    option: "attributes",
    settledBy: [{ option: "attributes" }],
  });
  await expectRefusal(readIds(["binary", "fixed"], ["stray"]), /row 3 has 9007199254740993 .* beyond 2\^53/);
});

test.each(["deltas", "dictionary"])("reads pages of %s", async (name) => {
  const expected = Array.from(
    { length: 300 },
    (_, i) => `n${i % 7}>${i * i} ${i % 5 ? i / 4 : Number.NaN} ${i % 7 ? Number(i % 3 === 0) : Number.NaN}`,
  );
  expect(rowsOf(await read(fixture(name), { ids: "label" }), ["w", "flag"])).toEqual(expected);
});

test.each(["deltas", "dictionary", "ids"])("damage to the file of %s throws nothing but HopkitError", async (name) => {
  const file = fixture(name);
  const changes = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const options = { onNote() {}, ...(name === "ids" && { columns: [0, 1], attributes: [] }) };
  // A file that is refused even when whole would never reach its damage.
  await read(file, options);
  const property = fc.asyncProperty(changes, async (changes) => {
    const damaged = Uint8Array.from(file);
    for (const [at, value] of changes) damaged[at] = value;
    await read(damaged, options).catch(allowHopkitError);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test.each(["two-levels", "source-level", "edge-id-level", "row-numbers"])("believes pandas' %s", async (name) => {
  expect(rowsOf(await read(fixture(name)), ["n"])).toEqual(["10>20 1", "10>30 2", "30>10 3"]);
});

describe("under a small heap", () => {
  const script = `
    import { readGraph } from "hopkit/io";
    console.log(await readGraph(process.stdin).then((graph) => graph.numEdges(), (error) => error.code + error.message));`;
  const outcome = (input) =>
    spawnSync(process.execPath, ["--max-old-space-size=128", "--input-type=module", "-e", script], {
      input,
      encoding: "utf8",
      timeout: 50_000,
    }).stdout;
  const seven = dictionaryPage(1, [7, 0, 0, 0]);
  const run = (count, length = count, index = 0) => dataPage(count, DICTIONARY, [1, ...varint(2 * length), index]);
  const deltas = (count, first, step) => [...varint(2 ** 20), 1, ...varint(count), ...varint(2 * first), 2 * step, 0];
  const repeatedBlocks = Array(2000).fill([2, 0, 16, 0]).flat();

  test("sound files are read, however well they are packed", () => {
    expect(outcome(parquetOf(3, [...seven, ...run(3)]))).toBe("3\n");
    expect(outcome(fixture("constant"))).toBe(`${2 ** 21}\n`);
  });

  test.each([
    ["a page's values", parquetOf(3, [...seven, ...run(2e8)]), /INVALID_FILE.*page claims 200000000 values/],
    ["rows", parquetOf(2e8, [...seven, ...run(2e8)]), /TOO_LARGE.*200000000 rows/],
    ["a run", parquetOf(3, [...seven, ...run(3, 2e8)]), /INVALID_FILE.*a run claims/],
    ["an index", parquetOf(3, [...seven, ...run(3, 3, 1)]), /INVALID_FILE.*value that it lacks/],
    ["a dictionary", parquetOf(3, [...dictionaryPage(3e7, [0]), ...run(3)], { type: TEXT }), /TOO_LARGE/],
    ["plain values", parquetOf(3, [...dataPage(3, PLAIN, [1, 0, 0, 0]), ...seven]), /INVALID_FILE.*is damaged/],
    ["deltas", parquetOf(3, dataPage(3, DELTAS, [128, 1, ...varint(2 ** 32 - 2), 3, 0, 0, 0])), /deltas do not/],
    [
      "shared prefixes",
      parquetOf(1e5, dataPage(1e5, DELTA_TEXT, [...deltas(1e5, 0, 1), ...deltas(1e5, 1, 0)]), { type: TEXT }),
      /TOO_LARGE/,
    ],
    ["an expanded size", parquetOf(3, dataPage(3, PLAIN, [0], 1e9), { codec: ZSTD }), /TOO_LARGE.*1000000000 bytes/],
    [
      "Zstandard blocks",
      parquetOf(3, dataPage(3, PLAIN, [0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, ...repeatedBlocks], 12), { codec: ZSTD }),
      /TOO_LARGE/,
    ],
    ["a list in the footer", withFooter([0x15], [0x29, 0xfc, ...varint(3e7), 0]), /INVALID_FILE.*is damaged/],
  ])("a false claim of %s is refused", (_, file, message) => expect(outcome(file)).toMatch(message));
});

describe("a folder", () => {
  const { path } = workIn({ "lone.parquet": "" });
  function folderOf(name, files) {
    for (const [file, contents] of Object.entries<string>(files)) {
      mkdirSync(dirname(path(`${name}/${file}`)), { recursive: true });
      writeFileSync(path(`${name}/${file}`), contents);
    }
    return path(name);
  }

  test("is read part by part, in order of name", async () => {
    const bookkeeping = { _SUCCESS: "", _metadata: "PAR1", ".a.parquet.crc": "", "_temporary/c.parquet": "" };
    const parts = ["part-2", "part-0", "part-1"].map(fixture);
    const folder = folderOf("spark", {
      "b.parquet": parts[0],
      "000_0": parts[1],
      "a.parquet": parts[2],
      README: "x",
      ...bookkeeping,
    });
    for (const source of [folder, pathToFileURL(folder)])
      expect(rowsOf(await readGraph(source), ["w"])).toEqual(["ann>bob 1", "bob>cy 2", "cy>ann 3"]);
    const graph = await readGraph(folder, { relationColumn: "kind" });
    expect(graph.relations.map((name) => `${name} ${graph.numEdges(name)}`)).toEqual([
      "node:knows:node 2",
      "node:likes:node 1",
    ]);
  });

  test("is refused if its parts differ in their columns", () =>
    expectRefusal(
      readGraph(folderOf("mixed", { "a.parquet": fixture("part-0"), "b.parquet": fixture("times") })),
      /only one of it and .* has the column "kind"/,
    ));

  test.each([
    ["bare", { "a.csv": "1,2" }, /it is a folder with no Parquet files/],
    ["hive", { "year=2024/a.parquet": "" }, /partitioned by "year"/],
    ["nested", { "a.parquet": "", "more/b.parquet": "" }, /holds the folder "more"/],
    ["delta", { "a.parquet": "", "_delta_log/0.json": "" }, /Delta Lake/],
  ])("is refused if it is %s", (name, files, message) => expectRefusal(readGraph(folderOf(name, files)), message));
});
