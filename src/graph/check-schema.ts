// Checks a schema that came from a file.
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkList,
  checkOptions,
  checkString,
  INT32_MAX,
} from "../check/values.js";
import { badValue, invalid, refusal, required, show } from "../errors.js";
import {
  type DateMark,
  type FloatKind,
  MOST_RELATIONS,
  type NodeTypeSchema,
  type RelationSchema,
  type Schema,
} from "./layout.js";

const checkCount = (value: unknown, name: string): number => checkInteger(value, name, 0, INT32_MAX);

function checkKind(value: unknown, name: string): FloatKind {
  if (value === "float32" || value === "float64") return value;
  throw badValue(name, value, 'must be "float32" or "float64"');
}

function checkDistinct(names: string[], what: string): void {
  if (new Set(names).size < names.length) throw refusal(`two ${what} have the same name`);
}

function checkNodeType(value: unknown, where: string): NodeTypeSchema {
  const type = checkOptions(value, where, ["name", "count", "labelBytes", "attributes"]);
  const name = checkString(type.name, `${where}.name`);
  if (!/^[^:]+$/.test(name)) throw refusal(`${show(name)} cannot name a node type`);
  const attributes = checkList(type.attributes, `${where}.attributes`, (item, itemName) => {
    const attribute = checkOptions(item, itemName, ["name", "kind", "date"]);
    return {
      name: checkString(attribute.name, `${itemName}.name`),
      kind: checkKind(attribute.kind, `${itemName}.kind`),
      ...(attribute.date !== undefined && {
        date: checkChoice<DateMark>(attribute.date, `${itemName}.date`, ["own", "inherited"]),
      }),
    };
  });
  checkDistinct(
    attributes.map((attribute) => attribute.name),
    "node attributes",
  );
  const labelBytes = type.labelBytes === null ? null : checkCount(type.labelBytes, `${where}.labelBytes`);
  return { name, count: checkCount(type.count, `${where}.count`), labelBytes, attributes };
}

function checkRelation(value: unknown, where: string, numTypes: number): RelationSchema {
  const relation = checkOptions(value, where, ["name", "source", "target", "count", "idLimit", "mirror"]);
  if (relation.name === "") throw invalid(where, "has no name");
  return {
    name: checkString(relation.name, `${where}.name`),
    source: checkInteger(relation.source, `${where}.source`, 0, numTypes - 1),
    target: checkInteger(relation.target, `${where}.target`, 0, numTypes - 1),
    // Only a paged graph can hold more than half of these.
    count: checkInteger(relation.count, `${where}.count`, 0, 2 * INT32_MAX),
    idLimit: checkCount(relation.idLimit, `${where}.idLimit`),
    mirror: relation.mirror === null ? null : checkCount(relation.mirror, `${where}.mirror`),
  };
}

function checkEdgeAttribute(value: unknown, where: string, numRelations: number): Schema["edgeAttributes"][number] {
  const given = checkOptions(value, where, ["name", "kind", "relations", "dates"]);
  const checkIndexes = (field: "relations" | "dates"): number[] =>
    checkList(given[field], `${where}.${field}`, (index, name) => checkInteger(index, name, 0, numRelations - 1));
  const attribute = {
    name: checkString(given.name, `${where}.name`),
    kind: checkKind(given.kind, `${where}.kind`),
    relations: checkIndexes("relations"),
  };
  if (given.dates === undefined) return attribute;
  const [dates, having] = [checkIndexes("dates"), new Set(attribute.relations)];
  if (dates.length === 0 || !dates.every((index) => having.has(index)))
    throw invalid(`${where}.dates`, "must list some of its relations");
  return { ...attribute, dates };
}

export function checkSchema(value: unknown): Schema {
  const schema = checkOptions(value, "the schema", [
    "heterogeneous",
    "nodeTypes",
    "relations",
    "edgeAttributes",
    "hasRemoved",
  ]);
  const heterogeneous = checkFlag(required(schema.heterogeneous), "heterogeneous");
  const nodeTypes = checkList(schema.nodeTypes, "nodeTypes", checkNodeType);
  const relations = checkList(schema.relations, "relations", (item, where) =>
    checkRelation(item, where, nodeTypes.length),
  );
  const edgeAttributes = checkList(schema.edgeAttributes, "edgeAttributes", (item, where) =>
    checkEdgeAttribute(item, where, relations.length),
  );

  checkInteger(relations.length, "the number of relations", 0, MOST_RELATIONS);
  if (!heterogeneous && (nodeTypes.length !== 1 || relations.length !== 1)) {
    throw refusal("a homogeneous graph must have one node type and one relation");
  }
  checkDistinct(
    nodeTypes.map(({ name }) => name),
    "node types",
  );
  checkDistinct(
    relations.map(({ name, source, target }) => `${source}:${name}:${target}`),
    "relations",
  );
  checkDistinct(
    edgeAttributes.map(({ name }) => name),
    "edge attributes",
  );
  for (const [index, { mirror, source, target, count, idLimit }] of relations.entries()) {
    if (mirror === null) continue;
    const other: RelationSchema | undefined = relations[mirror];
    const isTurnedRound = other?.mirror === index && other.source === target && other.target === source;
    if (!isTurnedRound || other.count !== count || other.idLimit !== idLimit)
      throw invalid(`relations[${index}]`, "does not match its mirror");
  }
  return {
    heterogeneous,
    nodeTypes,
    relations,
    edgeAttributes,
    ...(checkFlag(schema.hasRemoved, "hasRemoved") && { hasRemoved: true }),
  };
}
