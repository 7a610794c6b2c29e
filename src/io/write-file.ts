import type { FileHandle } from "node:fs/promises";
import { badValue } from "../errors.js";
import { systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Node writes at most 2 GiB at a time. */
const MOST_PER_WRITE = 2 ** 30;

/** The temporary files being written, for a program that wants to remove them when it is interrupted. */
export const unfinishedFiles = new Set<string>();

async function writeAll(file: FileHandle, chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; )
      at += (await file.write(chunk, at, Math.min(chunk.length - at, MOST_PER_WRITE))).bytesWritten;
  }
}

/** Writes under a temporary name and then renames, so that a kill or a full disk leaves any old file whole. */
export async function writeFileWhole(path: unknown, chunks: Chunks): Promise<void> {
  const fs = fileSystem().promises;
  const isFileUrl = path instanceof URL && path.protocol === "file:";
  if (!isFileUrl && (typeof path !== "string" || path === "")) throw badValue("path", path, "must be a file's path");
  const name = isFileUrl ? process.getBuiltinModule("node:url").fileURLToPath(path) : (path as string);
  const old = await fs.stat(name).catch(() => undefined);
  // A link keeps pointing at the file, and a device or a pipe cannot be replaced.
  const target = old?.isFile() ? await fs.realpath(name) : name;
  const temporary = old && !old.isFile() ? undefined : `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    if (temporary) unfinishedFiles.add(temporary);
    const file = await fs.open(temporary ?? target, temporary ? "wx" : "w", old?.mode);
    try {
      await writeAll(file, chunks);
      if (temporary) await file.sync();
    } finally {
      await file.close();
    }
    if (temporary) await fs.rename(temporary, target);
  } catch (error) {
    if (temporary) await fs.rm(temporary, { force: true }).catch(() => {});
    throw systemFailure(name, "written", error);
  } finally {
    if (temporary) unfinishedFiles.delete(temporary);
  }
}
