import { HopkitError } from "../errors.js";

/** Node's file system, reached without an import so that browser bundlers have nothing to resolve. */
export function fileSystem(): typeof import("node:fs") {
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (fs) return fs;
  throw new HopkitError(
    "UNSUPPORTED",
    "this runtime has no file system; use a URL, a Blob, bytes or a stream in place of a path",
  );
}

/** Repeats a write that the system cuts short. */
export function writeAllAt(descriptor: number, bytes: Uint8Array, position: number): void {
  for (let done = 0; done < bytes.length; )
    done += fileSystem().writeSync(descriptor, bytes, done, bytes.length - done, position + done);
}
