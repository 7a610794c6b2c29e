// Every case at its usual size and at ten times that, each in a fresh process. Arguments pick cases.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../support/temporary.js";
import { cases } from "./cases.js";
import { jobGrowth, SCALE } from "./jobs.js";
import type { Cost } from "./measure.js";

/** Inputs that outgrow the caches make each item dearer. Quadratic work, or a pass over the graph, would show as 10. */
const TIME_ALLOWANCE = 4;
/** Memory is held to the growth of the input, which indexes follow. Lists grow by doubling, hence some allowance. */
const MEMORY_ALLOWANCE = 1.5;
/** The runtime's own heap and compiled code vary by this much, so less is counted as this. */
const SMALLEST_MB = 4;

const folder = temporaryFolder();

function measure(name: string, scale: number): Cost {
  const script = fileURLToPath(new URL("measure.ts", import.meta.url));
  const args = [...process.execArgv, script, name, String(scale), folder];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

function printRow(outcome: string, name: string, cells: string[]): void {
  console.log(`${outcome.padEnd(5)}${name.padEnd(19)}${cells.map((cell) => cell.padStart(10)).join("")}`);
}

const times = (growth: number): string => `${growth.toFixed(1)}x`;
const rounded = (value: number): string => String(Number(value.toPrecision(3)));

console.log(`time per unit of job may grow ${times(TIME_ALLOWANCE)}, and memory ${times(SCALE * MEMORY_ALLOWANCE)}`);
printRow("", "case", ["job", "ms at 1", `at ${SCALE}`, "per job", "MB at 1", `at ${SCALE}`, "memory"]);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases)) {
  const [usual, large] = [measure(name, 1), measure(name, SCALE)];
  const job = jobGrowth(name, usual.items, large.items);
  const timePerJob = large.ms / usual.ms / job;
  const memory = Math.max(large.mb, SMALLEST_MB) / Math.max(usual.mb, SMALLEST_MB);
  const passes = timePerJob <= TIME_ALLOWANCE && memory <= SCALE * MEMORY_ALLOWANCE;
  if (!passes) process.exitCode = 1;
  printRow(passes ? "ok" : "FAIL", name, [
    times(job),
    rounded(usual.ms),
    rounded(large.ms),
    times(timePerJob),
    usual.mb.toFixed(0),
    large.mb.toFixed(0),
    times(memory),
  ]);
}
