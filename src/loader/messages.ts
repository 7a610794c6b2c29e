// What passes between a crew and its workers.
import type { Shared } from "../engine/memory.js";
import type { Ask } from "../engine/worker-account.js";
import type { ErrorCode, Facts } from "../errors.js";
import type { Schema } from "../graph/layout.js";
import type { Reopening } from "../graph/paged-access.js";
import type { TaskName } from "./tasks.js";

/** What a worker is to work on. */
export interface Home {
  module: WebAssembly.Module | undefined;
  shared?: { memory: Shared; mailbox: Int32Array } | undefined;
  /** A graph's block, where it lies in the shared memory or as a copy. */
  graph?: ({ schema: Schema; schemaBytes: number } & ({ block: number } | { bytes: Uint8Array })) | undefined;
  paged?: Reopening | undefined;
}

/** The home and what jobs have in common come before the first job, and the home again whenever the worker's pages were taken back. */
export type Request = { common: unknown } | { home: Home } | { task: TaskName; input: unknown };

/** Each job ends in a result or an error, in order. Before that, it may ask for memory and indexes. */
export type Reply = { ask: Ask } | { result: unknown } | { error: { code: ErrorCode; message: string } & Facts };

/** A worker, in any runtime. */
export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether the thread should keep the process alive. */
  setBusy(isBusy: boolean): void;
  /** Resolves to whether the thread has certainly stopped. */
  terminate(): Promise<boolean>;
}

export type Spawn = (onReply: (reply: Reply) => void, onDeath: (reason: string) => void) => Thread;
