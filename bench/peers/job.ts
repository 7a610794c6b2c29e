// What the command and a runner say to each other, as JSON. native/job.py reads the same fields.

export interface Roots {
  type: string;
  perCall: number;
}

export type RootedTask = { roots: Roots } & (
  | { sampler: "hgt"; numSamples: number[] }
  // With `until`, an edge's weight is its time. With `memory`, hopkit's graph is paged.
  | { sampler: "neighbors"; fanouts: number[]; weighted?: boolean; labor?: boolean; until?: number; memory?: number }
  | { sampler: "blocks"; fanouts: number[] }
  | { sampler: "relabel" }
  | { sampler: "walks"; length: number; weighted?: boolean; node2vec?: { p: number; q: number }; metapath?: string[] }
  | {
      sampler: "pinsage";
      metapath: string[];
      numTraversals: number;
      stopProb: number;
      numWalks: number;
      numNeighbors: number;
    }
  // `error` is the most by which all the scores together may be off.
  | { sampler: "pagerank"; error: number }
  | { sampler: "recommend"; count: number }
  // From each root at an even place to the next.
  | { sampler: "paths" }
);

export type CloudTask =
  | { sampler: "fps"; count: number }
  // Each point asks for its `k` nearest among the rows 0, `every`, 2 * `every` and so on.
  | { sampler: "knn"; k: number; every: number }
  | { sampler: "voxels"; size: number };

/** `sampler` names a function in each library's native/with_*.py. */
export type Task = { threads?: number } & (
  | RootedTask
  | CloudTask
  | { sampler: "links"; count: number; fanouts: number[] }
  | { sampler: "embed"; dim: number; length: number; window: number; negatives: number }
  | { sampler: "matching"; weighted?: boolean }
  | { sampler: "build" | "communities" | "components" }
  | { sampler: "first_walks"; roots: Roots; length: number }
  | { sampler: "read_text"; memory?: number }
  | { sampler: "shuffle"; count: number }
);

export interface Job {
  task: Task;
  /** The folder of the task's input, if it has one. */
  folder: string;
  /** How long to keep calling. */
  seconds: number;
}

export interface Timing {
  medianMs: number;
  firstMs: number;
  calls: number;
  /** Of the first call's result: its edges, visits, picks, cells, nodes, high scores, or modularity in millionths. */
  size: number;
  peakMb: number;
}

export interface Answer extends Timing {
  versions: Record<string, string>;
}
