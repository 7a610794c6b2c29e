// What passes between a loader and its workers.
import type { Shared } from "../engine/memory.js";
import type { Ask } from "../engine/worker-account.js";
import type { ErrorCode, Facts } from "../errors.js";
import type { Schema } from "../graph/layout.js";
import type { Reopening } from "../graph/paged-access.js";
import type { Common, Job, JobResult } from "./samplers.js";

/** A graph's block, where it lies in a shared memory or as a copy. */
export type GraphMessage = { schema: Schema; schemaBytes: number } & (
  | { shared: Shared; block: number; mailbox: Int32Array }
  | { module: WebAssembly.Module | undefined; bytes: Uint8Array }
);

/** What jobs have in common and the graph come before the first job, and the graph again whenever the worker's pages were taken back. */
export type Request =
  | { common: Common }
  | { graph: GraphMessage }
  | { paged: Reopening; module: WebAssembly.Module | undefined }
  | { job: Job };

/** Each job ends in a result or an error, in order. Before that, it may ask for memory and indexes. */
export type Reply = { ask: Ask } | { result: JobResult } | { error: { code: ErrorCode; message: string } & Facts };

/** A worker, in any runtime. */
export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether the thread should keep the process alive. */
  setBusy(isBusy: boolean): void;
  /** Resolves to whether the thread has certainly stopped. */
  terminate(): Promise<boolean>;
}

export type Spawn = (onReply: (reply: Reply) => void, onDeath: (reason: string) => void) => Thread;
