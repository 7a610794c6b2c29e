// Graphs as a list of nodes and a list of links, in the layouts of d3, networkx and graphology.
import { suggest } from "../../check/suggest.js";
import { checkFlag, checkOptions, isRecord } from "../../check/values.js";
import { badValue, HopkitError, invalid, refusal, show } from "../../errors.js";
import { type EdgesInput, Graph, type Homogeneous } from "../../index.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { AttributeColumns } from "./attribute-columns.js";
import type { FileOptions } from "./edge-list.js";
import { FieldReader, type Fields } from "./fields.js";

/** d3's or networkx's `{ nodes, links }` or `{ nodes, edges }`, or a graphology graph or its export. */
export type NodeLinkInput =
  | { nodes: readonly unknown[]; links?: readonly unknown[] | undefined; edges?: readonly unknown[] | undefined }
  | { export(): unknown };

export interface FromNodeLinkOptions {
  /** In place of what the object says. */
  undirected?: boolean | undefined;
}

type Keys = { field?: string; byLabel?: Map<string, number>; isByPosition?: boolean };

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

/** A field that differs in every node and has every end, as when networkx is told to call its ids something else. */
function findOtherKey(nodes: Fields[], ends: unknown[], usual: string): string | undefined {
  const fields = Object.keys(nodes[0] ?? {}).filter((field) => field !== usual);
  return fields.find((field) => {
    if (nodes.every((node, i) => node[field] === i) || nodes.some((node) => isRecord(node[field] ?? {}))) return false;
    const values = new Set(nodes.map((node) => String(node[field])));
    return values.size === nodes.length && ends.length > 0 && ends.every((end) => values.has(String(end)));
  });
}

/** The field that names the nodes, and each name's node. Only a `name` may repeat, and then it names nothing. */
function keysBy(nodes: Fields[], field: string | undefined): Keys {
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

/** Decides whether the ends of links are positions or keys, and which field has the keys. */
function findKeys(nodes: Fields[], links: Fields[], isNetworkx: boolean, input?: Input): Keys {
  const ends = links.flatMap(({ source, target }) => [source, target]).filter((end) => !isRecord(end));
  const usual = KEY_FIELDS.find((field) => nodes.some((node) => node[field] !== undefined));
  const keys = keysBy(nodes, usual);
  const { field = "name", byLabel } = keys;
  const areIntegers = ends.every(Number.isInteger);
  const hasNumberKeys = nodes.some((node) => typeof node[field] === "number");
  const isKey = (end: unknown): boolean => byLabel?.has(String(end)) === true;
  if (ends.every(isKey) && (field !== "name" || hasNumberKeys || !areIntegers)) return keys;

  const arePositions = areIntegers && ends.every((end) => nodes[end as number]);
  const other = findOtherKey(nodes, ends, field);
  if (other && (!arePositions || isNetworkx || /(id|key|node|vertex)$/i.test(other))) return keysBy(nodes, other);
  const rival = other ?? ((hasNumberKeys || field !== "name") && ends.some(isKey) ? field : undefined);
  // If some numbers are ids, the others may be missing nodes. Only the reader of a file can warn of that.
  const isByPosition = areIntegers && (rival !== field || !hasNumberKeys || (arePositions && input !== undefined));
  if (isByPosition && rival)
    input?.warn(
      `links are taken to go by position among the nodes; if they go by ${show(rival)}, give every node that as its id`,
    );
  return { ...keys, isByPosition };
}

/** An end of a link is a node's key, its position, or, once d3 has run a simulation, the node itself. */
function findEnds(nodes: Fields[], links: Fields[], listName: string, keys: Keys): number[][] {
  const { field, byLabel, isByPosition } = keys;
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

function build(data: Fields, { undirected, attributes }: Partial<FileOptions>, input?: Input, format?: string) {
  const listName = data.links === undefined && data.edges !== undefined ? "edges" : "links";
  if (data.links !== undefined && data.edges !== undefined && data.links !== data.edges)
    throw refusal("there are both links and edges, but a graph has one list of them");
  const nodes = recordsOf(data.nodes, "nodes", (id) => ({ id }));
  const links = recordsOf(data[listName], listName);
  const keys = findKeys(nodes, links, "multigraph" in data, input);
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

  function attributesOf(rows: Fields[], name: string, structural: (string | undefined)[], asked?: Map<string, string>) {
    const columns = new AttributeColumns();
    const records = isGraphology ? rows.map(({ attributes }) => (isRecord(attributes) ? attributes : {})) : rows;
    const skipped = isGraphology ? [] : [...structural];
    // d3 numbers what it simulates.
    if (records.every(({ index }, i) => index === i)) skipped.push("index");
    new FieldReader(input, columns, skipped, asked).read(records, (row) => `${name}[${row}]`);
    return columns.toInput();
  }
  const asked = attributes && new Map(attributes.map((key) => [String(key), String(key)]));
  const structural = [...ENDS, "undirected", ...(data.multigraph === true ? ["key"] : [])];
  const ofLinks = attributesOf(links, listName, structural, asked);
  const ofNodes = attributesOf(nodes, "nodes", [keys.field]);
  const listed = (what: string, columns: object): string =>
    Object.keys(columns).length > 0 ? `; ${what} ${Object.keys(columns).map(show).join(", ")}` : "";
  input?.note(
    `${format}, ${isUndirected ? "undirected" : "directed"}${listed("attributes", ofLinks)}${listed("node attributes", ofNodes)}`,
  );
  const unknown = attributes?.find((key) => !Object.hasOwn(ofLinks, key));
  if (unknown !== undefined) {
    const known = suggest(String(unknown), [...new Set(links.flatMap((link) => Object.keys(link.attributes ?? link)))]);
    throw invalid("attributes", `names ${show(unknown)}, but the links of ${input?.name} have no such field; ${known}`);
  }
  const labels = keys.byLabel && [...keys.byLabel.keys()];
  const options = { numNodes: nodes.length, labels, undirected: isUndirected, nodeAttributes: ofNodes as never };
  return Graph.fromEdges({ src, dst, attributes: ofLinks } as EdgesInput, options);
}

/** For a file that has been parsed into the node-link layout. `format` is what a note calls it. */
export function readNodeLink(input: Input, [data, format]: [Fields, string], options: FileOptions): unknown {
  try {
    return build(data, options, input, format);
  } catch (error) {
    // The checks also serve objects in memory, and so blame an argument.
    const isOfFile = error instanceof HopkitError && error.code === "INVALID_ARGUMENT" && error.option !== "attributes";
    throw isOfFile ? badFile(input, error.message) : error;
  }
}

/** Keeps the nodes' order, and makes their keys the labels and numbers, booleans and dates the attributes. */
export function fromNodeLink(object: NodeLinkInput, options?: FromNodeLinkOptions): Graph<Homogeneous> {
  const { undirected } = checkOptions(options, "options", ["undirected"]);
  const given: unknown = object;
  const data: unknown = isRecord(given) && typeof given.export === "function" ? given.export() : given;
  if (!isRecord(data)) throw badValue("object", data, "must have nodes, and links or edges");
  return build(data, { undirected: undirected === undefined ? undefined : checkFlag(undirected, "undirected") });
}
