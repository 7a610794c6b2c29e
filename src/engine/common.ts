// Memories that several small graphs have copies in. Runtimes allow few live memories (Chromium 124), so only large
// graphs get their own.
import { HopkitError } from "../errors.js";
import { Call } from "./call.js";
import { Memory } from "./memory.js";

/** A common memory is full once its copies and their indexes pass this. */
const FULL_BYTES = 48 * 2 ** 20;
/** One whose scratch went past this is left to the collector, so that one huge call is not paid for ever after. */
const MOST_SCRATCH_BYTES = 128 * 2 ** 20;

export class CommonMemory {
  /** What each graph has in the memory now. */
  copies = new WeakMap<object, unknown>();
  #memory: Memory | undefined;
  readonly #emptiesWhenFull: boolean;

  constructor({ emptiesWhenFull }: { emptiesWhenFull: boolean }) {
    this.#emptiesWhenFull = emptiesWhenFull;
  }

  get memory(): Memory {
    this.#memory ??= Memory.create(0);
    return this.#memory;
  }

  get isFull(): boolean {
    return this.#memory !== undefined && this.#memory.owner.takenBytes > FULL_BYTES;
  }

  use<Result>(run: (memory: Memory) => Result): Result {
    const { memory } = this;
    try {
      return run(memory);
    } finally {
      // A caller's getter or iterator may have called hopkit from within another call.
      if (!memory.call) this.#tidy(memory);
    }
  }

  #tidy(memory: Memory): void {
    const { pages, takenBytes } = memory.owner;
    if (pages.peak - takenBytes > MOST_SCRATCH_BYTES) this.#memory = undefined;
    else if (this.#emptiesWhenFull && takenBytes > FULL_BYTES) memory.empty();
    else return;
    this.copies = new WeakMap();
  }
}

/** For calls that have no graph, and for graphs that may soon be dropped. */
export const passing = new CommonMemory({ emptiesWhenFull: true });

let lasting: CommonMemory | undefined;

/**
 * For graphs that would be dear to copy and index again. A full one takes no more of them, and lives for as long as
 * any that it has.
 */
export function lastingMemory(): CommonMemory {
  if (!lasting || lasting.isFull) lasting = new CommonMemory({ emptiesWhenFull: false });
  // Chromium refuses a memory once it has too many.
  return ifGranted(() => lasting?.memory) ? lasting : passing;
}

/** Undefined if the runtime refuses the new memory. `passing` is made first, so that it is there to fall back on. */
export function ifGranted<Result>(create: () => Result): Result | undefined {
  passing.memory;
  try {
    return create();
  } catch (error) {
    if (error instanceof HopkitError && error.code === "TOO_LARGE") return undefined;
    throw error;
  }
}

/** Runs kernels that need no graph. */
export function withScratch<Result>(run: (call: Call) => Result): Result {
  return passing.use((memory) => new Call(memory).run(run));
}

const LARGEST_SPARE_BYTES = 16 * 2 ** 20;
let spare: Memory | undefined;

/** For work that awaits between kernels, and so cannot leave other calls a tidy memory. */
export async function withOwnScratch<Result>(run: (call: Call) => Promise<Result>): Promise<Result> {
  const memory = spare ?? Memory.create(0);
  spare = undefined;
  const call = new Call(memory);
  memory.call = call;
  // Work that has failed may not have stopped yet, so only after success is the memory used again.
  const result = await run(call);
  if (memory.owner.pages.peak <= LARGEST_SPARE_BYTES) {
    memory.empty();
    spare = memory;
  }
  return result;
}
