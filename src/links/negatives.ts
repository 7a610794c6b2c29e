import { suggest } from "../check/suggest.js";
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  checkSeed,
  checkString,
  INT32_MAX,
} from "../check/values.js";
import * as records from "../engine/boundary.js";
import { type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError, invalid, show } from "../errors.js";
import type { Ends } from "../graph/find-edges.js";
import type { GraphCall, Index } from "../graph/graph-call.js";
import type { Layout, NodeType, Relation } from "../graph/layout.js";
import { idRange } from "../graph/names.js";
import { ownOutEdges } from "../graph/out-edges.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Shape } from "../graph/shape.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkLinks, type Links, writeLinks } from "./links.js";

export interface NegativeOptions {
  /** For each link: 1 by default. */
  count?: number | undefined;
  /** The end that is drawn: "dst" by default. */
  corrupt?: "dst" | "src" | "either" | undefined;
  /** A node attribute, in proportion to which nodes are drawn. */
  weights?: string | undefined;
  /** Unless false, no negative is an edge of the relation, its own link or a self-loop. */
  filter?: boolean | undefined;
  seed?: number | undefined;
}

/** @internal */
export interface Negatives {
  count: number;
  corrupt: keyof typeof CORRUPT_CODES;
  weights: string | undefined;
  filter: boolean;
}

/** @internal */
export const NEGATIVE_KEYS = ["count", "corrupt", "weights", "filter"] as const;
const CORRUPT_CODES = { dst: records.Corrupt.Target, src: records.Corrupt.Source, either: records.Corrupt.Either };

/** @internal `prefix` goes before the options' names in messages. */
export function checkNegatives(
  layout: Layout,
  { source, target }: Relation,
  given: Partial<Record<(typeof NEGATIVE_KEYS)[number], unknown>>,
  prefix: string,
): Negatives {
  const count = given.count === undefined ? 1 : checkInteger(given.count, `${prefix}count`, 0, INT32_MAX);
  const corrupt = checkChoice(given.corrupt, `${prefix}corrupt`, ["dst", "src", "either"]);
  const weights = given.weights === undefined ? undefined : checkString(given.weights, `${prefix}weights`);
  for (const type of { dst: [target], src: [source], either: [source, target] }[corrupt]) {
    if (weights === undefined || type.attributes.has(weights)) continue;
    const hint = suggest(weights, [...type.attributes.keys()]);
    throw badValue(`${prefix}weights`, weights, `${idRange(layout, type).name} has no such node attribute; ${hint}`);
  }
  return { count, corrupt, weights, filter: given.filter === undefined || checkFlag(given.filter, `${prefix}filter`) };
}

function nodeWeights(type: NodeType, name: string): Index<"NodeWeights"> {
  const valuesIn = (call: GraphCall): Address<"Values"> =>
    call.write(records.Values, call.valuesOf(type.attributes.get(name)));
  return {
    key: `node weights ${type.index} ${name}`,
    build(call, keep) {
      const weights = keep(() => call.kernels.allocateNodeWeights(type.room));
      call.kernels.fillNodeWeights(call.graph, type.index, valuesIn(call), weights, 0, type.count);
      return weights;
    },
    refresh: (call, ...stale) => call.kernels.refreshNodeWeights(call.graph, type.index, valuesIn(call), ...stale),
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
  const bad = call.kernels.findBadWeight(weights);
  if (bad !== NONE) {
    throw invalid(
      `the weight ${show(name)} of ${describeNode(call.layout, type, bad)} is ${call.viewOf(section)[bad]}, but weights must be finite and not negative`,
    );
  }
  if (call.view(Float64Array, call.read(records.NodeWeights, weights).sums, 2)[1] === Number.POSITIVE_INFINITY)
    throw new HopkitError("TOO_LARGE", `the weights ${show(name)} sum to more than a float64 holds`);
  return weights;
}

/** @internal Fills in the rows after the links. With `times`, no node later than its link is drawn. */
export function drawNegatives(
  call: GraphCall,
  links: Address<"Links">,
  { corrupt, weights, filter }: Negatives,
  seed: number,
  times?: Address<"Times">,
): void {
  const { relation: index, count, numNegatives, src, dst, hasDrawnSource } = call.read(records.Links, links);
  if (count * numNegatives === 0) return;
  const relation = call.layout.relations[index];
  const options = call.write(records.NegativeOptions, {
    corrupt: CORRUPT_CODES[corrupt],
    edges: call.find(filter ? ownOutEdges(call.layout, relation) : undefined),
    sourceWeights: findNodeWeights(call, relation.source, corrupt === "dst" ? undefined : weights),
    targetWeights: findNodeWeights(call, relation.target, corrupt === "src" ? undefined : weights),
    times,
  });
  const failed = call.kernels.drawNegatives(call.graph, links, options, seed);
  if (failed === NONE) return;

  const link = Math.floor(failed / numNegatives);
  const isSource = call.view(Uint8Array, hasDrawnSource, failed + 1)[failed] === 1;
  const [keptType, drawnType] = isSource ? [relation.target, relation.source] : [relation.source, relation.target];
  const kept = describeNode(call.layout, keptType, call.view(Int32Array, isSource ? dst : src, count)[link]);
  const reasons = [
    filter && "is already linked to it",
    filter && keptType === drawnType && "is itself",
    weights !== undefined && "has a weight of 0",
    times && "is later than the link",
    call.layout.removed && call.viewOf(call.layout.removed).some(Boolean) && "was removed",
  ];
  throw invalid(
    `links has no possible negative for ${kept}: every ${call.layout.schema.heterogeneous ? drawnType.name : "node"} ${reasons.filter(Boolean).join(", or ")}`,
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
  if ("times" in checked.columns) throw invalid("links.times would go unused, since only sampleLinks takes them");
  const given = checkOptions(options, "options", [...NEGATIVE_KEYS, "seed"]);
  const negatives = checkNegatives(store.layout, checked.relation, given, "");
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
