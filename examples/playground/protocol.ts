// What the page and its workers say to each other.
import type { HopkitError } from "hopkit";
import type { Note as ReaderNote } from "hopkit/io";
import type { Measurement } from "../../src/bench/run.js";

/** Most are the readers' options of the same name. */
export type SettingName =
  | "header"
  | "from"
  | "to"
  | "types"
  | "fromType"
  | "toType"
  | "quoting"
  | "direction"
  | "delimiter"
  | "relationColumn"
  | "ids"
  | "attributes"
  | "decimal"
  | "encoding"
  | "format"
  | "dim"
  | "stride";

/** What the visitor chose. The rest is worked out from the file. */
export type Settings = Partial<Record<SettingName, string>>;

export interface OwnFile {
  file: File;
  settings: Settings;
}

/** An error or a note, as plain data. The page's own have only some of the readers' facts. */
export type Problem = Pick<ReaderNote, "text"> & Partial<Pick<HopkitError, "code" | "option" | "settledBy">>;

export type Note = Problem & Pick<ReaderNote, "isWarning" | "columns">;

/** How a visitor's file was read. */
export interface Reading {
  notes: Note[];
  /** The settings that the reading came to. */
  found: Settings;
  columnNames: string[];
}

export interface RootType {
  name: string;
  suggestedRoots: string[];
  /** Each starts and ends on this type. */
  metapaths: { name: string; relations: string[] }[];
}

export interface GraphSummary {
  types: { name: string; count: number }[];
  /** An edge that goes both ways counts once in the first, and twice in the second. */
  numEdges: number;
  numDirectedEdges: number;
  rootTypes: RootType[];
  reading?: Reading;
}

export interface GraphQuery {
  /** A position in the summary's `rootTypes`. */
  rootType: number;
  root: string;
  hops: number;
  perHop: number;
  /** A position in the root type's `metapaths`. */
  metapath: number;
  /** Where the path ends, or "" for no path. */
  end: string;
  withCommunities: boolean;
  seed: number;
}

export interface NamedNode {
  /** A position in the summary's `types`. */
  type: number;
  label: string;
  description: string;
}

export interface Timed {
  call: string;
  ms: number;
}

export interface DrawnSample extends Timed {
  hops: number;
  /** The root is first. */
  nodes: (NamedNode & { id: number; hop: number; community?: number })[];
  edges: [source: number, target: number][];
}

export interface Ranking extends Timed {
  nodes: (NamedNode & { score: number })[];
}

export interface GraphSamples {
  /** Of the whole graph. */
  communities?: { count: number; modularity: number };
  /** It has no nodes if there is no path. A problem with its end spoils no other result. */
  path?: Timed & { nodes: NamedNode[] };
  pathProblem?: Problem;
  hgt: DrawnSample;
  neighbors: DrawnSample;
  pageRank: Ranking;
  /** These two are missing if no walk can return to the root's type. */
  walks?: Timed & { traces: NamedNode[][] };
  pinSage?: Ranking;
}

export interface PagedSample extends Pick<GraphSummary, "types" | "numEdges"> {
  sample: DrawnSample;
  reads: number;
  bytesRead: number;
  /** The part of `bytesRead` that came before the labels. */
  sampleBytes: number;
  fileBytes: number | undefined;
}

export type Up = "y" | "z" | "-y";

export interface CloudSummary {
  count: number;
  numSkipped: number;
  /** Those that lie so far from the rest that the view leaves them out. */
  numStrays: number;
  up: Up;
  reading?: Reading;
}

export interface Subset extends Timed {
  count: number;
  /** Those to draw: centred, and scaled so that the cloud fits the unit ball. */
  points: Float32Array;
  /** The farthest that a probed point is from the subset, as a share of the cloud's radius. */
  widestGap: number;
}

export type Subsets = Record<"farthest" | "voxels" | "random", Subset>;

export interface Communities {
  /** By node. */
  groups: Uint8Array;
  numGroups: number;
  numEdges: number;
}

export interface Embedding extends Timed {
  /** An x and a y for each node, within the unit disc. */
  places: Float32Array;
  /** The share of nodes whose nearest vector is of their own group. */
  agreement: number;
}

/** Without a file, `openGraph` and `openCloud` open the bundled data. */
export interface Calls {
  openGraph(own?: OwnFile): Promise<GraphSummary>;
  sampleGraph(query: GraphQuery): GraphSamples;
  /** The names of the root types that have a node that this text names. */
  typesWith(label: string): string[];
  samplePaged(url: string, root: string, seed: number): Promise<PagedSample>;
  openCloud(own?: OwnFile): Promise<CloudSummary>;
  /** Without `size`, the voxels are sized to keep about `count`. */
  sampleCloud(count: number, size: number | undefined, seed: number): Subsets;
  openCommunities(crossingShare: number, seed: number): Communities;
  embedCommunities(walksPerNode: number): Promise<Embedding>;
}

export interface Request {
  name: keyof Calls;
  args: unknown[];
}

export interface Reply {
  result?: unknown;
  error?: Problem;
}

export type BenchReport = { measurement: Measurement; done: number; total: number } | { error: string };

/** Takes an error, or a problem that was thrown as it is. */
export function problemOf(error: unknown): Problem {
  const {
    message,
    text = message ?? String(error),
    code,
    option,
    settledBy,
  } = Object(error) as Partial<HopkitError & Problem>;
  return { text, code, option, settledBy };
}
