// The links that are to be predicted: checked, and copied into a call with room for their negatives.
import { checkIds, type FloatArray, type Ids, type Numbers } from "../check/arrays.js";
import { checkOptions, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { type Address, NONE } from "../engine/records.js";
import { badValue, HopkitError, invalid, plural, required } from "../errors.js";
import { checkEnds, type Ends, findEndpoints } from "../graph/find-edges.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { Layout, Relation } from "../graph/layout.js";
import { edgeIdRange, findRelation } from "../graph/names.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { hasSingleTimes, writeTimes } from "../graph/times.js";
import { linkKernels } from "../kernels.js";
import { checkTimeEach } from "../neighbors/time.js";

/** Edges of the graph, or pairs of nodes that need not be edges. */
export type Links<S extends Shape = Shape> = { relation?: RelationName<S> | undefined } & (
  | { ids: Ids; src?: undefined; dst?: undefined; times?: undefined }
  | { src: Ids; dst: Ids; times?: Numbers | undefined }
);

/** @internal */
export interface CheckedLinks {
  relation: Relation;
  count: number;
  /** Each has a value per link. */
  columns: { ids: Int32Array } | (Ends & { times?: FloatArray });
}

/** @internal */
export function checkLinks(layout: Layout, links: unknown): CheckedLinks {
  const { ids, src, dst, times, ...given } = checkOptions(required(links), "links", [
    "relation",
    "ids",
    "src",
    "dst",
    "times",
  ]);
  const relation = findRelation(layout, given.relation, "links.relation");
  if (ids !== undefined) {
    if ((src ?? dst ?? times) !== undefined)
      throw invalid("links", "has ids, so it takes no src, dst or times: those are the edges' own");
    const columns = { ids: checkIds(ids, "links.ids", edgeIdRange(layout, relation)) };
    return { relation, count: columns.ids.length, columns };
  }
  if ((src ?? dst) === undefined) throw invalid("links", "needs either ids, or src and dst");
  const ends = checkEnds(layout, relation, src, dst, "links.");
  const count = ends.src.length;
  if (times === undefined) return { relation, count, columns: ends };
  return { relation, count, columns: { ...ends, times: checkTimeEach(times, "links.times", count, "link") } };
}

/** @internal With `timeNames`, each link is given its own time. */
export function writeLinks(
  call: GraphCall,
  { relation, count, columns }: CheckedLinks,
  numNegatives: number,
  timeNames?: readonly string[],
): Address<"Links"> {
  const numPairs = count * (1 + numNegatives);
  if (numPairs > INT32_MAX)
    throw new HopkitError(
      "TOO_LARGE",
      `${plural(numNegatives, "negative")} for each of ${plural(count, "link")} are too many`,
    );
  const [src, dst] = [call.allocate(Int32Array, numPairs), call.allocate(Int32Array, numPairs)];
  const linkTimes = timeNames && call.allocate(Float64Array, count);
  const hasDrawnSource = call.allocate(Uint8Array, numPairs - count);
  const links = call.write(records.Links, {
    relation: relation.index,
    count,
    numNegatives,
    src,
    dst,
    hasDrawnSource,
    times: linkTimes,
    hasSingleTimes:
      "ids" in columns ? hasSingleTimes(call.layout, relation, timeNames ?? []) : columns.times instanceof Float32Array,
    hidden: undefined,
    srcRows: undefined,
    dstRows: undefined,
    linkOfRoot: undefined,
  });
  if ("ids" in columns) {
    const positions = findEndpoints(call, relation, { ids: columns.ids, name: "links.ids" }, src, dst);
    const untimed = timeNames
      ? call.kernels(linkKernels).readLinkTimes(call.graph, links, positions, writeTimes(call, timeNames))
      : NONE;
    if (untimed !== NONE) throw badValue(`links.ids[${untimed}]`, columns.ids[untimed], "that edge has no time");
  } else {
    call.copyTo(src, columns.src);
    call.copyTo(dst, columns.dst);
    if (linkTimes && columns.times) call.view(Float64Array, linkTimes, count).set(columns.times);
  }
  return links;
}
