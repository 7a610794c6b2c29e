import type { Comparison } from "./comparisons.js";
import { ON_XEON, STRONGER_RIVALS } from "./elsewhere.js";
import { duration, table, times, timesRange } from "./format.js";

const OLDER_BUILD = "†";

/** The README's cases, described for a reader who has not seen the inputs. */
const HEADLINES: Readonly<Record<string, string>> = {
  hgt: "HGT, 1,024 roots in a graph of 42M edges",
  neighbors: "Neighbours, 1,024 roots with fanouts 15, 10, 5",
  links: "1,024 links, with negatives and fanouts 10, 10",
  embed: "Embeddings of 37,000 nodes, from a short walk each",
  "read-text": "A graph of 20M edges from a text file",
  "fps-50k": "Farthest 4,096 of 50,000 points",
  walks: "10,000 uniform walks of 80 steps",
};

function xeonRatios(name: string, alongWith: number[] = []): string {
  const { ratios = [], isOlderBuild } = ON_XEON[name] ?? {};
  return timesRange([...alongWith, ...ratios]) + (isOlderBuild ? OLDER_BUILD : "");
}

function againstStronger(name: string): string {
  const stronger = STRONGER_RIVALS[name];
  if (!stronger) return "";
  return `${times(stronger.ratio)}${OLDER_BUILD} ${stronger.rival}${stronger.ratio < 1 ? ", a loss" : ""}`;
}

export function speedTable(cases: Comparison[]): string {
  const rows = cases.map(({ name, work, hopkit, fastest, ratio }) => [
    `\`${name}\``,
    work,
    duration(hopkit.medianMs),
    duration(hopkit.firstMs),
    `${duration(fastest.medianMs)}, ${fastest.implementation}`,
    times(ratio),
    xeonRatios(name) || againstStronger(name),
  ]);
  return table(["Case", "Work", "hopkit", "First call", "Fastest library", "Ratio", "On a Xeon"], rows);
}

/** Any case that hopkit loses is a headline too. */
export function headlineTable(cases: Comparison[]): string {
  const chosen = Object.keys(HEADLINES).flatMap((name) => cases.filter((found) => found.name === name));
  const rows = [...new Set([...chosen, ...cases.filter(({ ratio }) => ratio < 1)])].map(
    ({ name, work, hopkit, fastest, ratio }) => {
      const isPlainFps = name.startsWith("fps");
      const rival = `${fastest.implementation}${isPlainFps ? "'s plain algorithm" : ""}${ratio < 1 ? ", a loss" : ""}`;
      const leads = [`${xeonRatios(name, [ratio])} ${rival}`, againstStronger(name)];
      return [HEADLINES[name] ?? work, duration(hopkit.medianMs), leads.filter(Boolean).join("; ")];
    },
  );
  return table(["Work", "hopkit", "Speed against the strongest rival known"], rows);
}
