import { readPoints } from "hopkit/io";
import { expect, test } from "vitest";
import { bytes, expectRefusal, read, rowsOf } from "./graph-support";

test("asks for quoting when a backslash first escapes a quote far down", async () => {
  const text = `src,dst\n${"ann,bob\n".repeat(9000)}"say \\"hi\\", bob",ann\n`;
  await expectRefusal(read(text), /line 9002 .* quoting: "backslash"/);
  expect(rowsOf(await read(text, { quoting: "backslash" })).at(-1)).toBe('say "hi", bob>ann');
});

test("quoting applies to edge lists, adjacency lists and points", async () => {
  const text = '"a\tb\nc\td"\n';
  await expectRefusal(read(`src\tdst\n"a\tb\nc"\td\ne\tf\n`), "quoting");
  expect(rowsOf(await read(text, { quoting: "none", header: false }))).toEqual(['"a>b', 'c>d"']);
  expect(rowsOf(await read(text, { quoting: "none", format: "adjlist" }))).toEqual(['"a>b', 'c>d"']);
  expect(rowsOf(await read("#a\tb\\tc\n", { quoting: "postgres", header: false }))).toEqual(["#a>b\tc"]);
  const { points } = await readPoints(bytes("1\t2\t\\N\n4\t5\t6\n"), { quoting: "postgres" });
  expect([...points]).toEqual([1, 2, Number.NaN, 4, 5, 6]);
  await expectRefusal(read(text, { quoting: "single" }), "quoting", "INVALID_ARGUMENT");
});
