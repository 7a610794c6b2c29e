// However a table is written, and whatever its labels look like, it is read exactly or not without a word.
import fc from "fast-check";
import { expect, test } from "vitest";
import { allowHopkitError, readNoting, rowsOf } from "./graph-support.js";

const LABELS = [
  ...["source", "target", "from", "to", "head", "tail", "id", "weight", "user", "item"],
  ...["#tag", "#", "# note", "##", "%5", "% off", "//cdn", "// x", "#N/A", "sep=;"],
  ...["0", "1", "2", "3", "007", "7.5", "-4", "1,5", "2024-01-01", "NA"],
  ...["Friends of Ann", "Total", "Table 1", "a,b", "a;b", "a|b", "a::b", 'say "hi"', "{}", "(0)", "ann", "bob", "Zoë"],
];
const ENCODERS = {
  "utf-8": (text) => Buffer.from(text),
  "utf-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "utf-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

const label = fc.constantFrom(...LABELS);
const tables = fc.record({
  rows: fc.array(fc.tuple(label, label, fc.constantFrom(0.5, 2, -3.25)), { minLength: 1, maxLength: 12 }),
  hasWeights: fc.boolean(),
  header: fc.constantFrom(undefined, ["source", "target", "weight"], ["from", "to", "weight"]),
  delimiter: fc.constantFrom(",", "\t", ";", "|", " ", "::"),
  quotesAll: fc.boolean(),
  above: fc.constantFrom("", "# written by a program, on some day\n", "\n\n"),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
  encoding: fc.constantFrom(...Object.keys(ENCODERS)),
  ids: fc.constantFrom(undefined, "label"),
});

function write({ rows, hasWeights, header, delimiter, quotesAll, above, lineEnd, encoding }) {
  const needsQuotes = (text) => quotesAll || text.includes(delimiter) || text.includes('"');
  const cell = (value) => (needsQuotes(String(value)) ? `"${String(value).replaceAll('"', '""')}"` : value);
  const lines = [...(header ? [header] : []), ...rows].map((row) =>
    row
      .slice(0, hasWeights ? 3 : 2)
      .map(cell)
      .join(delimiter),
  );
  return ENCODERS[encoding](above + lines.map((line) => line + lineEnd).join(""));
}

test("a table gives exactly its rows, or a warning, or an error", async () => {
  const outcomes = { exact: 0, said: 0 };
  const property = fc.asyncProperty(tables, async (table) => {
    // Nothing tells a first row of two words from a header that has those names.
    const isLikeHeader =
      !table.header && !table.hasWeights && table.rows[0].slice(0, 2).every((cell) => /\p{L}/u.test(cell));
    const options = { ids: table.ids, header: isLikeHeader ? false : undefined };
    const result = await readNoting(write(table), options).catch(allowHopkitError);
    const isSaid = !result || result.warnings.length > 0;
    outcomes[isSaid ? "said" : "exact"]++;
    if (isSaid) return;
    const expected = table.rows.map(([src, dst, weight]) => `${src}>${dst}${table.hasWeights ? ` ${weight}` : ""}`);
    const got = rowsOf(result.graph, Object.keys(result.graph.toCSC().attributes));
    expect(got).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  // Refusing everything would pass too.
  expect(outcomes.exact).toBeGreaterThan(outcomes.said);
});
