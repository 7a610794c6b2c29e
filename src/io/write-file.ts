import type { FileHandle } from "node:fs/promises";
import { badValue, HopkitError } from "../errors.js";
import { slices } from "./chunks.js";
import { systemFailure } from "./errors.js";
import { fileSystem, writeAllAt } from "./file-system.js";
import { Replacement, replaceAll, whileWriting } from "./replacement.js";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
export type Write = (chunks: Chunks) => Promise<void>;

/** Node writes at most 2 GiB at a time. */
const MOST_PER_WRITE = 2 ** 30;

/** `writeFile` goes on from where the file stands, and repeats a write that the system cut short. */
export async function writeAll(file: FileHandle | number, chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    for (const part of slices(chunk, MOST_PER_WRITE)) {
      if (typeof file === "number") fileSystem().writeFileSync(file, part);
      else await file.writeFile(part);
    }
  }
}

/** Where a path's links lead: a file that need not exist yet or, as for /dev/stdout, one of our own descriptors. */
async function followLinks(path: string): Promise<string | number> {
  const fs = fileSystem().promises;
  const { basename, dirname, isAbsolute, join, sep } = process.getBuiltinModule("node:path");
  const folder = await fs.realpath(dirname(path));
  if (folder === "/dev/fd" || folder === `/proc/${process.pid}/fd`) return Number(basename(path));
  const link = await fs.readlink(path).catch(() => undefined);
  // Not `resolve`, which takes ".." back over a link by its spelling alone.
  if (link !== undefined) return followLinks(isAbsolute(link) ? link : folder + sep + link);
  // A trailing slash stays, so that the rename refuses it.
  return join(folder, path.slice(path.lastIndexOf(basename(path))));
}

/** Adds to `replacements`, unless the file is one that can only be written in place. */
async function openForWriting(name: string, replacements: Replacement[]): Promise<Write> {
  const fs = fileSystem();
  // This also refuses links that go round in a circle.
  const old = fs.statSync(name, { throwIfNoEntry: false });
  if (old?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
  if (old && !old.isFile()) {
    // Opened only in its turn, since a pipe waits for its reader.
    return async (chunks) => {
      const device = await fs.promises.open(name, "w");
      await writeAll(device, chunks).finally(() => device.close());
    };
  }
  const target = await followLinks(name);
  if (typeof target === "number") return (chunks) => writeAll(target, chunks);
  if (replacements.some((other) => other.target === target))
    throw new HopkitError("INVALID_ARGUMENT", `${name} is named for two outputs, but each needs a file of its own`);
  const replacement = new Replacement(name, target, old);
  replacements.push(replacement);
  const file = await replacement.open();
  return (chunks) => writeAll(file, chunks);
}

/**
 * The files that `fill` opens are written under temporary names, and renamed only once it has ended. So a kill or a full
 * disk leaves all of the old files whole.
 */
export async function writeFilesWhole(fill: (open: (name: string) => Promise<Write>) => Promise<void>): Promise<void> {
  const replacements: Replacement[] = [];
  try {
    await fill(async (name) => {
      const write = await whileWriting(name, openForWriting(name, replacements));
      return (chunks) => whileWriting(name, write(chunks));
    });
    await replaceAll(replacements);
  } finally {
    for (const replacement of replacements) await replacement.cleanUp();
  }
}

function checkPath(path: unknown): string {
  // Refuses a runtime that has none.
  fileSystem();
  const isFileUrl = path instanceof URL && path.protocol === "file:";
  if (!isFileUrl && (typeof path !== "string" || path === "")) throw badValue("path", path, "must be a file's path");
  return isFileUrl ? process.getBuiltinModule("node:url").fileURLToPath(path) : (path as string);
}

export async function writeFileWhole(path: unknown, chunks: Chunks): Promise<void> {
  const name = checkPath(path);
  await writeFilesWhole(async (open) => (await open(name))(chunks));
}

/** Likewise, for a file that is not written in order. `fill` is also told the folder that it lies in. */
export async function writeFileAnywhere<Result>(
  path: unknown,
  fill: (writeAt: (bytes: Uint8Array, position: number) => void, folder: string) => Promise<Result>,
): Promise<Result> {
  const name = checkPath(path);
  const replacements: Replacement[] = [];
  try {
    await whileWriting(name, openForWriting(name, replacements));
    const descriptor = replacements[0]?.descriptor;
    if (descriptor === undefined)
      throw badValue("path", name, "must be a regular file, since it is not written in order");
    const result = await fill((bytes, position) => {
      try {
        writeAllAt(descriptor, bytes, position);
      } catch (error) {
        throw systemFailure(name, "written", error);
      }
    }, process.getBuiltinModule("node:path").dirname(replacements[0].target));
    await replaceAll(replacements);
    return result;
  } finally {
    await replacements[0]?.cleanUp();
  }
}
