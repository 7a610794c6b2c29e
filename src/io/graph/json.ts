// JSON: telling it from a table, parsing it exactly, and the graphs that it holds.
import { isRecord } from "../../check/values.js";
import { give } from "../../errors.js";
import { headText, wholeText } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import type { Fields } from "./fields.js";

/** The closing quote is optional, so that a string that is cut short is still passed over once. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;
const STRING_OR_SPECIAL = new RegExp(String.raw`${STRING.source}|NaN|Infinity|(?<![\w.+-])-?\d{16,40}(?![\w.])`, "gs");
/** Python writes these, though JSON lacks them. */
const CONSTANTS: Record<string, string> = { NaN: "null", Infinity: "1e999" };

/** Where the first value ends, in text whose strings are emptied. -1 if it does not. */
function endOfFirstValue(skeleton: string): number {
  let depth = 0;
  for (const { 0: bracket, index } of skeleton.matchAll(/[[\]{}]/g)) {
    depth += "[{".includes(bracket) ? 1 : -1;
    if (depth === 0) return index + 1;
  }
  return -1;
}

/** A label may start with a bracket too, or even be JSON, but then another cell follows it on its line. */
export function jsonFormat(input: Input): "json" | "jsonl" | undefined {
  const skeleton = headText(input).trimStart().replace(STRING, '""');
  if (!/^[[{]/.test(skeleton)) return undefined;
  const end = endOfFirstValue(skeleton);
  if (end >= 0 && !/^[ \t]*([\r\n]|$)/.test(skeleton.slice(end))) return undefined;
  const isNamedLines = /^(ndjson|jsonl)$/.test(input.extension);
  const mayBeTable = !isNamedLines && input.extension !== "json" && !/^[[\s]*\{\s*""\s*:/.test(skeleton);
  const isCut = input.head.length >= 2 ** 16;
  if (mayBeTable && !((end >= 0 || isCut) && /^(\{\s*\}|\[([\s[\],"\d.eE+-]|null)*$)/.test(skeleton))) return undefined;
  if (end >= 0 && /^\s*[[{]/.test(skeleton.slice(end))) return "jsonl";
  // A lone value is a row if it is flat, as no whole graph is.
  const isRow = isNamedLines ? !/"(nodes|elements)"\s*:/.test(headText(input)) : /^\{[^[{\n]+\}\s*$/.test(skeleton);
  return isRow ? "jsonl" : "json";
}

/** Long integers become bigints, since as numbers they would be rounded into one another. */
export function parseJson(text: string): unknown {
  const hasLong = /[:,[]\s*-?\d{16}/.test(text);
  if (!hasLong && !/NaN|Infinity/.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_SPECIAL, (token) =>
    token[0] === '"' ? token : (CONSTANTS[token] ?? `{"$numberLong":"${token}"}`),
  );
  return JSON.parse(
    marked,
    hasLong ? (_, value) => (value?.$numberLong ? BigInt(value.$numberLong) : value) : undefined,
  );
}

/** Cytoscape has each node's or edge's fields under `data`, and may have both kinds in one list. */
function fromCytoscape(json: unknown): Fields | undefined {
  const whole = isRecord(json) ? json : { elements: json };
  const elements = whole.elements ?? whole;
  const all = (isRecord(elements) ? [elements.nodes, elements.edges ?? []] : [elements]).flat() as Fields[];
  if (!all.every((item) => isRecord(item) && isRecord(item.data) && (item.id ?? item.key) === undefined))
    return undefined;
  if (all.length === 0 && elements === whole) return undefined;
  const items = all.map(({ data, position }): Fields => ({ ...(position as Fields), ...(data as Fields) }));
  const isEdge = (item: Fields): boolean => "source" in item && "target" in item;
  return { ...whole, nodes: items.filter((item) => !isEdge(item)), edges: items.filter(isEdge) };
}

/** Gives the file's graph in the node-link layout. */
export async function parseJsonGraph(input: Input): Promise<[data: Fields, format: string]> {
  const text = await wholeText(input);
  let json: unknown;
  try {
    json = parseJson(text);
  } catch (error) {
    // A first line longer than the head hides that others follow.
    if (/\}\r?\n\{/.test(text))
      throw badFile(
        input,
        'it has several objects; if it is JSON Lines, give format: "jsonl"',
        give("format", "jsonl"),
      );
    throw badFile(input, `it is not JSON, or is damaged or cut short (${(error as Error).message})`);
  }
  const cytoscape = fromCytoscape(json);
  if (cytoscape) return [cytoscape, "Cytoscape JSON"];
  if (isRecord(json) && Array.isArray(json.nodes) && Array.isArray(json.links ?? json.edges))
    return [json, "node-link JSON"];
  const expected = 'an object with the arrays "nodes" and "links" or "edges"';
  const advice = "make it so, or write each edge as an object on a line of its own";
  throw badFile(input, `it is JSON, but not node-link JSON, which is ${expected}, nor Cytoscape's; ${advice}`);
}
