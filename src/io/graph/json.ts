// Node-link graphs in JSON files.
import { suggest } from "../../check/suggest.js";
import { isRecord } from "../../check/values.js";
import { give, invalid, show } from "../../errors.js";
import { type Graph, HopkitError } from "../../index.js";
import { decoderFor, encodingOf, headText } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { buildNodeLink, type NodeLinkParts, nodeLinkParts } from "./node-link.js";

/** The longest string that V8 allows, near enough. */
const MOST_BYTES = 500 * 2 ** 20;
/** The closing quote is optional, so that a string that is cut short is still passed over once. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;
const STRING_OR_CONSTANT = new RegExp(`${STRING.source}|NaN|Infinity`, "gs");
/** Python writes these, though JSON lacks them. */
const CONSTANTS: Record<string, string> = { NaN: "null", Infinity: "1e999" };
const LONG_ID = /("(?:id|key|name|source|target)"\s*:\s*)(-?\d{16,})(?=\s*[,}])/g;
const AS_TABLE = "write the edges as CSV, as with pandas.read_json(path, lines=...).to_csv(...)";

/** Where the first value ends, in text whose strings are emptied. -1 if it does not. */
function endOfFirstValue(skeleton: string): number {
  let depth = 0;
  for (const { 0: bracket, index } of skeleton.matchAll(/[[\]{}]/g)) {
    depth += "[{".includes(bracket) ? 1 : -1;
    if (depth === 0) return index + 1;
  }
  return -1;
}

const skeletonOf = (input: Input): string => headText(input).trimStart().replace(STRING, '""');

/** A label may start with a bracket too, or even be JSON, but then another cell follows it on its line. */
export function isJson(input: Input): boolean {
  const skeleton = skeletonOf(input);
  if (!/^[[{]/.test(skeleton)) return false;
  const end = endOfFirstValue(skeleton);
  if (end >= 0 && !/^[ \t]*([\r\n]|$)/.test(skeleton.slice(end))) return false;
  if (/^(nd)?jsonl?$/.test(input.extension) || /^[[\s]*\{\s*""\s*:/.test(skeleton)) return true;
  const isCut = input.head.length >= 2 ** 16;
  return (end >= 0 || isCut) && /^(\{\s*\}|\[([\s[\],"\d.eE+-]|null)*$)/.test(skeleton);
}

async function parse(input: Input): Promise<unknown> {
  const skeleton = skeletonOf(input);
  if (/^\s*[[{]/.test(skeleton.slice(Math.max(endOfFirstValue(skeleton), 0) || skeleton.length)))
    throw badFile(input, `it is JSON Lines, which is not read; ${AS_TABLE}`);
  const bytes = await input.bytes();
  if (bytes.length > MOST_BYTES)
    throw new HopkitError("TOO_LARGE", `${input.name} has more than 500 MiB, which is the limit for JSON; ${AS_TABLE}`);
  let text: string;
  try {
    text = decoderFor(input, { fatal: true }).decode(bytes);
  } catch {
    throw badFile(input, `it is not valid ${encodingOf(input)}; give encoding`, give("encoding"));
  }
  // As numbers, long ids would be rounded into one another.
  text = text.replace(LONG_ID, '$1"$2"');
  if (/NaN|Infinity/.test(text))
    text = text.replace(STRING_OR_CONSTANT, (token) => (token[0] === '"' ? token : CONSTANTS[token]));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badFile(input, `it is not JSON, or is damaged or cut short (${(error as Error).message})`);
  }
}

function keepAttributes(input: Input, { attributes }: NodeLinkParts, keys: readonly (string | number)[]) {
  const kept = keys.map((key) => {
    const values = typeof key === "string" && attributes.get(key);
    if (values) return [key as string, values] as const;
    const known = suggest(String(key), [...attributes.keys()]);
    throw invalid(
      "attributes",
      `names ${show(key)}, but the links of ${input.name} have no such numeric field; ${known}`,
    );
  });
  return new Map(kept);
}

/** `undirected` overrides what the file says, unless it is undefined. `attributes` are fields of the links. */
export async function readNodeLink(
  input: Input,
  options: { undirected?: boolean | undefined; attributes?: readonly (string | number)[] | undefined },
): Promise<Graph> {
  const data = await parse(input);
  if (!isRecord(data) || !Array.isArray(data.nodes) || !Array.isArray(data.links ?? data.edges)) {
    const expected = 'an object with the arrays "nodes" and "links" or "edges"';
    throw badFile(input, `it is JSON, but not node-link JSON, which is ${expected}; make it so, or ${AS_TABLE}`);
  }
  const inFile = <Result>(step: () => Result): Result => {
    try {
      return step();
    } catch (error) {
      throw error instanceof HopkitError && error.code === "INVALID_ARGUMENT" ? badFile(input, error.message) : error;
    }
  };
  const parts = inFile(() => nodeLinkParts(data, options.undirected));
  if (options.attributes) parts.attributes = keepAttributes(input, parts, options.attributes);
  const list = (names: Iterable<string>): string => [...names].map(show).join(", ");
  const description = [
    `node-link JSON, ${parts.undirected ? "undirected" : "directed"}`,
    parts.attributes.size > 0 && `attributes ${list(parts.attributes.keys())}`,
    parts.nodeAttributes.size > 0 && `node attributes ${list(parts.nodeAttributes.keys())}`,
  ];
  input.note(description.filter(Boolean).join("; "));
  const advice = "to choose the fields of the links, give attributes";
  if (parts.mixedFields.length > 0 && !options.attributes)
    input.warn(
      `left out ${list(parts.mixedFields)}, where only some values are numbers; ${advice}`,
      give("attributes"),
    );
  for (const [name, values] of [...parts.attributes, ...parts.nodeAttributes]) {
    if (values.some((value) => Math.abs(value) > 2 ** 53 && Math.abs(value) <= 2 ** 64))
      input.warn(`${show(name)} has integers beyond 2^53, which are rounded; ${advice}`);
  }
  return inFile(() => buildNodeLink(parts)) as Graph;
}
