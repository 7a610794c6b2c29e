import type { Stats } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { badValue } from "../errors.js";
import { slices } from "./chunks.js";
import { systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Node writes at most 2 GiB at a time. */
const MOST_PER_WRITE = 2 ** 30;

/** The temporary files being written, for a program that wants to remove them when it is interrupted. */
export const unfinishedFiles = new Set<string>();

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
  const { basename, dirname, isAbsolute, sep } = process.getBuiltinModule("node:path");
  const folder = await fs.realpath(dirname(path));
  if (folder === "/dev/fd" || folder === `/proc/${process.pid}/fd`) return Number(basename(path));
  const link = await fs.readlink(path).catch(() => undefined);
  // Not `resolve`, which takes ".." back over a link by its spelling alone.
  return link === undefined ? path : followLinks(isAbsolute(link) ? link : folder + sep + link);
}

async function replaceFile(target: string, old: Stats | undefined, chunks: Chunks): Promise<void> {
  const fs = fileSystem().promises;
  const { dirname, sep } = process.getBuiltinModule("node:path");
  // Not made from the target's name, which may be as long as a name can be.
  const temporary = `${dirname(target)}${sep}hopkit-${crypto.randomUUID().slice(0, 8)}.tmp`;
  unfinishedFiles.add(temporary);
  try {
    const file = await fs.open(temporary, "wx", old?.mode);
    try {
      if (old) {
        // Each as far as the user's rights and the file system allow. The umask has narrowed the mode.
        await Promise.allSettled([file.chown(-1, old.gid), file.chown(old.uid, -1)]);
        await file.chmod(old.mode).catch(() => {});
      }
      await writeAll(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await fs.rename(temporary, target);
  } catch (error) {
    await fs.rm(temporary, { force: true }).catch(() => {});
    throw error;
  } finally {
    unfinishedFiles.delete(temporary);
  }
}

/** Writes under a temporary name and then renames, so that a kill or a full disk leaves any old file whole. */
export async function writeFileWhole(path: unknown, chunks: Chunks): Promise<void> {
  const fs = fileSystem();
  const isFileUrl = path instanceof URL && path.protocol === "file:";
  if (!isFileUrl && (typeof path !== "string" || path === "")) throw badValue("path", path, "must be a file's path");
  const name = isFileUrl ? process.getBuiltinModule("node:url").fileURLToPath(path) : (path as string);
  try {
    // This also refuses links that go round in a circle.
    const old = fs.statSync(name, { throwIfNoEntry: false });
    if (old && !old.isFile()) {
      // A device or a pipe cannot be replaced.
      const device = await fs.promises.open(name, "w");
      return await writeAll(device, chunks).finally(() => device.close());
    }
    const target = await followLinks(name);
    await (typeof target === "number" ? writeAll(target, chunks) : replaceFile(target, old, chunks));
  } catch (error) {
    throw systemFailure(name, "written", error);
  }
}
