// Refuses timed calls that would sample the future: through a cut-off in the wrong unit, or a date that is not listed.
import { NONE } from "../engine/records.js";
import { badValue, give, invalid, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { Layout, Relation } from "./layout.js";
import { type CallTime, writeTimes } from "./times.js";

/** As seconds, this is in the year 5138. As milliseconds, it is in 1973. */
const LATEST_SECONDS = 1e11;
const SPREADSHEET_DAY_OF_1970 = 25_569;
const asDigits = (seconds: number): number =>
  Number(new Date(seconds * 1000).toISOString().slice(0, 10).replaceAll("-", ""));

/** Taken for seconds, times from `least` to `most` would be within 1970 or after the year 5000. */
const OTHER_SCALES = [
  { name: "spreadsheet day numbers", least: 1e4, most: 1e5, convert: (s) => s / 86_400 + SPREADSHEET_DAY_OF_1970 },
  { name: "years", least: 1e3, most: 3e3, convert: (s) => new Date(s * 1000).getUTCFullYear() },
  { name: "dates written YYYYMMDD", least: 19e6, most: 21e6, convert: asDigits },
  { name: "milliseconds", least: LATEST_SECONDS, most: 1e14, convert: (s) => s * 1e3 },
  { name: "microseconds", least: 1e14, most: 1e17, convert: (s) => s * 1e6 },
  { name: "nanoseconds", least: 1e17, most: 1e20, convert: (s) => s * 1e9 },
] satisfies { name: string; least: number; most: number; convert(seconds: number): number }[];
const SECONDS_IN_1970 = 365 * 86_400;
const SAMPLED_TIMES = 64;

const isMarked = ({ edgeAttributes, types }: Layout, name: string): boolean =>
  Boolean(edgeAttributes.get(name)?.dates.size) || types.some(({ dates }) => dates.has(name));

/** `times` are cut-offs that were given as numbers, under the option `where`. */
export function checkSeconds(layout: Layout, names: readonly string[], times: Iterable<number>, where: string): void {
  const date = names.find((name) => isMarked(layout, name));
  if (date === undefined) return;
  for (const time of times) {
    if (time <= LATEST_SECONDS || time === Number.POSITIVE_INFINITY) continue;
    throw invalid(
      where,
      `has ${time}, which looks like milliseconds, but the date ${show(date)} counts seconds since 1970; divide by 1000`,
    );
  }
}

/** Leaves out 0 and NaN, which stand for a missing time on any scale. */
function sampleTimes(call: GraphCall, name: string): number[] {
  const { edgeAttributes, types } = call.layout;
  const sections = [edgeAttributes.get(name)?.values, ...types.map((type) => type.attributes.get(name))];
  return sections.flatMap((section) => {
    const times = section ? call.viewOf(section) : [];
    const count = Math.min(times.length, SAMPLED_TIMES);
    return Array.from({ length: count }, (_, i) => times[Math.floor((i * times.length) / count)]).filter(Boolean);
  });
}

function checkDateFits(call: GraphCall, attribute: string, seconds: number): void {
  if (isMarked(call.layout, attribute) || (seconds >= 0 && seconds < SECONDS_IN_1970)) return;
  const times = sampleTimes(call, attribute);
  for (const { name, least, most, convert } of OTHER_SCALES) {
    if (2 * times.filter((time) => time >= least && time < most).length <= times.length) continue;
    throw invalid(
      "time.until",
      `is a date, so it counts seconds since 1970, but the times in ${show(attribute)} look like ${name}; give ${convert(seconds)} if they are, or ${seconds} if they are seconds`,
      give("time.until", convert(seconds)),
      give("time.until", seconds),
    );
  }
}

/** By relation, the id of an edge with no time, or NONE. */
function untimedIds(names: readonly string[]): Index<Int32Array> {
  return {
    key: `untimed ids ${JSON.stringify(names)}`,
    build(call, keep) {
      const ids = keep(() => call.kernels(graphKernels).allocateUntimedIds(call.graph));
      call.kernels(graphKernels).findUntimedIds(call.graph, writeTimes(call, names), ids);
      return ids;
    },
    follow: (live, call, ids, change) => live.followUntimedIds(call.graph, writeTimes(call, names), ids, change),
  };
}

function checkDatesListed(call: GraphCall, { names, ignored }: CallTime, followed: () => Iterable<Relation>): void {
  const { edgeAttributes, types, relations, schema } = call.layout;
  const isUnlisted = (name: string): boolean => !names.includes(name) && !ignored.includes(name);
  const onEdges = [...edgeAttributes.values()].filter(({ name, dates }) => dates.size > 0 && isUnlisted(name));
  const onNodes = types.map(({ dates }) => [...dates].find(isUnlisted));
  if (onEdges.length === 0 && onNodes.every((name) => name === undefined)) return;

  for (const { index, name, source } of followed()) {
    const date = onEdges.find(({ dates }) => dates.has(index))?.name ?? onNodes[source.index];
    if (date === undefined) continue;
    const id = call.view(Int32Array, call.find(untimedIds(names)), relations.length)[index];
    if (id === NONE) continue;
    throw badValue(
      "time.attribute",
      names.join(", "),
      `that gives no time to edge ${id}${schema.heterogeneous ? ` of ${name}` : ""}, so its date ${show(date)} would not keep the future out; list that too, or ignore it if it does not matter`,
      give("time.ignore", date),
    );
  }
}

/** `followed` gives the relations whose edges the call can reach. */
export function guardTime(call: GraphCall, time: CallTime, followed: () => Iterable<Relation>): void {
  const { names, until, isDate } = time;
  if (isDate) for (const name of names) checkDateFits(call, name, until as number);
  else checkSeconds(call.layout, names, typeof until === "number" ? [until] : (until ?? []), "time.until");
  checkDatesListed(call, time, followed);
}
