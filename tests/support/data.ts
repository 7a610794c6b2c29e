import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A folder of public data sets that cannot be redistributed. Tests that need it are skipped without it. */
export const dataFolder = process.env.HOPKIT_TEST_DATA;

export const readData = (name) => readFileSync(join(dataFolder, name));

export function readPairs(name) {
  const rows = String(readData(name))
    .match(/^\d+\s+\d+/gm)
    .map((line) => line.split(/\s+/).map(Number));
  return { src: rows.map((row) => row[0]), dst: rows.map((row) => row[1]) };
}

export const readFixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), "utf8"));
