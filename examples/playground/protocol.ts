// What the page and its workers say to each other.
import type { Measurement } from "../../src/bench/run.js";

export interface GraphSummary {
  types: { name: string; count: number }[];
  numEdges: number;
  rootType: string;
  suggestedRoots: string[];
  metapaths: string[];
}

export interface GraphQuery {
  root: string;
  hops: number;
  perHop: number;
  /** A position in the summary's `metapaths`. */
  metapath: number;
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
  /** The root is first. */
  nodes: (NamedNode & { hop: number })[];
  edges: [source: number, target: number][];
}

export interface GraphSamples {
  hgt: DrawnSample;
  neighbors: DrawnSample;
  /** These two are missing if no walk can return to the root's type. */
  walks?: Timed & { traces: NamedNode[][] };
  pinSage?: Timed & { ranking: (NamedNode & { visits: number })[] };
}

export interface CloudSummary {
  count: number;
  numSkipped: number;
}

export interface Subset extends Timed {
  /** Centred, and scaled so that the whole cloud fits the unit ball. */
  points: Float32Array;
  /** The farthest that a probed point is from the subset, as a share of the cloud's radius. */
  widestGap: number;
}

/** Without a file, `openGraph` and `openCloud` open the bundled data. */
export interface Calls {
  openGraph(file?: File): Promise<GraphSummary>;
  sampleGraph(query: GraphQuery): GraphSamples;
  openCloud(file?: File): Promise<CloudSummary>;
  sampleCloud(count: number, seed: number): { farthest: Subset; random: Subset };
}

export interface Request {
  id: number;
  name: keyof Calls;
  args: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

export type BenchReport = { measurement: Measurement; done: number; total: number } | { error: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
