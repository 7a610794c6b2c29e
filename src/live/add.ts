// Adding nodes and edges. Each checks its arguments, does all that can fail, and only then changes the graph.
import { checkIds, checkLength, checkUnchanged, type FloatArray, newArray } from "../check/arrays.js";
import { checkInteger, checkList, checkOptions, checkString, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { badValue, HopkitError, invalid, plural, show } from "../errors.js";
import { type Attributes, checkAttributes } from "../graph/block.js";
import { type GraphCall, isFloat64 } from "../graph/graph-call.js";
import { labelList } from "../graph/labels.js";
import type { Layout, Relation, Section } from "../graph/layout.js";
import { edgeIdRange, findRelation, findType, idRange } from "../graph/names.js";
import { holdsLabels, interleave } from "../graph/node-numbering.js";
import { liveKernels } from "../kernels.js";
import type { LiveStore } from "./live-store.js";
import { checkUnambiguous } from "./named-nodes.js";
import { findTooNarrow, NewNodes } from "./new-nodes.js";

function idsFrom(first: number, count: number): Int32Array {
  const ids = newArray(Int32Array, count, "the ids");
  for (let i = 0; i < count; i++) ids[i] = first + i;
  return ids;
}

/** Copies, which nothing that the caller does later can change. */
function copyAttributes(attributes: unknown, count: number, noun: string): Attributes {
  const checked = checkAttributes(
    attributes,
    "attributes",
    count,
    `must have a value for each of ${plural(count, noun)}`,
  );
  checkUnchanged(checked.values(), count);
  return new Map([...checked].map(([name, values]) => [name, values.slice()]));
}

export function addNodes(store: LiveStore, nodes: unknown, options: unknown): Int32Array {
  const { layout, room } = store;
  const given = checkOptions(options, "options", ["type", "attributes"]);
  const type = findType(layout, given.type);
  if (typeof nodes !== "number" && !Array.isArray(nodes))
    throw badValue("nodes", nodes, "must be a count or an array of labels");
  const labels = typeof nodes === "number" ? undefined : checkList(nodes, "labels", checkString);
  const count = labels?.length ?? checkInteger(nodes, "count", 0, INT32_MAX);
  const attributes = copyAttributes(given.attributes, count, "new node");
  const tooNarrow = findTooNarrow(attributes, type.attributes, idRange(layout, type).name);

  return store.use((call) => {
    const added = new NewNodes(store, call, type);
    if (!labels) added.addUnlabelled(count);
    const found = labels && added.number(labelList(labels, "labels"));
    const repeat = found?.findIndex((id, i) => id !== type.count + i) ?? -1;
    if (found && repeat >= 0) {
      const other =
        found[repeat] < type.count ? `node ${found[repeat]} has it` : `so is labels[${found[repeat] - type.count}]`;
      throw badValue(`labels[${repeat}]`, labels[repeat], `${other}, and labels must differ`);
    }
    room.reserveNodes(call, Object.assign([], { [type.index]: count }));
    const ids = idsFrom(type.count, count);
    const globalIds = { address: call.copyIn(ids.map((id) => type.start + id)), count };
    const [commit, change] = [added.prepare(attributes), call.kernels(liveKernels).createChange()];
    room.widen(call, tooNarrow);
    commit();
    store.finish(call, change, [], globalIds);
    return ids;
  });
}

function checkEdgeAttributes(layout: Layout, relation: Relation, given: Attributes): Section<FloatArray>[] {
  const { name: owner } = edgeIdRange(layout, relation);
  const sections = new Map<string, Section<FloatArray>>();
  for (const { name, values, relations } of layout.edgeAttributes.values()) {
    if (relations.has(relation.index) || relations.has(relation.mirror ?? -1)) sections.set(name, values);
  }
  const tooNarrow = findTooNarrow(given, sections, owner);
  for (const { name, relations } of layout.edgeAttributes.values()) {
    if (relations.has(relation.index) && !given.has(name))
      throw invalid("attributes", `lacks ${show(name)}, which every edge of ${owner} has`);
  }
  return tooNarrow;
}

/** The relations that store an edge, each with the one that users see it as, and whether it is turned round there. */
function copiesOf(call: GraphCall, store: LiveStore, { index, mirror }: Relation): Map<number, [number, boolean]> {
  const copies = new Map<number, [seenAs: number, isTurned: boolean]>([[index, [index, false]]]);
  if (mirror !== null && mirror !== index) copies.set(mirror, [mirror, true]);
  for (const [seenAs, [, isTurned]] of [...copies]) {
    const { transposed } = call.read(records.Relation, store.room.relations, seenAs);
    if (!copies.has(transposed)) copies.set(transposed, [seenAs, !isTurned]);
  }
  return copies;
}

export function addEdges(store: LiveStore, edges: unknown, relationName: unknown): Int32Array {
  const { layout, room } = store;
  const relation = findRelation(layout, relationName);
  if (relation.mirror !== null && relation.mirror < relation.index)
    throw invalid(
      "relation",
      `names ${relation.name}, which is generated; add the edges to ${layout.relations[relation.mirror].name}`,
    );
  const given = checkOptions(edges ?? null, "edges", ["src", "dst", "attributes"]);
  const [src, dst] = (["src", "dst"] as const).map((name) => {
    const ends = given[name];
    checkUnambiguous(store, name === "src" ? relation.source : relation.target, ends, name);
    return holdsLabels(ends) ? (ends as string[]).slice() : checkIds(ends, name);
  });
  const count = src.length;
  checkLength(dst, "dst", count, `src has length ${count}`);
  const attributes = copyAttributes(given.attributes, count, "new edge");
  const tooNarrow = count > 0 ? checkEdgeAttributes(layout, relation, attributes) : [];
  const firstId = relation.idLimit;
  if (firstId + count > INT32_MAX)
    throw new HopkitError(
      "TOO_LARGE",
      `${edgeIdRange(layout, relation).name} has used up its ${INT32_MAX} edge ids, which are never given twice`,
    );

  return store.use((call) => {
    const kernels = call.kernels(liveKernels);
    const sources = new NewNodes(store, call, relation.source);
    const targets = relation.source === relation.target ? sources : new NewNodes(store, call, relation.target);
    const number = (nodes: NewNodes, ends: string[] | Int32Array, name: string): Int32Array =>
      Array.isArray(ends) ? nodes.number(labelList(ends, name)) : nodes.checkPresent(ends, name);
    // New nodes are numbered as first seen, edge by edge.
    const both =
      sources === targets &&
      Array.isArray(src) &&
      Array.isArray(dst) &&
      sources.number(interleave(src, dst, ["src", "dst"]));
    const ends = both
      ? [0, 1].map((side) => idsFrom(0, count).map((edge) => both[2 * edge + side]))
      : [number(sources, src, "src"), number(targets, dst, "dst")];
    const added = [...new Set([sources, targets])];
    room.reserveNodes(call, Object.assign([], ...added.map(({ type, count }) => ({ [type.index]: count }))));
    const newIds = added.flatMap(({ type, count }) => Array.from(idsFrom(type.start + type.count, count)));
    const newNodes = { address: call.copyIn(Int32Array.from(newIds)), count: newIds.length };

    const change = kernels.createChange();
    const [from, to] = ends.map((ids) => call.copyIn(ids));
    const values = new Map(
      [...attributes].map(([name, list]) => [name, { address: call.copyIn(list), isFloat64: isFloat64(list) }]),
    );
    const copies = copiesOf(call, store, relation);
    const planned = [...copies].map(([index, [seenAs, isTurned]]) => ({
      arrivals: kernels.planArrivals(call.graph, change, index, isTurned ? to : from, isTurned ? from : to, count),
      values: call.writeTable(
        records.Values,
        [...layout.edgeAttributes.values()].map(
          ({ name, relations }) => (relations.has(seenAs) && values.get(name)) || call.valuesOf(undefined),
        ),
      ),
    }));
    const needs = call.read(records.Change, change);
    room.reservePositions(call, needs.positionsNeeded);
    room.reserveDirectories(call, needs.directoryWordsNeeded);
    const commits = added.map((nodes) => nodes.prepare());
    const ids = idsFrom(firstId, count);
    room.widen(call, tooNarrow);

    for (const commit of commits) commit();
    for (const { arrivals, values } of planned)
      kernels.writeArrivals(room.columns, change, arrivals, values, firstId + count);
    store.finish(call, change, copies.keys(), newNodes);
    return ids;
  });
}
