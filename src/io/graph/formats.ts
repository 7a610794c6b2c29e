// The formats of graphs: how each is told, what it is called, and which reader takes it.
import { startsWith } from "../bytes.js";
import { headText } from "../decoding.js";
import { refuseForeign, tidyHead } from "../foreign.js";
import { isNpy } from "../npy.js";
import type { FirstPart } from "../parquet/parts.js";
import { refuseGeometry } from "../points/formats.js";
import { isSavedGraph, readSavedGraph } from "../saved-graph.js";
import { readAdjacencyList } from "./adjacency-list.js";
import { readDelimited } from "./delimited.js";
import { readEdgeIndex } from "./edge-index.js";
import type { Destination } from "./edge-list.js";
import { jsonFormat, parseJsonGraph } from "./json.js";
import { readJsonLines } from "./json-lines.js";
import { readMatrixMarket } from "./matrix-market.js";
import { readNodeLink } from "./node-link.js";
import type { Format, Given } from "./options.js";
import { readParquet } from "./parquet.js";

interface Reader {
  /** What a file is, if it is no table. */
  what?: string;
  /** It cannot be one relation among others. */
  isWhole?: boolean;
  /** The options that have nothing to act on in it. */
  unused?: readonly (keyof Given)[];
  /** Adds the file's edges, or gives the graph that it holds. */
  read(input: FirstPart, to: Destination): Promise<unknown>;
}

const NOT_FOR_NODE_LINK = ["columns", "ids", "labels", "numNodes", "addReverse", "relationColumn"] as const;

export const FORMATS: Record<Format, Reader> = {
  text: { read: readDelimited },
  csv: { read: readDelimited },
  tsv: { read: readDelimited },
  parquet: { read: (input, { add }) => readParquet(input, add()) },
  mtx: { what: "a Matrix Market file", unused: ["columns", "relationColumn"], read: readMatrixMarket },
  npy: { what: "an NPY array", unused: ["relationColumn"], read: (input, { add }) => readEdgeIndex(input, add()) },
  hopkit: {
    what: "a saved graph",
    isWhole: true,
    unused: [...NOT_FOR_NODE_LINK, "attributes", "undirected"],
    read: readSavedGraph,
  },
  adjlist: { what: "an adjacency list", unused: ["columns", "relationColumn"], read: readAdjacencyList },
  json: {
    what: "JSON",
    isWhole: true,
    unused: NOT_FOR_NODE_LINK,
    read: async (input, { options }) => readNodeLink(input, await parseJsonGraph(input), options),
  },
  jsonl: { read: (input, { add }) => readJsonLines(input, add()) },
  graphml: {
    what: "GraphML",
    isWhole: true,
    unused: NOT_FOR_NODE_LINK,
    read: async (input, { options }) =>
      readNodeLink(input, await (await import("./graphml.js")).parseGraphml(input), options),
  },
  ntriples: {
    what: "N-Triples",
    isWhole: true,
    unused: ["columns", "attributes"],
    read: async (input, { add }) => (await import("./ntriples.js")).readNTriples(input, add({ relationColumn: 1 })),
  },
};

/** Tried on the text without its comment lines. Each asks for more than a first row of labels could have. */
const GRAPHML = /^(?=<).*?<graphml(>\s*<(key|graph|desc|!--)[ />]|\s[^<>]*=)/s;
const TRIPLE = /^(<[^<>\s]*>|_:[^<\s]+) ?<[^<>\s]*> ?(<|_:|").*\.( ?#.*)?\n/;

/** By a file's first bytes. Its extension only makes a damaged file's error the right one. */
export function formatOf(input: FirstPart, given?: Format): Format {
  const { head, extension } = input;
  if (input.laterParts) return "parquet";
  if (given) return given;
  if (isSavedGraph(input)) return "hopkit";
  if (isNpy(head)) return "npy";
  if (/^%%?MatrixMarket\b/i.test(headText(input))) return "mtx";
  if (startsWith(head, "PAR1\x15")) return "parquet";
  const json = jsonFormat(input);
  if (json) return json;
  if (TRIPLE.test(tidyHead(input))) return "ntriples";
  if (GRAPHML.test(tidyHead(input))) return "graphml";
  refuseForeign(input);
  refuseGeometry(input);
  if (extension === "nt") return "ntriples";
  const named: Format[] = ["parquet", "mtx", "npy", "hopkit", "adjlist", "graphml"];
  return named.find((format) => format === extension) ?? "text";
}
