import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Graph } from "hopkit";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";

const { path } = workIn({});
const replay = (file, count) =>
  execFileSync(
    process.execPath,
    ["--import", "tsx", "examples/live/flights.ts", "--save", path(file), "--stop-after", count],
    { encoding: "utf8" },
  );

test("the flights example keeps a week, and a restart ends where an unbroken run does", () => {
  const whole = replay("whole", "2500");
  replay("parts", "1900");
  const resumed = replay("parts", "600");
  expect(resumed).toContain(`Carrying on after flight 1900 of 20000.\n${whole.split("\nPageRank")[0]}`);
  expect(resumed).toMatch(/600 events.* \d+ a second\nchange +p50 \d+ µs/);
  expect(readFileSync(path("parts")).equals(readFileSync(path("whole")))).toBe(true);

  const flights = JSON.parse(readFileSync("node_modules/vega-datasets/data/flights-20k.json", "utf8"));
  const days = flights
    .map(({ date }) => Date.parse(`${date} UTC`) / 86_400_000)
    .sort((a, b) => a - b)
    .slice(0, 2500);
  const inWindow = days.filter((day) => day > days[2499] - 7 + 1e-6);
  expect(inWindow.length).toBeLessThan(2000);
  expect(Graph.fromBytes(readFileSync(path("whole"))).numEdges()).toBe(inWindow.length);
});
