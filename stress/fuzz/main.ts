// Fuzzes every public function, and saved files, on the release build and on one that checks every memory access.
//
//   node --import tsx stress/fuzz/main.ts [--seed N] [--runs N] [--only CAMPAIGN]
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { monitor, proveChecks } from "./builds.js";
import { CAMPAIGNS, type Campaign, FILE_COLUMNS, SAVED_FILES } from "./campaigns.js";
import { assertEveryExportHasCase, GRAPH_CASES, PLAIN_CASES } from "./cases/index.js";
import { PAGED_CASES, PAGED_FILES } from "./cases/paged.js";
import { Dice } from "./dice.js";
import { countOf, printCounts } from "./tally.js";

const DEFAULT_RUNS = 200;
/** A round is slow, so shrinking stops after this many. */
const MOST_SHRINKS = 40;

const { values } = parseArgs({
  options: { seed: { type: "string" }, runs: { type: "string" }, only: { type: "string" } },
});
const [seed, numRuns] = [Number(values.seed ?? 1), Number(values.runs ?? DEFAULT_RUNS)];
const campaigns = CAMPAIGNS.filter(({ name }) => name === (values.only ?? name));
assert(Number.isInteger(seed), "--seed must be an integer");
assert(Number.isInteger(numRuns) && numRuns > 0, "--runs must be a positive integer");
assert(campaigns.length > 0, `--only must be one of ${CAMPAIGNS.map(({ name }) => name).join(", ")}`);

async function run({ name, share, round }: Campaign): Promise<void> {
  let shrinks = -1;
  const property = fc.asyncProperty(fc.gen(), async (draw) => {
    if (shrinks >= 0 && ++shrinks > MOST_SHRINKS) return;
    try {
      await round(Dice.of(draw));
    } catch (error) {
      shrinks = Math.max(shrinks, 0);
      throw error;
    }
  });
  const before = process.cpuUsage();
  const details = await fc.check(property, { seed, numRuns: Math.ceil(share * numRuns), unbiased: true });
  const { user, system } = process.cpuUsage(before);
  console.log(
    `${details.failed ? "FAILED" : "passed"} ${name}, in ${((user + system) / 1e6).toFixed(1)} s of CPU time`,
  );
  if (!details.failed) return;
  console.error(details.errorInstance);
  console.error(`Repeat it with --seed ${seed} --runs ${numRuns} --only "${name}"\n`);
  process.exitCode = 1;
}

// Damaged files bring warnings by the hundred, which would bury the report.
console.warn = () => {};

assertEveryExportHasCase();
console.log(`The checked build caught all ${proveChecks()} planted misuses of memory.`);
console.log(`Seed ${seed}, ${numRuns} runs.`);
for (const campaign of campaigns) await run(campaign);

const names = [...new Set([...PLAIN_CASES, ...GRAPH_CASES, ...PAGED_CASES].map(({ name }) => name))].sort();
printCounts(names, ["results", "errors", "too costly"]);
console.log(`\nSaved files: ${FILE_COLUMNS.map((column) => `${countOf(SAVED_FILES, column)} ${column}`).join(", ")}.`);
const pagedCounts = ["corrupted", "forged", "loaded"].map((column) => `${countOf(PAGED_FILES, column)} ${column}`);
console.log(`Paged files: ${pagedCounts.join(", ")}.`);
console.log(`Memory accesses checked: ${monitor.accesses}.`);
if (values.only === undefined && numRuns >= DEFAULT_RUNS) {
  const idle = names.filter((name) => countOf(name, "results") === 0);
  assert(idle.length === 0, `these never gave a result: ${idle.join(", ")}`);
  assert(countOf(SAVED_FILES, "loaded") > 0, "no changed file loaded");
}
