import { HopkitError } from "../index.js";

export function badFile(input: { name: string }, message: string): HopkitError {
  return new HopkitError("INVALID_FILE", `${input.name}: ${message}`);
}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

/** Says in words why the system could not read or write a file. */
export function systemFailure(name: string, action: "read" | "written", cause: unknown): HopkitError {
  if (cause instanceof HopkitError) return cause;
  const reason =
    SYSTEM_REASONS[(cause as { code?: string } | undefined)?.code ?? ""] ??
    (cause instanceof Error ? cause.message : String(cause));
  return new HopkitError(
    action === "read" ? "INVALID_FILE" : "INVALID_ARGUMENT",
    `${name} cannot be ${action}: ${reason}`,
    { cause },
  );
}
