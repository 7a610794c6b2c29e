// Cuts a neighbour sample into a model's layers.
import { checkIdsInPlace } from "../check/arrays.js";
import { checkInteger, checkList, entriesOf, isRecord } from "../check/values.js";
import { badValue, invalid, required } from "../errors.js";
import type { Edges } from "../graph/export.js";
import type { ByRelation, ByType, Heterogeneous, Homogeneous, Shape } from "../graph/shape.js";
import type { NeighborSample } from "./neighbors.js";

/** One layer of a model: messages go from the first `numSrc` of a sample's nodes to the first `numDst`. */
export interface Block<S extends Shape = Shape> {
  edges: ByRelation<S, Edges>;
  numSrc: ByType<S, number>;
  numDst: ByType<S, number>;
}

/** The sum of the first `numHops` counts. */
function total(counts: unknown, name: string, numHops: number): number {
  const list = checkList(counts, name, (count, where) => checkInteger(count, where));
  if (list.length < numHops) throw invalid(name, "has fewer hops than the rest of the sample");
  return list.slice(0, numHops).reduce((sum, count) => sum + count, 0);
}

function sliceEdges(edges: unknown, name: string, first: number, last: number): Edges {
  const [src, dst, ids] = ["src", "dst", "ids"].map((key) => {
    const given = isRecord(edges) ? edges[key] : undefined;
    const list = given instanceof Int32Array ? given : checkIdsInPlace(given, `${name}.${key}`);
    if (list.length < last) throw invalid(`${name}.${key}`, "has fewer edges than sample.edgesPerHop counts");
    return list.slice(first, last);
  });
  return { src, dst, ids };
}

/** A block for each hop, the input layer's first. */
export function toBlocks(sample: NeighborSample<Homogeneous>): Block<Homogeneous>[];
export function toBlocks<NodeType extends string, Relation extends string>(
  sample: NeighborSample<Heterogeneous<NodeType, Relation>>,
): Block<Heterogeneous<NodeType, Relation>>[];
export function toBlocks<S extends Shape = Shape>(sample: NeighborSample<S>): Block<S>[];
export function toBlocks(sample: unknown): unknown[] {
  if (!isRecord(sample) || sample.edgesPerHop === undefined)
    throw badValue("sample", sample, "must be from sampleNeighbors, whose samples have edgesPerHop");
  const { edges, nodesPerHop, edgesPerHop, frontier } = sample;
  const isBare = Array.isArray(nodesPerHop);
  const each = (field: unknown, name: string, make: (value: unknown, name: string, key: string) => unknown): unknown =>
    isBare
      ? make(field, name, "")
      : Object.fromEntries(
          entriesOf(required(field), name).map(([key, value]) => [key, make(value, `${name}.${key}`, key)]),
        );
  const nodesAfter = (numHops: number): unknown =>
    each(nodesPerHop, "sample.nodesPerHop", (counts, name) => total(counts, name, numHops + 1));

  const anyCounts = isBare ? nodesPerHop : (entriesOf(required(nodesPerHop), "sample.nodesPerHop")[0]?.[1] ?? []);
  const numHops = checkList(anyCounts, "sample.nodesPerHop", (count) => count).length - 1;
  return Array.from({ length: numHops }, (_, layer) => {
    const hop = numHops - 1 - layer;
    return {
      edges: each(edgesPerHop, "sample.edgesPerHop", (counts, name, key) =>
        sliceEdges(
          isBare || !isRecord(edges) ? edges : edges[key],
          name.replace("PerHop", ""),
          frontier === "all" ? total(counts, name, hop) : 0,
          total(counts, name, hop + 1),
        ),
      ),
      numSrc: nodesAfter(hop + 1),
      numDst: nodesAfter(hop),
    };
  });
}
