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
