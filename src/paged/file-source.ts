// Reads a file through one descriptor, so that one which is renamed over it changes nothing.
import type { Stats } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { systemFailure } from "../io/errors.js";
import { fileSystem } from "../io/file-system.js";
import type { RangeSource } from "./source.js";

/** Reads may hold the thread for this long in one turn of the event loop. */
const TURN_MS = 5;
const LONGEST_BACKOFF = 1024;
/** A read that takes longer than this came from the disk, not from the system's cache. */
const cachedMs = (bytes: number): number => 0.05 + bytes / 1e6;

/** Holding the handle also keeps Node from collecting it, with a warning. */
const dropped = /* @__PURE__ */ new FinalizationRegistry<FileHandle>((handle) => void handle.close().catch(() => {}));

/**
 * What the system has cached is read several times faster without the thread pool, but a disk is faster with many reads
 * under way. So each slow synchronous read sends twice as many of the next ones to the pool.
 */
class FileSource implements RangeSource {
  readonly byteLength: number;
  readonly costs = { gapBytes: 2 ** 13, spareBytes: 0, mostBytes: 2 ** 18 };
  readonly stats = { reads: 0, bytesRead: 0 };
  readonly #fs = fileSystem();
  #turnEndsAt: number | undefined;
  #backoff = 1;
  #numForPool = 0;

  constructor(
    readonly name: string,
    private readonly handle: FileHandle,
    private readonly opened: Stats,
  ) {
    this.byteLength = opened.size;
    dropped.register(this, handle, this);
  }

  async read(start: number, into: Uint8Array): Promise<void> {
    try {
      for (let filled = 0; filled < into.length; ) {
        const { bytesRead } = await this.handle.read(into, filled, into.length - filled, start + filled);
        this.#check(bytesRead);
        filled += bytesRead;
      }
    } catch (error) {
      throw systemFailure(this.name, "read", error);
    }
  }

  readNow(start: number, into: Uint8Array): boolean {
    if (this.#numForPool-- > 0) return false;
    const began = performance.now();
    if (this.#turnEndsAt === undefined) {
      this.#turnEndsAt = began + TURN_MS;
      setImmediate(() => {
        this.#turnEndsAt = undefined;
      });
    }
    if (began > this.#turnEndsAt) return false;
    try {
      const bytesRead = this.#fs.readSync(this.handle.fd, into, 0, into.length, start);
      const isSlow = performance.now() - began > cachedMs(bytesRead);
      this.#backoff = isSlow ? Math.min(2 * this.#backoff, LONGEST_BACKOFF) : Math.ceil(this.#backoff / 2);
      this.#numForPool = isSlow ? this.#backoff : 0;
      this.#check(bytesRead);
      return bytesRead === into.length;
    } catch (error) {
      throw systemFailure(this.name, "read", error);
    }
  }

  close(): Promise<void> {
    dropped.unregister(this);
    return this.handle.close();
  }

  /** A write sets the file's time before its bytes, so a look after each read misses none. */
  #check(bytesRead: number): void {
    this.stats.reads++;
    this.stats.bytesRead += bytesRead;
    const { size, mtimeMs } = this.#fs.fstatSync(this.handle.fd);
    if (bytesRead === 0 || size !== this.opened.size || mtimeMs !== this.opened.mtimeMs)
      throw new Error("it was changed while it was open");
  }
}

export async function openFile(path: string | URL): Promise<RangeSource> {
  const { promises, constants } = fileSystem();
  const name = typeof path === "string" ? path : path.pathname;
  let handle: FileHandle | undefined;
  try {
    // Without the second flag, opening a named pipe would wait for a writer.
    handle = await promises.open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const opened = await handle.stat();
    if (opened.isFile()) return new FileSource(name, handle, opened);
    throw new Error(
      opened.isDirectory() ? "it is a folder" : "it is a pipe or a device, which cannot be read in pages",
    );
  } catch (error) {
    await handle?.close();
    throw systemFailure(name, "read", error);
  }
}
