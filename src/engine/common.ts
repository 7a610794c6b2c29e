// The one workspace shared by small graphs and by calls that have no graph. Runtimes allow few live memories
// (Chromium 124), so only large graphs get their own.
import { Workspace } from "./workspace.js";

/** Copies of small graphs, and their indexes, are all dropped when together they pass this. */
const MOST_KEPT_BYTES = 48 * 2 ** 20;
/** A workspace that grew past this is left to the collector, so one huge call does not pin its scratch. */
const MOST_PEAK_BYTES = 128 * 2 ** 20;

export interface Common {
  readonly workspace: Workspace;
  /** What each small graph has in the workspace now. */
  readonly guests: WeakMap<object, unknown>;
}

let common: Common | undefined;

export function commonWorkspace(): Common {
  common ??= { workspace: Workspace.create(0), guests: new WeakMap() };
  return common;
}

export function withCommon<Result>(run: (common: Common) => Result): Result {
  const entered = commonWorkspace();
  const { workspace } = entered;
  // It is taken for the call, so that a caller's code which runs meanwhile, and calls hopkit, gets another.
  common = undefined;
  try {
    return run(entered);
  } finally {
    workspace.rewind();
    const isFull = workspace.keptBytes > MOST_KEPT_BYTES;
    if (isFull) workspace.reset();
    if (workspace.peakBytes <= MOST_PEAK_BYTES) common = isFull ? { workspace, guests: new WeakMap() } : entered;
  }
}

/** Runs kernels that need no graph. */
export function withScratch<Result>(run: (workspace: Workspace) => Result): Result {
  return withCommon(({ workspace }) => run(workspace));
}
