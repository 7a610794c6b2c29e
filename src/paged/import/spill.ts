// A temporary file for what does not fit in memory. It has no name once it is open, so however the process ends, the system
// removes it.
import { systemFailure } from "../../io/errors.js";
import { fileSystem, writeAllAt } from "../../io/file-system.js";

/** Bytes of the file. */
export type Extent = readonly [start: number, length: number];

export class SpillFile {
  #descriptor: number | undefined;
  #length = 0;
  /** The starts of extents that are no longer needed, by length. */
  readonly #free = new Map<number, number[]>();

  /** Nothing is made in `folder` until something is written. */
  constructor(private readonly folder: string) {}

  write(bytes: Uint8Array): Extent {
    const start = this.#free.get(bytes.length)?.pop() ?? this.#length;
    this.#length = Math.max(this.#length, start + bytes.length);
    this.#use((descriptor) => writeAllAt(descriptor, bytes, start));
    return [start, bytes.length];
  }

  read([start, length]: Extent, into: Uint8Array): void {
    this.#use((descriptor) => {
      if (fileSystem().readSync(descriptor, into, 0, length, start) !== length)
        throw new Error("it has lost some of its bytes");
    });
  }

  /** Lets a later write of the same length use its room. */
  release([start, length]: Extent): void {
    const starts = this.#free.get(length) ?? [];
    this.#free.set(length, starts);
    starts.push(start);
  }

  close(): void {
    if (this.#descriptor !== undefined) fileSystem().closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #use(work: (descriptor: number) => void): void {
    const fs = fileSystem();
    try {
      if (this.#descriptor === undefined) {
        const path = process.getBuiltinModule("node:path").join(this.folder, `hopkit-${crypto.randomUUID()}.tmp`);
        this.#descriptor = fs.openSync(path, "wx+", 0o600);
        fs.unlinkSync(path);
      }
      work(this.#descriptor);
    } catch (error) {
      throw systemFailure(`a temporary file in ${this.folder}`, "written", error);
    }
  }
}
