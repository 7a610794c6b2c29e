// Graphs as a list of nodes and a list of links, in the layouts of d3, networkx and graphology.
import { checkFlag, checkOptions, isRecord } from "../../check/values.js";
import { badValue, invalid, refusal, show } from "../../errors.js";
import { Graph, type Homogeneous, HopkitError } from "../../index.js";

type Fields = Record<string, unknown>;
type Attributes = Map<string, Float64Array>;

/** d3's or networkx's `{ nodes, links }` or `{ nodes, edges }`, or a graphology graph or its export. */
export type NodeLinkInput =
  | { nodes: readonly unknown[]; links?: readonly unknown[] | undefined; edges?: readonly unknown[] | undefined }
  | { export(): unknown };

export interface FromNodeLinkOptions {
  /** In place of what the object says. */
  undirected?: boolean | undefined;
}

export interface NodeLinkParts {
  numNodes: number;
  labels: string[] | undefined;
  src: number[];
  dst: number[];
  undirected: boolean;
  attributes: Attributes;
  nodeAttributes: Attributes;
  /** Fields with numbers in some places and other values elsewhere, which are left out. */
  mixedFields: string[];
}

const KEY_FIELDS = ["id", "key", "name"];
const ENDS = ["source", "target"] as const;
const MOST_TUPLE_DEPTH = 8;

/** networkx's nodes may be tuples, which it writes as arrays. */
function labelOf(key: unknown, where: () => string, depth = 0): string {
  if (typeof key === "string") return depth > 0 ? JSON.stringify(key) : key;
  if (Array.isArray(key) && depth < MOST_TUPLE_DEPTH)
    return `[${Array.from(key, (item) => labelOf(item, where, depth + 1))}]`;
  if (typeof key === "number" && Math.abs(key) > Number.MAX_SAFE_INTEGER)
    throw badValue(where(), key, "a number beyond 2^53 may have lost digits; give such ids as strings");
  if (typeof key === "bigint" || typeof key === "boolean" || Number.isFinite(key)) return String(key);
  throw badValue(where(), key, "must be a string or a number");
}

function recordsOf(list: unknown, name: string, wrap?: (item: unknown) => Fields): Fields[] {
  if (!Array.isArray(list)) throw badValue(name, list, "must be an array");
  return Array.from(list, (item, i) => {
    if (isRecord(item)) return item;
    if (wrap) return wrap(item);
    throw badValue(`${name}[${i}]`, item, "must be an object with a source and a target");
  });
}

/** The field that names the nodes, and each name's node. Only a `name` may repeat, and then it names nothing. */
function findKeys(nodes: Fields[]): { field?: string; byLabel?: Map<string, number> } {
  const field = KEY_FIELDS.find((field) => nodes.some((node) => node[field] !== undefined));
  if (!field) return {};
  const byLabel = new Map<string, number>();
  for (const [i, node] of nodes.entries()) {
    if (field === "name" && (node.name ?? undefined) === undefined) return {};
    const label = labelOf(node[field], () => `nodes[${i}].${field}`);
    if (byLabel.has(label)) {
      if (field === "name") return {};
      throw invalid(`nodes[${byLabel.get(label)}]`, `and nodes[${i}] have the same ${field}, ${show(label)}`);
    }
    byLabel.set(label, i);
  }
  return { field, byLabel };
}

/** An end of a link is a node's key, its position, or, once d3 has run a simulation, the node itself. */
function findEnds(nodes: Fields[], links: Fields[], listName: string, { field, byLabel }: ReturnType<typeof findKeys>) {
  const everyEnd = (test: (end: unknown) => boolean): boolean =>
    links.every((link) => ENDS.every((end) => isRecord(link[end]) || test(link[end])));
  const isKey = (end: unknown): boolean => byLabel?.has(String(end)) === true;
  const hasNumberKeys = field !== undefined && nodes.some((node) => typeof node[field] === "number");
  // If only some numbers are ids, the others are more likely missing nodes than all of them positions.
  const isByPosition =
    everyEnd(Number.isInteger) &&
    (hasNumberKeys ? everyEnd((end) => !isKey(end)) : field === "name" || !everyEnd(isKey));
  let byIdentity: Map<unknown, number> | undefined;

  function nodeOf(end: unknown, where: () => string): number {
    let key = end;
    if (isRecord(end)) {
      byIdentity ??= new Map(nodes.map((node, i) => [node, i]));
      const same = byIdentity.get(end);
      if (same !== undefined) return same;
      key = end[field ?? "index"];
    }
    if (typeof key === "number" && (!byLabel || (isByPosition && key === end))) {
      if (nodes[key]) return key + 0;
      throw badValue(where(), key, `that is neither the id of a node nor a position among ${nodes.length}`);
    }
    const found = byLabel?.get(labelOf(key, where));
    if (found === undefined) throw badValue(where(), key, `no node has that ${field ?? "id"}`);
    return found;
  }
  return ENDS.map((end) => links.map((link, i) => nodeOf(link[end], () => `${listName}[${i}].${end}`)));
}

