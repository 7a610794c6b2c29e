import type { FloatArray, Ids } from "../check/arrays.js";
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  checkSeed,
  checkString,
  INT32_MAX,
  isRecord,
} from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError, invalid, refusal, show } from "../errors.js";
import { checkEnds, type Ends } from "../graph/find-edges.js";
import type { GraphCall, Index } from "../graph/graph-call.js";
import type { Layout, NodeType, Relation } from "../graph/layout.js";
import { findNodeAttribute } from "../graph/names.js";
import { ownOutEdges } from "../graph/out-edges.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Shape } from "../graph/shape.js";
import { LongList, type Standing } from "../graph/standing.js";
import { type CallTime, timeOrder, writeTimes } from "../graph/times.js";
import { linkKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { type CheckedLinks, checkLinks, type Links, writeLinks } from "./links.js";

export interface NegativeOptions {
  /** For each link: 1 by default. */
  count?: number | undefined;
  /** The end that is drawn: "dst" by default. */
  corrupt?: "dst" | "src" | "either" | undefined;
  /** A node attribute, in proportion to which nodes are drawn. */
  weights?: string | undefined;
  /** Unless false, no negative is a self-loop, an edge or one of the links: for a link with its own time, at that time. */
  filter?: boolean | undefined;
  /** More pairs that are never negatives, such as the links of another split. */
  avoid?: { src: Ids; dst: Ids } | undefined;
  seed?: number | undefined;
}

/** @internal */
export interface Negatives {
  count: number;
  corrupt: "dst" | "src" | "either";
  weights: string | undefined;
  filter: boolean;
  /** All the links of the call or the loader, if the filter cannot find them in the graph. */
  given: PairList;
  avoided: PairList;
}

type PairList = LongList<Ends & { times?: FloatArray }> | undefined;

/** @internal */
export const NEGATIVE_KEYS = ["count", "corrupt", "weights", "filter", "avoid"] as const;

/** @internal `prefix` goes before the options' names in messages. */
export function checkNegatives(
  layout: Layout,
  { relation, columns }: CheckedLinks,
  given: Partial<Record<(typeof NEGATIVE_KEYS)[number], unknown>>,
  prefix: string,
  standing?: Standing,
): Negatives {
  const { source, target } = relation;
  const count = given.count === undefined ? 1 : checkInteger(given.count, `${prefix}count`, 0, INT32_MAX);
  const corrupt = checkChoice(given.corrupt, `${prefix}corrupt`, ["dst", "src", "either"]);
  const weights = given.weights === undefined ? undefined : checkString(given.weights, `${prefix}weights`);
  for (const type of { dst: [target], src: [source], either: [source, target] }[corrupt]) {
    if (weights !== undefined) findNodeAttribute(layout, type, weights, `${prefix}weights`);
  }
  const filter = given.filter === undefined || checkFlag(given.filter, `${prefix}filter`);
  const avoided = LongList.check(standing, "avoid", given.avoid, (pairs) => {
    if (!isRecord(pairs)) throw badValue(`${prefix}avoid`, pairs, "must be an object with src and dst");
    const { src, dst } = checkOptions(pairs, `${prefix}avoid`, ["src", "dst"]);
    return checkEnds(layout, relation, src, dst, `${prefix}avoid.`);
  });
  const links = filter && "src" in columns ? LongList.check(standing, "links", columns, (it) => it as Ends) : undefined;
  return { count, corrupt, weights, filter, given: links, avoided };
}

/** @internal */
export function pairSet(call: GraphCall, { index, mirror }: Relation, pairs: PairList): Address<"PairSet"> {
  if (!pairs) return ABSENT;
  return pairs.prepare<"PairSet">(call, "set", (_, keep) => {
    const { src, dst, times } = pairs.checked;
    const columns = [
      call.copyIn(src),
      call.copyIn(dst),
      times ? call.copyIn(new Float64Array(times)) : ABSENT,
    ] as const;
    return keep(() => call.kernels(linkKernels).createPairSet(...columns, src.length, mirror === index));
  });
}

function nodeWeights(type: NodeType, name: string): Index<"NodeWeights"> {
  const valuesIn = (call: GraphCall): Address<"Values"> => call.writeValues(type.attributes.get(name));
  return {
    key: `node weights ${type.index} ${name}`,
    build(call, keep) {
      const weights = keep(() => call.kernels(linkKernels).allocateNodeWeights(type.room));
      call.kernels(linkKernels).fillNodeWeights(call.graph, type.index, valuesIn(call), weights, 0, type.count);
      return weights;
    },
    refresh: (call, ...stale) =>
      call.kernels(linkKernels).refreshNodeWeights(call.graph, type.index, valuesIn(call), ...stale),
  };
}

const describeNode = (layout: Layout, type: NodeType, id: number): string =>
  `${layout.schema.heterogeneous ? type.name : "node"} ${id}`;

function findNodeWeights(
  call: GraphCall,
  type: NodeType,
  name: string | undefined,
): Address<"NodeWeights"> | undefined {
  const section = name === undefined ? undefined : type.attributes.get(name);
  if (name === undefined || !section) return undefined;
  const weights = call.find(nodeWeights(type, name));
  const bad = call.kernels(linkKernels).findBadWeight(weights);
  if (bad !== NONE) {
    throw refusal(
      `the weight ${show(name)} of ${describeNode(call.layout, type, bad)} is ${call.viewOf(section)[bad]}, but weights must be finite and not negative`,
      "negatives.weights",
    );
  }
  if (call.view(Float64Array, call.read(records.NodeWeights, weights).sums, 2)[1] === Number.POSITIVE_INFINITY)
    throw new HopkitError("TOO_LARGE", `the weights ${show(name)} sum to more than a float64 holds`);
  return weights;
}

/** @internal */
export const corruptCode = ({ corrupt }: Negatives): number =>
  ({ dst: records.Corrupt.Target, src: records.Corrupt.Source, either: records.Corrupt.Either })[corrupt];

/** @internal */
export function writeNegativeOptions(
  call: GraphCall,
  relation: Relation,
  negatives: Negatives,
  time: CallTime | undefined,
): Address<"NegativeOptions"> {
  const { corrupt, weights, filter, given, avoided } = negatives;
  return call.write(records.NegativeOptions, {
    corrupt: corruptCode(negatives),
    edges: call.find(filter ? ownOutEdges(call.layout, relation) : undefined),
    sourceWeights: findNodeWeights(call, relation.source, corrupt === "dst" ? undefined : weights),
    targetWeights: findNodeWeights(call, relation.target, corrupt === "src" ? undefined : weights),
    given: pairSet(call, relation, given),
    avoided: pairSet(call, relation, avoided),
    times: time && writeTimes(call, time.names),
    until: typeof time?.until === "number" ? time.until : 0,
    order: time && time.until === undefined ? call.find(timeOrder(time.names)) : undefined,
  });
}

/** @internal Fills in the rows after the links. With `time`, no node later than its link is drawn. */
export function drawNegatives(
  call: GraphCall,
  links: Address<"Links">,
  negatives: Negatives,
  seed: number,
  time?: CallTime,
): void {
  const { relation, count, numNegatives } = call.read(records.Links, links);
  if (count * numNegatives === 0) return;
  const options = writeNegativeOptions(call, call.layout.relations[relation], negatives, time);
  const failed = call.kernels(linkKernels).drawNegatives(call.graph, links, options, seed);
  if (failed !== NONE) throw noNegative(call, links, negatives, failed, time);
}

/** @internal `failed` is the number of a negative for which no node is allowed. */
export function noNegative(
  call: GraphCall,
  links: Address<"Links">,
  { weights, filter, avoided }: Negatives,
  failed: number,
  time: CallTime | undefined,
): HopkitError {
  const { relation: index, count, numNegatives, src, dst, hasDrawnSource } = call.read(records.Links, links);
  const relation = call.layout.relations[index];
  const link = Math.floor(failed / numNegatives);
  const isSource = call.view(Uint8Array, hasDrawnSource, failed + 1)[failed] === 1;
  const [keptType, drawnType] = isSource ? [relation.target, relation.source] : [relation.source, relation.target];
  const kept = describeNode(call.layout, keptType, call.view(Int32Array, isSource ? dst : src, count)[link]);
  const reasons = [
    filter && "is already linked to it",
    filter && keptType === drawnType && "is itself",
    weights !== undefined && "has a weight of 0",
    avoided && "is to be avoided",
    time && `is later than ${time.until === undefined ? "the link" : "time.until"}`,
    call.layout.removed && call.viewOf(call.layout.removed).some(Boolean) && "was removed",
  ];
  return invalid(
    "links",
    `has no possible negative for ${kept}: every ${call.layout.schema.heterogeneous ? drawnType.name : "node"} ${reasons.filter(Boolean).join(", or ")}`,
  );
}

/** For each link, `count` pairs that keep one of its ends. Link i's are at rows `i * count` onward. */
export function sampleNegatives<S extends Shape>(
  graph: AnyGraph<S>,
  links: NoInfer<Links<S>>,
  options?: NegativeOptions,
): { src: Int32Array; dst: Int32Array };
export function sampleNegatives(graph: unknown, links: unknown, options: unknown): Ends {
  const store = anyStoreOf(graph);
  const checked = checkLinks(store.layout, links);
  if ("times" in checked.columns) throw invalid("links.times", "would go unused, since only sampleLinks takes them");
  const given = checkOptions(options, "options", [...NEGATIVE_KEYS, "seed"]);
  const negatives = checkNegatives(store.layout, checked, given, "");
  const seed = checkSeed(given.seed);
  return store.use((call) => {
    const written = writeLinks(call, checked, negatives.count);
    drawNegatives(call, written, negatives, seed);
    const { src, dst, count } = call.read(records.Links, written);
    const afterLinks = (ends: Address): Int32Array =>
      call.copyOut(Int32Array, (ends + Int32Array.BYTES_PER_ELEMENT * count) as Address, count * negatives.count);
    return { src: afterLinks(src), dst: afterLinks(dst) };
  });
}
