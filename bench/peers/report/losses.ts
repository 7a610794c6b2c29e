// Wherever any library beats hopkit, by however little.
import type { Timing } from "../job.js";
import type { Comparison } from "./comparisons.js";
import { duration, megabytes } from "./format.js";

const MEASURES: [title: string, field: keyof Timing, show: (cost: number) => string][] = [
  ["median is slower", "medianMs", duration],
  ["first call is slower", "firstMs", duration],
  ["peak memory is higher", "peakMb", megabytes],
];

const list = new Intl.ListFormat("en-GB");

export function lossSentences(cases: Comparison[]): string {
  const sentences = MEASURES.map(([title, field, show]) => {
    const losses = cases
      .map(({ name, hopkit, rivals }) => {
        const [rival] = rivals.toSorted((a, b) => a[field] - b[field]);
        return { name: `\`${name}\``, ours: hopkit[field], theirs: rival[field], rival: rival.implementation };
      })
      .filter(({ ours, theirs }) => ours > theirs)
      .sort((a, b) => b.ours / b.theirs - a.ours / a.theirs);
    if (losses.length === 0) return `- Its ${title} in no case.`;
    const [{ name, ours, theirs, rival }, ...others] = losses;
    const worst = `${name} (${show(ours)} against ${show(theirs)} for ${rival})`;
    const rest = others.length > 0 ? `, and by less in ${list.format(others.map((loss) => loss.name))}` : "";
    return `- Its ${title} in ${worst}${rest}.`;
  });
  return sentences.join("\n");
}
