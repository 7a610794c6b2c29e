// The one owner of a linear memory's pages and lazy indexes. It lives on the thread that made the memory, and workers
// ask it for what they need: see worker-account.ts.
import { HopkitError, outOfMemory, tooLarge } from "../errors.js";
import { type Allocator, alignUp, MEMORY_LIMIT, PAGE, Pages, type Region, sizeOf } from "./pages.js";

/** The first page holds the module's static data. */
export const FIRST_ADDRESS = PAGE;
/** Growing is slow and untouched pages are free, so a memory grows by a quarter of its size, within these bounds. */
export const SMALLEST_GROWTH = 2 ** 20;
const LARGEST_SPARE_GROWTH = 2 ** 26;

export interface KeptIndex {
  readonly address: number;
  readonly regions: readonly Region[];
  /** The calls and workers that are reading it. Without any, it may be evicted. */
  users: number;
  lastUsed?: number;
  isUnwanted?: boolean;
}

/** Where a thread's calls get their memory and indexes. */
export interface Supply {
  /** For what is given back when the call ends. */
  readonly scratch: Allocator;
  readonly lasting: Allocator;
  /** After undefined, the caller is to build the index and add it. */
  findIndex(key: string): KeptIndex | undefined;
  addIndex(key: string, index: KeptIndex): void;
  endCall?(): void;
}

export class Owner implements Supply {
  readonly pages = new Pages((bytes) => this.#makeRoom(bytes));
  readonly scratch = this.pages;
  readonly lasting = this.pages;
  readonly indexes = new Map<string, KeptIndex>();
  /** Each gives back what one worker holds, if it is idle, and says whether that was anything. */
  readonly reclaimers = new Set<() => boolean>();
  /** The indexes that workers are building, each with what to do once that has ended. */
  readonly building = new Map<string, (() => void)[]>();
  #size: number;
  #clock = 0;
  readonly #grow: (bytes: number) => void;

  constructor(size: number, grow: (bytes: number) => void) {
    this.#size = size;
    this.#grow = grow;
    this.pages.give({ start: FIRST_ADDRESS, end: size });
  }

  get takenBytes(): number {
    return this.#size - sizeOf(this.pages.free);
  }

  findIndex(key: string): KeptIndex | undefined {
    const index = this.indexes.get(key);
    if (index) index.lastUsed = ++this.#clock;
    return index;
  }

  addIndex(key: string, index: KeptIndex): void {
    index.lastUsed = ++this.#clock;
    this.indexes.set(key, index);
  }

  evict(key: string): void {
    for (const region of this.indexes.get(key)?.regions ?? []) this.pages.give(region);
    this.indexes.delete(key);
  }

  /** Evicts the indexes whose keys have this part: now, or at a later `forget` if a worker still holds them. */
  forget(part: string): void {
    for (const [key, index] of this.indexes) {
      index.isUnwanted ||= key.includes(part);
      if (index.isUnwanted && index.users === 0) this.evict(key);
    }
  }

  /** Takes the first of these steps that can be taken: growing, reclaiming from a worker, evicting an index. */
  #makeRoom(bytes: number): void {
    const last = this.pages.free.at(-1);
    const leastSize = alignUp((last?.end === this.#size ? last.start : this.#size) + bytes, PAGE);
    let refusal: HopkitError | undefined;
    if (leastSize <= MEMORY_LIMIT) {
      const spare = Math.min(Math.max(this.#size / 4, SMALLEST_GROWTH), LARGEST_SPARE_GROWTH);
      refusal = this.#growTo(Math.min(alignUp(leastSize + spare, PAGE), MEMORY_LIMIT)) && this.#growTo(leastSize);
      if (!refusal) return;
    }
    for (const reclaim of this.reclaimers) if (reclaim()) return;

    const unused = [...this.indexes].filter(([, { users }]) => users === 0);
    const needed = this.takenBytes - sizeOf(unused.flatMap(([, { regions }]) => regions)) + bytes;
    // A call that cannot fit anyway costs no index.
    if (needed > MEMORY_LIMIT) throw tooLarge("this call", needed);
    if (unused.length === 0) throw refusal ?? noPieceOf(bytes);
    this.evict(unused.reduce((a, b) => ((a[1].lastUsed ?? 0) <= (b[1].lastUsed ?? 0) ? a : b))[0]);
  }

  /** Returns the runtime's refusal, if any. */
  #growTo(size: number): HopkitError | undefined {
    try {
      this.#grow(size - this.#size);
    } catch (cause) {
      return outOfMemory(size, cause);
    }
    this.pages.give({ start: this.#size, end: size });
    this.#size = size;
    return undefined;
  }
}

function noPieceOf(bytes: number): HopkitError {
  return new HopkitError(
    "TOO_LARGE",
    `this call needs ${Math.ceil(bytes / 2 ** 20)} MiB in one piece, but no piece that large is left of WebAssembly's 4 GiB`,
  );
}
