import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

const hopkit = (...args) => spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8" });

test("bench reports the cases asked for", () => {
  const { scale, results } = JSON.parse(hopkit("bench", "build", "hgt", "--scale", "0.01", "--json").stdout);
  expect(scale).toBe(0.01);
  expect(results.map((result) => result.case)).toEqual(["build", "hgt"]);
  expect(results[0].itemsPerCall).toBe(25_000);
  expect(hopkit("bench", "relabel", "--scale", "0.01").stdout).toMatch(
    /^case +median +spread +throughput\nrelabel .* edges\/s\n$/,
  );
});

test.each([
  [["nope"], "the cases are hgt"],
  [["--scale", "0"], "positive number"],
])("bench refuses %j", (args, message) => {
  expect(hopkit("bench", ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
