// GraphML, turned into the layout of a graphology export. The parser knows XML's five entities and expands no other.
import sax from "sax";
import { HopkitError, show } from "../../errors.js";
import { wholeText } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { parseNumber } from "../table/values.js";
import type { Fields } from "./fields.js";

type Attributes = Record<string, string | undefined>;

/** Text that is not of its key's type stays text, which leaves the attribute out with a warning. */
function typed(text: string, type = "string"): unknown {
  if (type === "string") return text;
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text);
  return /^-?\d{16,40}$/.test(text) ? BigInt(text) : (parseNumber(text, ".") ?? text);
}

export async function parseGraphml(input: Input): Promise<[data: Fields, format: string]> {
  const xml = await wholeText(input);
  const parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  const fail = (problem: string): never => {
    throw badFile(input, `line ${parser.line + 1} ${problem}`);
  };
  const keys = new Map<string | undefined, Attributes>();
  const defaults = { node: new Map<string, unknown>(), edge: new Map<string, unknown>() };
  const lists = { node: [] as Fields[], edge: [] as Fields[] };
  /** The open elements. A graph may lie within a node, and `data` may hold any XML. */
  const open: { name: string; given: Attributes; values?: Fields }[] = [];
  let [graph, text, numDefaulted] = [undefined as Attributes | undefined, "", 0];

  parser.onerror = ({ message }) => fail(`is not XML that can be read, or is cut short (${message.split("\n")[0]})`);
  parser.ontext = parser.oncdata = (piece) => {
    text += piece;
  };
  parser.onopentag = (tag) => {
    const [parent, given] = [open.at(-1), tag.attributes as Attributes];
    const name = parent && !/^(graphml|graph|key|node|edge)$/.test(parent.name) ? "" : tag.name;
    if (!parent && name !== "graphml") fail(`has <${name}> in place of <graphml>`);
    if (name === "hyperedge" || name === "locator") fail(`has a ${name}, which is not read`);
    if (name === "graph" && open.length === 1)
      graph = graph ? fail("starts a second graph; give each its own file") : given;
    if (name === "key") keys.set(given.id, given);
    text = "";
    if (name !== "node" && name !== "edge") return void open.push({ name, given });
    numDefaulted += defaults[name].size;
    if (numDefaulted > 2 ** 24 + xml.length) throw new HopkitError("TOO_LARGE", `${input.name} has too many defaults`);
    const values = Object.fromEntries(defaults[name]);
    const { id, source, target, directed = String(parent?.given.edgedefault === "directed") } = given;
    if ((name === "node" ? [id] : [source, target]).includes(undefined))
      fail(`has a ${name} that lacks its id or an end`);
    const undirected = !/^(true|1)$/i.test(directed);
    lists[name].push(
      name === "node" ? { key: id, attributes: values } : { source, target, undirected, attributes: values },
    );
    open.push({ name, given, values });
  };
  parser.onclosetag = () => {
    const [{ name, given }, parent] = [open.pop() as (typeof open)[number], open.at(-1)];
    const isDefault = name === "default" && parent?.name === "key";
    if (!isDefault && !(name === "data" && parent?.values)) return;
    const key = isDefault ? parent.given : (keys.get(given.key) ?? fail(`has the undeclared key ${show(given.key)}`));
    const [field, value] = [key["attr.name"] ?? key.id ?? "", typed(text.trim(), key["attr.type"])];
    if (parent.values) Object.defineProperty(parent.values, field, { value, enumerable: true, writable: true });
    for (const kind of isDefault ? (["node", "edge"] as const) : [])
      if ([kind, "all", undefined].includes(key.for)) defaults[kind].set(field, value);
  };
  parser.write(xml).close();
  if (!graph) throw badFile(input, "it has no GraphML graph");
  const type = lists.edge.length > 0 ? "mixed" : graph.edgedefault;
  return [{ options: { type }, nodes: lists.node, edges: lists.edge }, "GraphML"];
}