/** Every field that holds only numbers, with NaN where it is missing or null. Adds the others with a number to `mixed`. */
function numericFields(rows: unknown[], name: string, skipped: (string | undefined)[], mixed: string[]): Attributes {
  const numeric = new Set<string>();
  const other = new Set<string>();
  let cells = 0;
  for (const row of rows.filter(isRecord)) {
    for (const field of Object.keys(row)) {
      const value = row[field];
      if (value === null || value === undefined || skipped.includes(field)) continue;
      (typeof value === "number" || typeof value === "bigint" ? numeric : other).add(field);
      cells++;
    }
  }
  if (numeric.size * rows.length > 2 ** 24 + 64 * cells) {
    const held = `${numeric.size} numeric fields, which would each take room for all ${rows.length}`;
    throw new HopkitError("TOO_LARGE", `${name} have between them ${held}`);
  }
  const attributes: Attributes = new Map();
  for (const field of numeric) {
    if (other.has(field)) {
      mixed.push(field);
      continue;
    }
    const values = Float64Array.from(rows, (row, i) => {
      const value = isRecord(row) && Object.hasOwn(row, field) ? row[field] : undefined;
      if (typeof value === "bigint" && (value > 2 ** 53 || value < -(2 ** 53)))
        throw badValue(`${name}[${i}].${field}`, value, "an integer beyond 2^53 cannot be stored exactly");
      return Number(value ?? Number.NaN);
    });
    // d3 numbers what it simulates.
    if (field !== "index" || values.some((value, i) => value !== i)) attributes.set(field, values);
  }
  return attributes;
}

export function nodeLinkParts(data: Fields, undirected: boolean | undefined): NodeLinkParts {
  const listName = data.links === undefined && data.edges !== undefined ? "edges" : "links";
  if (data.links !== undefined && data.edges !== undefined && data.links !== data.edges)
    throw refusal("there are both links and edges, but a graph has one list of them");
  const nodes = recordsOf(data.nodes, "nodes", (id) => ({ id }));
  const links = recordsOf(data[listName], listName);
  const keys = findKeys(nodes);
  const [src, dst] = findEnds(nodes, links, listName, keys);

  const isGraphology =
    keys.field === "key" &&
    listName === "edges" &&
    (isRecord(data.options) || nodes.every((node) => Object.keys(node).every((key) => /^(key|attributes)$/.test(key))));
  const isSaidUndirected = data.directed === false || (isRecord(data.options) && data.options.type === "undirected");
  const twoWay = [...links.keys()].filter((i) => links[i].undirected === true);
  const isUndirected = undirected ?? (isSaidUndirected || (twoWay.length > 0 && twoWay.length === links.length));
  // Among directed edges, an undirected one gains a second edge that runs back.
  for (const i of undirected === undefined && !isUndirected ? twoWay : []) {
    if (src[i] === dst[i]) continue;
    src.push(dst[i]);
    dst.push(src[i]);
    links.push(links[i]);
  }

  const mixedFields: string[] = [];
  const attributesOf = (rows: Fields[], name: string, structural: (string | undefined)[]): Attributes =>
    isGraphology
      ? numericFields(
          rows.map(({ attributes }) => attributes),
          name,
          [],
          mixedFields,
        )
      : numericFields(rows, name, structural, mixedFields);
  return {
    numNodes: nodes.length,
    labels: keys.byLabel && [...keys.byLabel.keys()],
    src,
    dst,
    undirected: isUndirected,
    attributes: attributesOf(links, listName, [...ENDS, data.multigraph === true ? "key" : undefined]),
    nodeAttributes: attributesOf(nodes, "nodes", [keys.field]),
    mixedFields,
  };
}

export function buildNodeLink(parts: NodeLinkParts): Graph<Homogeneous> {
  const { src, dst, numNodes, labels, undirected } = parts;
  return Graph.fromEdges(
    { src, dst, attributes: Object.fromEntries(parts.attributes) },
    { numNodes, labels, undirected, nodeAttributes: Object.fromEntries(parts.nodeAttributes) },
  );
}

/** Keeps the nodes' order, and makes their keys the labels and numeric fields the attributes. */
export function fromNodeLink(object: NodeLinkInput, options?: FromNodeLinkOptions): Graph<Homogeneous> {
  const { undirected } = checkOptions(options, "options", ["undirected"]);
  const given: unknown = object;
  const data: unknown = isRecord(given) && typeof given.export === "function" ? given.export() : given;
  if (!isRecord(data)) throw badValue("object", data, "must have nodes, and links or edges");
  return buildNodeLink(nodeLinkParts(data, undirected === undefined ? undefined : checkFlag(undirected, "undirected")));
}
