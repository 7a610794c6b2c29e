// Puts new files in the place of old ones, so that a failure leaves all of the old or all of the new.
import type { Stats } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";

/** As on Windows, on some network and FUSE file systems, and in a folder that may be written but not read. */
const FOLDER_CANNOT_BE_SYNCED = ["EPERM", "EISDIR", "EINVAL", "ENOTSUP", "ENOSYS", "EBADF", "EACCES"];

/** The temporary files being written, for a program that wants to remove them when it is interrupted. */
export const unfinishedFiles = new Set<string>();

export function whileWriting<Result>(name: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error) => {
    throw systemFailure(name, "written", error);
  });
}

/** Beside `target`, but not made from its name, which may be as long as a name can be. */
function temporaryName(target: string): string {
  const { dirname, sep } = process.getBuiltinModule("node:path");
  const name = `${dirname(target)}${sep}hopkit-${crypto.randomUUID().slice(0, 8)}.tmp`;
  unfinishedFiles.add(name);
  return name;
}

async function removeTemporary(name: string): Promise<void> {
  await fileSystem()
    .promises.rm(name, { force: true })
    .catch(() => {});
  unfinishedFiles.delete(name);
}

/** Until its folder is synced, a power cut can undo a rename. */
async function syncFolderOf(path: string): Promise<void> {
  try {
    const folder = await fileSystem().promises.open(process.getBuiltinModule("node:path").dirname(path), "r");
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    if (!FOLDER_CANNOT_BE_SYNCED.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

/** A new file under a temporary name, which is to take the place of `target`. */
export class Replacement {
  readonly temporary: string;
  #file: FileHandle | undefined;
  #backup: string | undefined;

  constructor(
    readonly name: string,
    readonly target: string,
    readonly old: Stats | undefined,
  ) {
    this.temporary = temporaryName(target);
  }

  get descriptor(): number | undefined {
    return this.#file?.fd;
  }

  async open(): Promise<FileHandle> {
    const { old } = this;
    const file = await fileSystem().promises.open(this.temporary, "wx", old?.mode);
    this.#file = file;
    if (old) {
      // Each as far as the user's rights and the file system allow. The umask has narrowed the mode.
      await Promise.allSettled([file.chown(-1, old.gid), file.chown(old.uid, -1)]);
      await file.chmod(old.mode).catch(() => {});
    }
    return file;
  }

  async finish(): Promise<void> {
    await this.#file?.sync();
    await this.#file?.close();
  }

  async keepOld(): Promise<void> {
    if (!this.old) return;
    const fs = fileSystem().promises;
    const backup = temporaryName(this.target);
    this.#backup = backup;
    // Some file systems, such as FAT, have no hard links.
    await fs.link(this.target, backup).catch(() => fs.copyFile(this.target, backup));
  }

  /** If this fails, the old file is left under its temporary name, which the system's error gives. */
  restoreOld(): void {
    const backup = this.#backup;
    this.#backup = undefined;
    if (backup === undefined) fileSystem().rmSync(this.target);
    else {
      unfinishedFiles.delete(backup);
      fileSystem().renameSync(backup, this.target);
    }
  }

  async cleanUp(): Promise<void> {
    await this.#file?.close().catch(() => {});
    await removeTemporary(this.temporary);
    if (this.#backup !== undefined) await removeTemporary(this.#backup);
  }
}

/** Synchronous, so that no signal's handler can run between two renames. */
function renameTogether(files: Replacement[]): void {
  for (const [i, { name, temporary, target }] of files.entries()) {
    try {
      fileSystem().renameSync(temporary, target);
    } catch (error) {
      for (const renamed of files.slice(0, i)) {
        try {
          renamed.restoreOld();
        } catch (cause) {
          throw systemFailure(renamed.name, "written", cause);
        }
      }
      throw systemFailure(name, "written", error);
    }
  }
}

export async function replaceAll(files: Replacement[]): Promise<void> {
  for (const file of files) await whileWriting(file.name, file.finish());
  for (const file of files.slice(0, -1)) await whileWriting(file.name, file.keepOld());
  // A rename frees the old file, which can take long, so it blocks only where it must.
  if (files.length !== 1) renameTogether(files);
  else await whileWriting(files[0].name, fileSystem().promises.rename(files[0].temporary, files[0].target));
  for (const { name, target } of files) await whileWriting(name, syncFolderOf(target));
}
