// Builds a graph from GraphBolt's fused CSC arrays.
import { borrowIds, checkLength, checkOffsets, checkUnchanged, type FloatArray } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import { checkInteger, checkList, checkOptions, checkString } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { withScratch } from "../engine/common.js";
import type { Address } from "../engine/records.js";
import { badValue, invalid, plural, required, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { checkAttributes, createBlock } from "./block.js";
import { Classifier, type CscParts, type EdgeType, newRelation } from "./csc-relations.js";
import type { GraphCall } from "./graph-call.js";
import { type BorrowedIds, CHUNK, copyIdChunk } from "./id-chunks.js";
import { kindOf, type RelationSchema, type Section } from "./layout.js";
import { HOMOGENEOUS_RELATION, HOMOGENEOUS_TYPE, splitRelation } from "./names.js";
import type { Store } from "./store.js";

const KEYS = [
  "indptr",
  "indices",
  "numNodes",
  "edgeIds",
  "attributes",
  "nodeTypes",
  "nodeTypeOffset",
  "edgeTypes",
  "typePerEdge",
] as const;

interface Types {
  names: string[];
  /** Where each type's ids begin, and then the number of nodes. */
  starts: number[];
}

export function buildFromCsc(input: unknown): Store {
  const given = checkOptions(required(input), "csc", KEYS);
  const heterogeneous = [given.nodeTypes, given.nodeTypeOffset, given.edgeTypes, given.typePerEdge].some(
    (part) => part !== undefined,
  );
  const csc = readParts(given, heterogeneous);
  const valued = surveyRelations(csc);
  const relations = csc.edgeTypes.flatMap((edgeType) => edgeType.relations);
  const seen = new Set<string>();
  for (const { name, source, target } of relations) {
    const fullName = `${csc.typeNames[source]}:${name}:${csc.typeNames[target]}`;
    if (seen.has(fullName)) throw invalid("edgeTypes", `names the relation ${show(fullName)} twice`);
    seen.add(fullName);
  }

  const nodeTypes = csc.typeNames.map((name, type) => ({
    name,
    count: csc.typeStarts[type + 1] - csc.typeStarts[type],
    attributes: new Map(),
  }));
  const edgeAttributes = [...csc.attributes].map(([name, values]) => ({
    name,
    kind: kindOf(values),
    relations: relationsWithValues(relations, valued.get(name)),
  }));
  return createBlock({ heterogeneous, nodeTypes, relations, edgeAttributes }, (call) => fillColumns(call, csc));
}

function readParts(given: Partial<Record<(typeof KEYS)[number], unknown>>, heterogeneous: boolean): CscParts {
  const numNodes = checkOffsets(given.indptr, "indptr").length - 1;
  if (given.numNodes !== undefined && checkInteger(given.numNodes, "numNodes") !== numNodes) {
    throw badValue("numNodes", given.numNodes, `indptr has ${plural(numNodes, "column")}`);
  }
  const range = { name: "the graph", count: numNodes };
  const sources = { ids: borrowIds(given.indices, "indices", range), name: "indices", range };
  const numEdges = sources.ids.length;
  const reason = `indices has ${plural(numEdges, "edge")}`;
  const offsets = checkOffsets(given.indptr, "indptr", { count: numEdges, of: "indices" });
  checkUnchanged([offsets], numNodes + 1);
  const byPosition = (value: unknown, name: string): BorrowedIds => {
    const ids = borrowIds(value, name);
    checkLength(ids, name, numEdges, reason);
    return { ids, name };
  };
  const edgeIds = given.edgeIds === undefined ? undefined : byPosition(given.edgeIds, "edgeIds");
  const attributes = checkAttributes(given.attributes, "attributes", numEdges, reason);

  const edgeTypeNames = heterogeneous
    ? checkNames(given.edgeTypes, "edgeTypes")
    : [`${HOMOGENEOUS_TYPE}:${HOMOGENEOUS_RELATION}:${HOMOGENEOUS_TYPE}`];
  const types = readTypes(given.nodeTypes, given.nodeTypeOffset, edgeTypeNames, numNodes);
  const edgeTypes = edgeTypeNames.map((name, index) => readEdgeType(name, index, types));
  const isImplied = given.typePerEdge === undefined && (edgeTypes.length === 1 || numEdges === 0);
  const typePerEdge = isImplied ? undefined : byPosition(given.typePerEdge, "typePerEdge").ids;
  checkUnchanged(
    [sources.ids, edgeIds?.ids ?? sources.ids, typePerEdge ?? sources.ids, ...attributes.values()],
    numEdges,
  );
  return {
    offsets,
    sources,
    edgeIds,
    typePerEdge,
    attributes,
    typeNames: types.names,
    typeStarts: types.starts,
    edgeTypes,
  };
}

/** Finds and counts the relations. Returns those that have values, by attribute. */
function surveyRelations(csc: CscParts): Map<string, Set<RelationSchema>> {
  if (csc.typeNames.length !== 1 || csc.edgeTypes.length !== 1 || csc.typePerEdge || csc.edgeIds)
    return withScratch((call) => new Classifier(call, csc).survey());
  // No edge can be of a wrong type, so none need be looked at.
  const count = csc.sources.ids.length;
  Object.assign(csc.edgeTypes[0].relations[0], { count, idLimit: count });
  return new Map();
}

/** A relation whose values are all NaN lacks the attribute, unless that goes for every relation. */
function relationsWithValues(relations: RelationSchema[], valued: Set<RelationSchema> | undefined): number[] {
  return [...relations.keys()].filter(
    (index) => !valued?.size || valued.has(relations[index]) || relations[index].count === 0,
  );
}

function fillColumns(call: GraphCall, csc: CscParts): void {
  const { graph, layout } = call;
  const kernels = call.kernels(graphKernels);
  const copyIds = (ids: BorrowedIds, section: Section<Int32Array>): void => {
    for (let first = 0; first < section.length; first += CHUNK)
      copyIdChunk(call, ids, first, (call.addressOf(section) + 4 * first) as Address<Int32Array>);
  };
  call.viewOf(layout.offsets).set(csc.offsets);
  copyIds(csc.sources, layout.sources);
  if (csc.edgeIds) copyIds(csc.edgeIds, layout.edgeIds);
  else kernels.numberEdgesByPosition(graph);
  const attributes = [...layout.edgeAttributes.values()];
  for (const { name, values } of attributes) call.viewOf(values).set(csc.attributes.get(name) as FloatArray);

  const { relationOf } = layout;
  if (!relationOf) return;
  // Every relation is known by now, so this time they are numbered as in the schema.
  new Classifier(call, csc).classify((numbers, first) => call.viewOf(relationOf).set(numbers, first));
  const stored = call.writeTable(
    records.Values,
    attributes.map(({ values }) => call.valuesOf(values)),
  );
  kernels.groupColumns(graph, stored, attributes.length);
}

function checkNames(value: unknown, name: string): string[] {
  const seen = new Set<string>();
  return checkList(value, name, (item, where) => {
    const text = checkString(item, where);
    if (text === "" || seen.has(text)) throw badValue(where, text, "names must differ and not be empty");
    if (name === "nodeTypes" && text.includes(":")) throw badValue(where, text, "a node type must have no colon");
    seen.add(text);
    return text;
  });
}

function readTypes(nodeTypes: unknown, nodeTypeOffset: unknown, edgeTypes: string[], numNodes: number): Types {
  const firstFull = edgeTypes.find((name) => name.includes(":"));
  const impliedType = firstFull === undefined ? HOMOGENEOUS_TYPE : splitRelation(firstFull, "edgeTypes")[0];
  const names = nodeTypes === undefined ? [impliedType] : checkNames(nodeTypes, "nodeTypes");
  const starts =
    nodeTypeOffset === undefined && names.length <= 1 ? [0] : [...checkOffsets(nodeTypeOffset, "nodeTypeOffset")];
  const last = starts.length - 1;
  if (starts.length !== names.length && last !== names.length) {
    throw invalid("nodeTypeOffset", `has length ${starts.length}, but nodeTypes has ${plural(names.length, "type")}`);
  }
  if (starts[0] !== 0) throw badValue("nodeTypeOffset[0]", starts[0], "must be 0");
  if (last === names.length ? starts[last] !== numNodes : starts[last] > numNodes) {
    throw badValue(`nodeTypeOffset[${last}]`, starts[last], `the graph has ${plural(numNodes, "node")}`);
  }
  return { names, starts: [...starts.slice(0, names.length), numNodes] };
}

function readEdgeType(given: string, index: number, { names }: Types): EdgeType {
  if (!given.includes(":"))
    return { given, isBare: true, relations: names.length === 1 ? [newRelation(given, 0, 0)] : [] };
  const [sourceName, bareName, targetName] = splitRelation(given, `edgeTypes[${index}]`);
  const [source, target] = [sourceName, targetName].map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    throw invalid(
      `edgeTypes[${index}]`,
      `names the node type ${show(name)}, which nodeTypes lacks; ${suggest(name, names)}`,
    );
  });
  return { given, isBare: false, relations: [newRelation(bareName, source, target)] };
}
