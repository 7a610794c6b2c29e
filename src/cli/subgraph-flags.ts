// The flags of the two subgraph samplers, which `hgt`, `neighbors` and `links` share.

import { type Command, Option } from "commander";
import type { Graph, HgtOptions, NeighborOptions } from "../index.js";
import { parseDate } from "../io/table/values.js";
import type { PagedGraph } from "../paged/index.js";
import { type EdgeIds, type ExcludeFlags, excludeOptions } from "./exclude.js";
import { type Keyed, parseKeyed, parseNames, parseNumber, parseNumbers, unkey, usageError } from "./flags.js";
import { edgeAttributeNames, nodeAttributeNames } from "./summaries.js";

export interface SamplerFlags
  extends ExcludeFlags,
    Pick<NeighborOptions, "method" | "disjoint" | "weights" | "frontier"> {
  fanouts?: Keyed<number[]>;
  numSamples?: Keyed<number[]>;
  maxNeighbors?: number;
  replace?: boolean;
  time?: string;
  ignoreDates?: string;
  until?: number | Date;
  strict?: boolean;
  window?: number;
  shared?: boolean;
}

/** Its `time` has an `until` only if the flags have. */
export type SubgraphJob =
  | { sampler: "hgt"; options: HgtOptions }
  | { sampler: "neighbors"; options: Omit<NeighborOptions, "time"> & { time?: NeighborTime | undefined } };

type NeighborTime = Omit<NonNullable<NeighborOptions["time"]>, "until"> & { until: number | Date | undefined };

function parseUntil(text: string): number | Date {
  const seconds = /^\d{4}-/.test(text) ? parseDate(text, false) : undefined;
  return seconds === undefined ? parseNumber(text) : new Date(Math.round(1000 * seconds));
}

/** In both lists, the first option is the one that the sampler needs. */
export const hgtOptions = (): Option[] => [
  new Option("--num-samples <counts>", "nodes per hop, as 64,64; or repeat it as paper=64,64").argParser(
    parseKeyed(parseNumbers),
  ),
  new Option("--max-neighbors <n>", "in-edges per node and relation that add to budgets (default: 50)").argParser(
    parseNumber,
  ),
];

export const neighborOptions = (): Option[] => [
  new Option(
    "--fanouts <counts>",
    "edges per node per hop, as 15,10 (-1 for all); or repeat it as cites=15,10",
  ).argParser(parseKeyed(parseNumbers)),
  new Option("--method <method>", "how edges are picked (default: uniform)").choices(["uniform", "labor", "last"]),
  new Option("--weights <attribute>", "pick edges in proportion to this attribute"),
  new Option("--disjoint", "give each root a subgraph of its own"),
  new Option("--frontier <nodes>", "the nodes that each hop samples for (default: new)").choices(["new", "all"]),
  new Option("--strict", "leave out the edges at exactly --until"),
  new Option("--window <length>", "keep to the edges of this last stretch of time; dates count seconds").argParser(
    parseNumber,
  ),
  new Option("--shared", "with --time, give all roots one subgraph"),
];

/** For either sampler. */
export const commonOptions = (): Option[] => [
  new Option("--replace", "draw with replacement"),
  new Option("--time <attribute>", "the attribute that holds times, or several separated by commas"),
  new Option("--ignore-dates <attributes>", "dates that do not matter to --time, such as a birthday"),
  new Option("--until <time>", "the latest time allowed: a number or an ISO date").argParser(parseUntil),
  ...excludeOptions(),
];

export function addOptions(command: Command, options: Option[]): Command {
  for (const option of options) command.addOption(option);
  return command;
}

/** Before the graph is read, which may take long. */
export function checkTimeFlags(flags: SamplerFlags): void {
  const stray = (["until", "strict", "window", "shared", "ignoreDates"] as const).find(
    (flag) => flags[flag] !== undefined,
  );
  if (stray && flags.time === undefined)
    throw usageError(`--${stray.replace("Dates", "-dates")} needs --time, to name the attribute that holds times`);
}

/** An attribute's own name may have a comma in it. */
export function timeNames(graph: Graph | PagedGraph, time: string): string[] {
  return [...edgeAttributeNames(graph), ...nodeAttributeNames(graph)].includes(time) ? [time] : parseNames(time);
}

function timeOf(
  graph: Graph | PagedGraph,
  { time, until, ignoreDates }: SamplerFlags,
): Pick<NeighborTime, "attribute" | "until" | "ignore"> | undefined {
  if (time === undefined) return undefined;
  const names = timeNames(graph, time);
  const ignore = ignoreDates === undefined ? undefined : timeNames(graph, ignoreDates);
  return { attribute: names.length === 1 ? names[0] : names, until, ignore };
}

/** The flags have either `numSamples` or `fanouts`. */
export function subgraphJob(graph: Graph | PagedGraph, flags: SamplerFlags, exclude: EdgeIds | undefined): SubgraphJob {
  const { numSamples, maxNeighbors, fanouts, method, weights, disjoint, frontier, strict, window, shared } = flags;
  const time = timeOf(graph, flags);
  const common = { replace: flags.replace, exclude };
  if (numSamples) return { sampler: "hgt", options: { ...common, numSamples: unkey(numSamples), maxNeighbors, time } };
  return {
    sampler: "neighbors",
    options: {
      ...common,
      fanouts: unkey(fanouts as Keyed<number[]>),
      method,
      weights,
      disjoint,
      frontier,
      time: time && { ...time, strict, window, shared },
    },
  };
}
