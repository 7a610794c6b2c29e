import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { casesAt } from "../../bench/peers/cases.js";
import { measureCase } from "../../bench/peers/measure.js";
import { chart } from "../../bench/peers/report/chart.js";
import { checkPublishable, fillPage, PAGES } from "../../bench/peers/report/page.js";
import { emptyResults, readResults, withEarlierCases } from "../../bench/peers/results.js";

const TIMING = { medianMs: 10, firstMs: 50, calls: 3, size: 1000, peakMb: 200, versions: {} };
const RUNNERS = {
  hopkit: TIMING,
  "pyg-lib": { ...TIMING, medianMs: 40 },
  GraphBolt: { ...TIMING, medianMs: 80, firstMs: 20 },
  torch_cluster: { ...TIMING, medianMs: 2000 },
  DGL: { ...TIMING, medianMs: 1000 },
  PyTorch: { ...TIMING, medianMs: 5 },
  "scikit-learn": { ...TIMING, medianMs: 7 },
};

/** An implementation that is missing from `runners` crashes. */
async function run(names, runners = RUNNERS) {
  const harness = { log() {}, launch: async (who) => runners[who] ?? Promise.reject(new Error("it crashed")) };
  const chosen = casesAt(1).filter(({ name }) => names.includes(name));
  const cases = await Promise.all(chosen.map((one) => measureCase(one, { folder: "", seconds: 1 }, harness)));
  return { ...emptyResults(1), cases };
}

const unpadded = (table) => table.replace(/ +/g, " ");

test("the table has the fastest library, and the losses are to any", async () => {
  const { speed, losses } = PAGES["docs/performance.md"](await run(["neighbors", "knn-64d"]));
  expect(unpadded(speed)).toContain("| 10 ms | 50 ms | 40 ms, pyg-lib | 4× |");
  expect(losses.split("\n")).toEqual([
    "- Its median is slower in `knn-64d` (10 ms against 5 ms for PyTorch).",
    "- Its first call is slower in `neighbors` (50 ms against 20 ms for GraphBolt).",
    "- Its peak memory is higher in no case.",
  ]);
});

test("headlines name the rival, and include every loss", async () => {
  const headlines = unpadded(PAGES["README.md"](await run(["neighbors", "labor", "fps-50k", "knn-64d"])).headlines);
  expect(headlines.split("\n").slice(4)).toEqual([
    expect.stringContaining("| 4× pyg-lib |"),
    expect.stringContaining("| 100× DGL's plain algorithm |"),
    expect.stringContaining("| 0.5× PyTorch, a loss |"),
  ]);
});

test("a failed runner costs only its own row, and doing less is a problem", async () => {
  const crashed = await run(["neighbors"], { ...RUNNERS, "pyg-lib": undefined });
  expect(crashed.cases[0]).toMatchObject({ timings: { length: 2 }, problems: ["pyg-lib failed: it crashed"] });
  expect(() => checkPublishable(crashed, ["neighbors"])).toThrow(/-- neighbors$/);
  const lazy = await run(["neighbors"], { ...RUNNERS, GraphBolt: { ...TIMING, size: 600 } });
  expect(lazy.cases[0].problems).toEqual(["GraphBolt returned 600 items, but hopkit 1000"]);
});

test("only a whole run at full size is published", async () => {
  const results = await run(["neighbors"]);
  checkPublishable(results, ["neighbors"]);
  expect(() => checkPublishable(results, ["neighbors", "hgt"])).toThrow(/-- hgt$/);
  expect(() => checkPublishable({ ...results, scale: 0.5 }, ["neighbors"])).toThrow("scale 0.5");
});

test("a case that is run again replaces its row, but never joins another processor's", async () => {
  const earlier = await run(["neighbors", "labor"]);
  const again = await run(["labor"], { ...RUNNERS, hopkit: { ...TIMING, medianMs: 9 } });
  expect(withEarlierCases(again, earlier).cases).toEqual([earlier.cases[0], again.cases[0]]);
  expect(withEarlierCases(again, { ...earlier, hardware: { ...earlier.hardware, cpu: "another" } })).toEqual(again);
});

test.each(Object.keys(PAGES))("%s has the figures of the published run", async (path) => {
  const page = readFileSync(path, "utf8");
  const other = fillPage(page, PAGES[path](await run(["neighbors"])));
  expect(other).not.toBe(page);
  expect(fillPage(other, PAGES[path](readResults("docs/performance.json")))).toBe(page);
  expect(() => fillPage("# Bare", { speed: "" })).toThrow("lacks <!-- peers:speed");
});

test("the chart's bars grow both ways from 1× on a log scale, and its text is escaped", async () => {
  const results = await run(["neighbors", "knn-64d"]);
  results.cases[0].name = "<a&b>";
  const svg = chart(results);
  const [[fourLeft, fourWidth], [halfLeft, halfWidth]] = Array.from(
    svg.matchAll(/x="(\d+)" y="\d+" width="(\d+)" height="\d+" class="bar"/g),
    (match) => match.slice(1).map(Number),
  );
  expect(halfLeft + halfWidth).toBe(fourLeft);
  expect(fourWidth / halfWidth).toBeCloseTo(2, 1);
  expect(svg).toContain("&#60;a&#38;b&#62;");
});
