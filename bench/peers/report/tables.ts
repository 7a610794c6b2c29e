import type { Comparison } from "./comparisons.js";
import { duration, table, times } from "./format.js";

/** The README's cases, described for a reader who has not seen the inputs. */
const HEADLINES: Readonly<Record<string, string>> = {
  hgt: "HGT, 1,024 roots in a graph of 42M edges",
  neighbors: "Neighbours, 1,024 roots with fanouts 15, 10, 5",
  paged: "The same from a paged file, against a graph in memory",
  links: "1,024 links, with negatives and fanouts 10, 10",
  embed: "Embeddings of 37,000 nodes, from a short walk each",
  "read-text": "A graph of 20M edges from a text file",
  "read-text-2": "The same, on two threads",
  "paged-import": "The same into a paged file, in 64 MiB",
  communities: "Leiden communities among 2.9M edges",
  "fps-50k": "Farthest 4,096 of 50,000 points",
  walks: "10,000 uniform walks of 80 steps",
  "walks-2": "The same, on two threads",
  "knn-2": "The 16 nearest to each of 120,000 points, on two threads",
  "knn-64d-2": "The 20 nearest among 10,000 in 64 dimensions, on two threads",
};

export function speedTable(cases: Comparison[]): string {
  const rows = cases.map(({ name, work, hopkit, fastest, ratio }) => [
    `\`${name}\``,
    work,
    duration(hopkit.medianMs),
    duration(hopkit.firstMs),
    `${duration(fastest.medianMs)}, ${fastest.implementation}`,
    times(ratio),
  ]);
  return table(["Case", "Work", "hopkit", "First call", "Fastest library", "Ratio"], rows);
}

/** Any case that hopkit loses is a headline too. */
export function headlineTable(cases: Comparison[]): string {
  const chosen = Object.keys(HEADLINES).flatMap((name) => cases.filter((found) => found.name === name));
  const rows = [...new Set([...chosen, ...cases.filter(({ ratio }) => ratio < 1)])].map(
    ({ name, hopkit, fastest, ratio }) => {
      const isPlainFps = name.startsWith("fps");
      const rival = `${fastest.implementation}${isPlainFps ? "'s plain algorithm" : ""}${ratio < 1 ? ", a loss" : ""}`;
      return [HEADLINES[name] ?? `\`${name}\``, duration(hopkit.medianMs), `${times(ratio)} ${rival}`];
    },
  );
  return table(["Work", "hopkit", "Speed against the fastest library run"], rows);
}
