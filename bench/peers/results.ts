// The JSON that a run writes, and from which every published figure is made.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { CASE_NAMES } from "./cases.js";
import type { Answer } from "./job.js";
import type { Implementation } from "./libraries.js";

export type TimingRow = Answer & { implementation: Implementation };

export interface CaseResult {
  name: string;
  work: string;
  timings: TimingRow[];
  /** Runners that failed, and results of the wrong size. */
  problems: string[];
}

export interface Results {
  date: string;
  hardware: { cpu: string; cores: number; platform: string };
  hopkitVersion: string;
  scale: number;
  cases: CaseResult[];
}

/** Each scale has its own, so that a quick check does not replace a full run. */
export const latestResults = (scale: number): string =>
  fileURLToPath(new URL(`../../build/peers/results-x${scale}.json`, import.meta.url));

export function emptyResults(scale: number): Results {
  return {
    date: new Date().toISOString().slice(0, 10),
    hardware: {
      cpu: cpus()[0].model.trim(),
      cores: availableParallelism(),
      platform: `${process.platform}-${process.arch}`,
    },
    hopkitVersion: JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version,
    scale,
    cases: [],
  };
}

/** `results`, with those of `earlier`'s cases that it lacks, if they were measured on the same hardware and version. */
export function withEarlierCases(results: Results, earlier: Results): Results {
  const setting = ({ hardware, hopkitVersion, scale }: Results): string =>
    JSON.stringify([hardware, hopkitVersion, scale]);
  if (setting(results) !== setting(earlier)) return results;
  const known = [...results.cases, ...earlier.cases];
  return { ...results, cases: CASE_NAMES.flatMap((name) => known.find((result) => result.name === name) ?? []) };
}

export const readResults = (path: string): Results => JSON.parse(readFileSync(path, "utf8"));

export function writeResults(path: string, results: Results): void {
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(results, rounded, 2)}\n`);
}
