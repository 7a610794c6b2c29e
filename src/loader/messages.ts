// What passes between a loader and its workers.
import type { Ticket } from "../engine/seats.js";
import type { ErrorCode } from "../errors.js";
import type { Job } from "./samplers.js";

/** First the graph, in place or as a copy, and then jobs. */
export type Request = { ticket: Ticket } | { bytes: Uint8Array; module: WebAssembly.Module } | { job: Job };

/** One per job, in order. */
export type Reply = { sample: unknown } | { error: { code: ErrorCode; message: string } };

/** A worker, in any runtime. */
export interface Thread {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether the thread should keep the process alive. */
  setBusy(isBusy: boolean): void;
  /** Resolves to whether the thread has certainly stopped. */
  terminate(): Promise<boolean>;
}

export type Spawn = (onReply: (reply: Reply) => void, onDeath: (reason: string) => void) => Thread;
