// Plants each fault in a copy of the project, and fails unless its tests do. Arguments pick faults by part of a name.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { faults } from "./faults";

const PROJECT = [
  ...["assembly", "src", "tools", "tests", "examples/wordnet", "examples/live"],
  ...[
    "asconfig.json",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "vitest.config.ts",
    "vitest.outside.config.ts",
  ],
];

const words = process.argv.slice(2);
const chosen = faults.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (chosen.length === 0) throw new Error(`no fault's name has ${words.join(" or ")} in it`);

const copy = mkdtempSync(join(tmpdir(), "hopkit-faults-"));

/** The name of the first test that fails, if any does. */
function firstFailure(...tests) {
  execFileSync("npm", ["run", "--silent", "build"], { cwd: copy, stdio: "inherit" });
  const report = join(copy, "report.json");
  rmSync(report, { force: true });
  spawnSync("npx", ["vitest", "run", "--bail=1", "--reporter=json", `--outputFile=${report}`, ...tests], { cwd: copy });
  const results = JSON.parse(readFileSync(report, "utf8")).testResults.flatMap((file) => file.assertionResults);
  return results.find(({ status }) => status === "failed")?.fullName;
}

try {
  for (const path of PROJECT) cpSync(path, join(copy, path), { recursive: true });
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  const broken = firstFailure(...new Set(chosen.map(({ tests }) => tests)));
  if (broken) throw new Error(`"${broken}" fails with no fault planted`);

  for (const { name, file, right, wrong, tests } of chosen) {
    const source = readFileSync(file, "utf8");
    writeFileSync(join(copy, file), source.replace(right, wrong));
    const catcher = firstFailure(tests);
    writeFileSync(join(copy, file), source);
    console.log(catcher ? `caught: ${name}\n        by "${catcher}"` : `MISSED: ${name}`);
    if (!catcher) process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true });
}
