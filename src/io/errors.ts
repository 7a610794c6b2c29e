import type { Facts, Remedy } from "../errors.js";
import { HopkitError } from "../errors.js";

/** Words, and the options that they advise. */
export type Advice = [text: string, ...settledBy: Remedy[]];

/** Where a file can be read in several ways, the option at fault is the one that was left to a guess. */
export const factsOfDoubt = (settledBy: readonly Remedy[]): Facts => ({ option: settledBy[0]?.option, settledBy });

export function badFile(input: { name: string }, message: string, ...settledBy: Remedy[]): HopkitError {
  return new HopkitError("INVALID_FILE", `${input.name}: ${message}`, factsOfDoubt(settledBy));
}

/** For a sound file that was given to the wrong reader. */
export function misplacedFile(input: { name: string }, message: string): HopkitError {
  return new HopkitError("INVALID_FILE", `${input.name}: ${message}`, { option: "source" });
}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
  EFBIG: "it would pass the limit on a file's size",
  ECONNRESET: "the connection was cut",
};

function reasonFor(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // fetch says only "fetch failed" or "terminated", and keeps the reason as the cause.
  if (error instanceof TypeError && error.cause) return reasonFor(error.cause);
  if (error instanceof AggregateError) return error.errors.map(reasonFor).join(", ");
  return SYSTEM_REASONS[(error as { code?: string }).code ?? ""] ?? error.message;
}

/** Says in words why the system could not read or write a file. */
export function systemFailure(name: string, action: "read" | "written", cause: unknown): HopkitError {
  if (cause instanceof HopkitError) return cause;
  return new HopkitError(
    action === "read" ? "INVALID_FILE" : "INVALID_ARGUMENT",
    `${name} cannot be ${action}: ${reasonFor(cause)}`,
    { cause },
  );
}
