// hopkit and the native libraries on the same inputs: npm run bench:peers
import { existsSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { CASE_NAMES, casesAt, type PeerCase } from "./cases.js";
import { inputFolder } from "./inputs/catalog.js";
import { bundleNodeRunner, launch } from "./launch.js";
import { pythonFor } from "./libraries.js";
import { measureCase } from "./measure.js";
import { comparisons } from "./report/comparisons.js";
import { speedTable } from "./report/tables.js";
import { emptyResults, latestResults, readResults, withEarlierCases, writeResults } from "./results.js";

interface Flags {
  scale: number;
  seconds: number;
}

function numberWithin(least: number, most: number): (text: string) => number {
  return (text) => {
    if (Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a number from ${least} to ${most}.`);
  };
}

function chooseCases(names: string[], scale: number): PeerCase[] {
  const unknown = names.find((name) => !CASE_NAMES.includes(name));
  if (unknown !== undefined)
    throw new Error(`there is no case ${JSON.stringify(unknown)}; the cases are ${CASE_NAMES.join(", ")}`);
  return casesAt(scale).filter(({ name }) => names.length === 0 || names.includes(name));
}

async function run(names: string[], { scale, seconds }: Flags): Promise<void> {
  const cases = chooseCases(names, scale);
  if (process.platform !== "linux") throw new Error("this benchmark needs Linux, where it reads memory from /proc");

  // Whatever can go wrong in setting up does so before any time is spent on measuring.
  for (const library of cases.flatMap(({ libraries }) => libraries)) await pythonFor(library);
  const folders: string[] = [];
  for (const { input } of cases) folders.push(input ? await inputFolder(input, scale) : "");
  bundleNodeRunner();
  const output = latestResults(scale);
  const results = emptyResults(scale);
  // Named cases replace their rows in the latest run. A full run starts afresh.
  const earlier = names.length > 0 && existsSync(output) ? readResults(output) : results;

  for (const [index, peerCase] of cases.entries()) {
    results.cases.push(
      await measureCase(peerCase, { folder: folders[index], seconds }, { launch, log: console.error }),
    );
    writeResults(output, withEarlierCases(results, earlier));
  }
  console.log(speedTable(comparisons(results.cases)));
  if (scale !== 1)
    console.log(`\nSynthetic inputs and counts of picks were ${scale} times the sizes given under Work.`);
  console.error(`\nwrote ${output}`);
  const problems = results.cases.flatMap(({ name, problems }) => problems.map((problem) => `\n  ${name}: ${problem}`));
  if (problems.length > 0) throw new Error(`the run has problems:${problems.join("")}`);
}

const command = new Command("npm run bench:peers --")
  .description("time hopkit and the native libraries on the same inputs")
  .argument("[case...]", `the cases to run, all by default: ${CASE_NAMES.join(", ")}`)
  .option("--scale <factor>", "multiplies the size of the synthetic inputs", numberWithin(0.01, 2), 1)
  .option("--seconds <time>", "how long each runner keeps calling", numberWithin(0.01, 60), 1.5)
  .action(run);

await command.parseAsync().catch((error: Error) => command.error(`error: ${error.message}`));
