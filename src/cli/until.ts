// The latest time allowed, and whether a date means anything beside the graph's own times.
import type { Graph } from "../graph/graph.js";
import { storeOf } from "../graph/reader.js";
import { parseDate } from "../io/table/values.js";
import { parseNumber } from "./flags.js";
import { warn } from "./sources.js";

export interface Until {
  /** A date is seconds since 1970, as it is in files. */
  value: number;
  isDate: boolean;
}

const SPREADSHEET_DAY_OF_1970 = 25_569;
const asDigits = (seconds: number): number =>
  Number(new Date(seconds * 1000).toISOString().slice(0, 10).replaceAll("-", ""));

/** Taken for seconds, times from `least` to `most` would be within 1970 or after the year 5000. */
const OTHER_SCALES = [
  { name: "spreadsheet day numbers", least: 1e4, most: 1e5, convert: (s) => s / 86_400 + SPREADSHEET_DAY_OF_1970 },
  { name: "years", least: 1e3, most: 3e3, convert: (s) => new Date(s * 1000).getUTCFullYear() },
  { name: "dates written YYYYMMDD", least: 19e6, most: 21e6, convert: asDigits },
  { name: "milliseconds", least: 1e11, most: 1e14, convert: (s) => s * 1e3 },
  { name: "microseconds", least: 1e14, most: 1e17, convert: (s) => s * 1e6 },
  { name: "nanoseconds", least: 1e17, most: 1e20, convert: (s) => s * 1e9 },
] satisfies { name: string; least: number; most: number; convert(seconds: number): number }[];
const SAMPLED_TIMES = 2 ** 12;

export function parseUntil(text: string): Until {
  const date = /^\d{4}-/.test(text) ? parseDate(text, false) : undefined;
  return { value: date ?? parseNumber(text), isDate: date !== undefined };
}

/** Leaves out 0 and NaN, which stand for a missing time on any scale. */
function sampleTimes(graph: Graph, attribute: string): number[] {
  const store = storeOf(graph);
  const { edgeAttributes, types } = store.layout;
  const sections = [edgeAttributes.get(attribute)?.values, ...types.map((type) => type.attributes.get(attribute))];
  return sections.flatMap((section) => {
    const times = section ? store.view(section) : [];
    const count = Math.min(times.length, SAMPLED_TIMES);
    return Array.from({ length: count }, (_, i) => times[Math.floor((i * times.length) / count)]).filter(Boolean);
  });
}

export function warnOfOtherScale(graph: Graph, attribute: string, seconds: number): void {
  const times = sampleTimes(graph, attribute);
  for (const { name, least, most, convert } of OTHER_SCALES) {
    const fits = (time: number): boolean => time >= least && time < most;
    if (fits(seconds) || 2 * times.filter(fits).length <= times.length) continue;
    warn(
      `--until is a date, so it counts seconds since 1970, but the times in ${JSON.stringify(attribute)} look like ${name}; if they are, give --until ${convert(seconds)}`,
    );
  }
}
