import type { Results } from "../results.js";
import { comparisons } from "./comparisons.js";
import { lossSentences } from "./losses.js";
import { headlineTable, speedTable } from "./tables.js";

/** Markdown, by the name of its marker in a page. */
type Sections = Record<string, string>;

function setting({ date, hardware, hopkitVersion, cases }: Results): string {
  const found = new Map<string, Set<string>>();
  for (const { versions } of cases.flatMap(({ timings }) => timings))
    for (const [name, version] of Object.entries(versions))
      found.set(name, (found.get(name) ?? new Set()).add(version));
  const others = [...found].map(([name, versions]) => `${name} ${[...versions].join(" and ")}`);
  const versions = [`hopkit ${hopkitVersion}`, ...others].join(", ");
  return `Measured on ${date} (${hardware.cpu}, ${hardware.cores} cores, ${hardware.platform}), with ${versions}.`;
}

export const PAGES: Readonly<Record<string, (results: Results) => Sections>> = {
  "README.md": ({ cases, hardware }) => ({
    headlines: `On one core (${hardware.cpu}) unless it says two, with the same inputs for all:\n\n${headlineTable(comparisons(cases))}`,
  }),
  "docs/performance.md": (results) => ({
    speed: speedTable(comparisons(results.cases)),
    losses: lossSentences(comparisons(results.cases)),
    setting: setting(results),
  }),
};

/** Only a whole run at full size, with nothing wrong in it, may stand in the docs. */
export function checkPublishable({ scale, cases }: Results, caseNames: string[]): void {
  if (!Array.isArray(cases)) throw new Error("the file is not the JSON of a run");
  if (scale !== 1) throw new Error(`the run was at scale ${scale}, but the docs need scale 1`);
  const wanted = caseNames.filter((name) => cases.find((result) => result.name === name)?.problems.length !== 0);
  if (wanted.length > 0)
    throw new Error(`some cases are missing or had problems. Run: npm run bench:peers -- ${wanted.join(" ")}`);
}

/** Replaces what stands between each `<!-- peers:NAME -->` and its `<!-- /peers:NAME -->`. */
export function fillPage(page: string, sections: Sections): string {
  return Object.entries(sections).reduce((text, [name, content]) => {
    const [open, close] = [`<!-- peers:${name} -->`, `<!-- /peers:${name} -->`];
    const [start, end] = [text.indexOf(open), text.indexOf(close)];
    if (start < 0 || end < start) throw new Error(`the page lacks ${open} followed by ${close}`);
    return `${text.slice(0, start)}${open}\n\n${content}\n\n${text.slice(end)}`;
  }, page);
}
