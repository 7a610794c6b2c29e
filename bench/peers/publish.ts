// Puts a full run into the README and docs/: npm run bench:peers:publish
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { CASE_NAMES } from "./cases.js";
import { chart } from "./report/chart.js";
import { checkPublishable, fillPage, PAGES } from "./report/page.js";
import { latestResults, readResults, writeResults } from "./results.js";

const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

function publish(path: string = latestResults(1)): void {
  const results = readResults(path);
  checkPublishable(results, CASE_NAMES);
  for (const [page, sections] of Object.entries(PAGES))
    writeFileSync(inProject(page), fillPage(readFileSync(inProject(page), "utf8"), sections(results)));
  writeFileSync(inProject("docs/performance.svg"), chart(results));
  writeResults(inProject("docs/performance.json"), results);
  console.log("wrote README.md, and docs/performance.md, .svg and .json");
}

const command = new Command("npm run bench:peers:publish --")
  .description("rewrite the README's headlines and the performance page from a full run of bench:peers")
  .argument("[file]", "a run's JSON, by default the latest at scale 1")
  .action(publish);

await command.parseAsync().catch((error: Error) => command.error(`error: ${error.message}`));
