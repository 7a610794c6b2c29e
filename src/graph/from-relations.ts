// Builds a graph from edge lists.
import { checkLength, checkOffsets, checkUnchanged, type IdRange, newArray } from "../check/arrays.js";
import { nearest } from "../check/suggest.js";
import { checkFlag, checkOptions, entriesOf } from "../check/values.js";
import type { Call } from "../engine/call.js";
import { withScratch } from "../engine/common.js";
import type { Address } from "../engine/records.js";
import { badValue, give, invalid, plural, refusal, required, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { type Attributes, type Blueprint, checkAttributes, createBlock } from "./block.js";
import { type DateMarks, marksIn } from "./dates.js";
import { declareEdgeAttributes, writeEdgeAttributes } from "./edge-attributes.js";
import type { GraphCall } from "./graph-call.js";
import { CHUNK, copyIdChunk, IdStream } from "./id-chunks.js";
import type { RelationSchema } from "./layout.js";
import { HOMOGENEOUS_RELATION, HOMOGENEOUS_TYPE, splitRelation } from "./names.js";
import { holdsLabels, NodeNumbering } from "./node-numbering.js";
import type { Store } from "./store.js";

const NODE_OPTIONS = ["numNodes", "labels", "nodeAttributes"] as const;

interface End {
  type: NodeNumbering;
  ids: Int32Array | IdStream;
  /** The argument's name. */
  name: string;
}

interface EdgeList {
  bareName: string;
  src: End;
  dst: End;
  attributes: Attributes;
  dates: DateMarks;
  mirror: number | null;
}

interface Input {
  types: NodeNumbering[];
  lists: EdgeList[];
}

/** All that is known of a graph before its edges are sorted. */
interface Plan {
  blueprint: Blueprint;
  lists: EdgeList[];
  ranges: IdRange[];
}

type GivenEdges = Partial<Record<"src" | "dst" | "indptr" | "indices" | "attributes", unknown>>;

export const buildFromEdges = (edges: unknown, options: unknown): Store => build(planFromEdges(edges, options));

/** The node types `firstTypes` come first, whether or not a relation joins them. */
export const buildFromRelations = (relations: unknown, options: unknown, firstTypes?: string[]): Store =>
  build(planFromRelations(relations, options, firstTypes));

export function planFromEdges(edges: unknown, options: unknown): Plan {
  const given = checkOptions(required(edges), "edges", ["src", "dst", "attributes"]);
  const { numNodes, labels, nodeAttributes, undirected } = checkOptions(options, "options", [
    ...NODE_OPTIONS,
    "undirected",
  ]);
  const mirror = checkFlag(undirected, "undirected") ? 0 : null;
  return plan(false, (call) => {
    const type = new NodeNumbering(call, HOMOGENEOUS_TYPE, 0, { numNodes, labels, nodeAttributes, suffix: "" });
    return { types: [type], lists: [{ bareName: HOMOGENEOUS_RELATION, ...readEdges(given, "", type, type), mirror }] };
  });
}

export function planFromRelations(relations: unknown, options: unknown, firstTypes: string[] = []): Plan {
  return plan(true, (call) => readRelations(call, relations, options, firstTypes));
}

function readRelations(call: Call, relations: unknown, options: unknown, firstTypes: string[]): Input {
  const checked = checkOptions(options, "options", [...NODE_OPTIONS, "addReverse"]);
  const given = entriesOf(required(relations), "relations", "an object keyed by relation");
  const triples = given.map(([relation]) => splitRelation(relation, "relations"));
  const types = numberTypes(
    call,
    [...firstTypes, ...triples.flatMap(([source, , target]) => [source, target])],
    checked,
  );

  const lists = given.map(([relation, value], index): EdgeList => {
    const edges = checkOptions(value, relation, ["src", "dst", "indptr", "indices", "attributes", "undirected"]);
    const [source, target] = [triples[index][0], triples[index][2]].map((name) => types.get(name) as NodeNumbering);
    const undirected = checkFlag(edges.undirected, `${relation}.undirected`);
    if (undirected && source !== target) {
      throw refusal(
        `${relation} is undirected, but joins two node types; use addReverse instead`,
        "undirected",
        give("addReverse", true),
      );
    }
    return {
      bareName: triples[index][1],
      ...readEdges(edges, `${relation}.`, source, target),
      mirror: undirected ? index : null,
    };
  });
  if (checkFlag(checked.addReverse, "addReverse")) addReverses(lists, new Set(given.map(([relation]) => relation)));
  return { types: [...types.values()], lists };
}

/** The types that relations join, in order, and then any that only `numNodes` or `labels` names. */
function numberTypes(
  call: Call,
  joined: string[],
  options: Partial<Record<(typeof NODE_OPTIONS)[number], unknown>>,
): Map<string, NodeNumbering> {
  const names = new Set(joined);
  const [numNodes, labels, nodeAttributes] = NODE_OPTIONS.map((option) => {
    const values = new Map(entriesOf(options[option], option, "an object keyed by node type"));
    for (const name of values.keys()) {
      if (names.has(name)) continue;
      const meant = nearest(
        name,
        [...new Set(joined)].filter((type) => !values.has(type)),
        0.3,
      );
      if (meant !== undefined || option === "nodeAttributes" || !/^[^:]+$/.test(name)) {
        throw invalid(
          option,
          `names the unknown node type ${show(name)}${meant ? `; did you mean ${show(meant)}?` : ""}`,
        );
      }
      names.add(name);
    }
    return values;
  });
  return new Map(
    [...names].map((name, index) => {
      const given = {
        numNodes: numNodes.get(name),
        labels: labels.get(name),
        nodeAttributes: nodeAttributes.get(name),
      };
      return [name, new NodeNumbering(call, name, index, { ...given, suffix: `.${name}` })];
    }),
  );
}

function readEdges(
  edges: GivenEdges,
  prefix: string,
  source: NodeNumbering,
  target: NodeNumbering,
): Pick<EdgeList, "src" | "dst" | "attributes" | "dates"> {
  const isCompressed = edges.indptr !== undefined || edges.indices !== undefined;
  const [srcName, dstName] = (isCompressed ? ["indices", "indptr"] : ["src", "dst"]).map((name) => prefix + name);
  let src: End["ids"];
  let dst: End["ids"];
  if (isCompressed) {
    if (edges.src !== undefined || edges.dst !== undefined) {
      throw invalid(prefix.slice(0, -1), `must have either src and dst or indptr and indices, but has some of each`);
    }
    src = source.read(edges.indices, srcName);
    const offsets = checkOffsets(edges.indptr, dstName, { count: src.length, of: srcName });
    target.expectColumns(offsets.length - 1, dstName);
    dst = newArray(Int32Array, src.length, dstName);
    for (let node = 0; node < offsets.length - 1; node++) dst.fill(node, offsets[node], offsets[node + 1]);
    target.read(dst, dstName);
  } else if (
    source === target &&
    holdsLabels(edges.src) &&
    holdsLabels(edges.dst) &&
    edges.src.length === edges.dst.length
  ) {
    [src, dst] = source.readPairs(edges.src, edges.dst, [srcName, dstName]);
  } else {
    src = source.read(edges.src, srcName);
    dst = target.read(edges.dst, dstName);
    checkLength(dst, dstName, src.length, `${srcName} has length ${src.length}`);
  }
  return {
    src: { type: source, ids: src, name: srcName },
    dst: { type: target, ids: dst, name: dstName },
    attributes: checkAttributes(
      edges.attributes,
      `${prefix}attributes`,
      src.length,
      `${srcName} has ${plural(src.length, "edge")}`,
    ),
    dates: marksIn(edges.attributes),
  };
}

function addReverses(lists: EdgeList[], givenNames: ReadonlySet<string>): void {
  for (const [index, list] of [...lists.entries()]) {
    if (list.mirror !== null) continue;
    const reverse = { ...list, bareName: `rev_${list.bareName}`, src: list.dst, dst: list.src, mirror: index };
    const name = `${reverse.src.type.name}:${reverse.bareName}:${reverse.dst.type.name}`;
    if (givenNames.has(name)) throw badValue("addReverse", true, `the relation ${show(name)} is already given`);
    list.mirror = lists.push(reverse) - 1;
  }
}

function countSelfLoops({ src: { ids: src }, dst: { ids: dst } }: EdgeList): number {
  let count = 0;
  for (let first = 0; first < src.length; first += CHUNK) {
    const [sources, targets] = [src, dst].map((ids) => ids.subarray(first, first + CHUNK));
    for (let i = 0; i < sources.length; i++) if (sources[i] === targets[i]) count++;
  }
  return count;
}

function plan(heterogeneous: boolean, read: (call: Call) => Input): Plan {
  // Labels are numbered in scratch, since the size of the graph's block depends on them.
  const { nodeTypes, lists } = withScratch((call) => {
    const { types, lists } = read(call);
    return { nodeTypes: types.map((type) => type.finish()), lists };
  });
  for (const { src, dst, attributes } of lists)
    if (!(dst.ids instanceof IdStream)) checkUnchanged([dst.ids, ...attributes.values()], src.ids.length);
  const relations = lists.map((list, index): RelationSchema => {
    const { bareName, src, dst, mirror } = list;
    const count = mirror === index ? 2 * src.ids.length - countSelfLoops(list) : src.ids.length;
    return { name: bareName, source: src.type.index, target: dst.type.index, count, idLimit: src.ids.length, mirror };
  });
  const blueprint = { heterogeneous, nodeTypes, relations, edgeAttributes: declareEdgeAttributes(lists) };
  return { blueprint, lists, ranges: nodeTypes.map(({ range }) => range) };
}

function build({ blueprint, lists, ranges }: Plan): Store {
  const attributes = lists.map((list) => list.attributes);
  return createBlock(blueprint, (call) => {
    sortIntoColumns(call, lists, ranges);
    writeEdgeAttributes(call, attributes);
  });
}

function sortIntoColumns(call: GraphCall, lists: EdgeList[], ranges: IdRange[]): void {
  const { graph } = call;
  const kernels = call.kernels(graphKernels);
  const longest = lists.reduce((most, list) => Math.max(most, list.src.ids.length), 0);
  const [srcChunk, dstChunk] = [0, 1].map(() => call.allocate(Int32Array, Math.min(CHUNK, longest)));
  const copyChunk = ({ ids, type, name }: End, first: number, chunk: Address<Int32Array>): number =>
    copyIdChunk(call, { ids, name, range: ranges[type.index] }, first, chunk);

  const sort = kernels.startBuild(graph);
  for (const [relation, { src, dst, mirror }] of lists.entries()) {
    for (let first = 0; first < dst.ids.length; first += CHUNK) {
      if (mirror === relation) copyChunk(src, first, srcChunk);
      kernels.countEdges(graph, sort, relation, srcChunk, dstChunk, copyChunk(dst, first, dstChunk));
    }
  }
  kernels.startPlacing(graph, sort);
  for (const [relation, { src, dst, mirror }] of lists.entries()) {
    for (let first = 0; first < dst.ids.length; first += CHUNK) {
      copyChunk(src, first, srcChunk);
      kernels.placeEdges(graph, sort, relation, srcChunk, dstChunk, copyChunk(dst, first, dstChunk), first);
      // A generated reverse, which comes later, reads the same ids.
      if (mirror !== null && mirror > relation) continue;
      for (const { ids } of [src, dst]) if (ids instanceof IdStream) ids.releaseBefore(first + CHUNK);
    }
  }
  kernels.finishBuild(sort);
}
