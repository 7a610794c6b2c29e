// Decides which linear memory a graph or a point index lies in. docs/architecture.md states the policy.
import { HopkitError } from "../errors.js";
import { Call } from "./call.js";
import { Memory } from "./memory.js";

/** Runtimes allow few live memories (Chromium 124), so whatever is smaller than this shares the common one. */
const SMALLEST_OWN_BYTES = 4 * 2 ** 20;
/** The common memory is emptied once its newcomers outweigh the copies that came back by this much. */
const MOST_NEW_BYTES = 48 * 2 ** 20;
/** It is also emptied once its idle pages outweigh its copies by this much, so that one huge call is not paid for ever after. */
const MOST_IDLE_BYTES = 128 * 2 ** 20;
/** It takes no more copies beyond this, which leaves the rest of its 4 GiB for calls. */
const FULL_BYTES = 2 ** 30;

interface Copy<Placed = unknown> {
  readonly memory: Memory;
  readonly placed: Placed;
  readonly hasComeBack: boolean;
}

let common: Memory | undefined;
/** By the graph or index that each is a copy of. Only these keep a full memory alive. */
let copies = new WeakMap<object, Copy>();
const everCopied = new WeakSet<object>();
/** The bytes of newcomers, less those of the copies that came back. Both include their indexes. */
let newBytes = 0;
/** A caller's getter or iterator may call hopkit from within another call. */
let depth = 0;

function commonMemory(): Memory {
  common ??= Memory.create(0);
  return common;
}

/** Undefined if the runtime refuses the memory that `create` asks for. The common one is made first, to fall back on. */
export function ifGranted<Result>(create: () => Result): Result | undefined {
  commonMemory();
  try {
    return create();
  } catch (error) {
    if (error instanceof HopkitError && error.code === "TOO_LARGE") return undefined;
    throw error;
  }
}

/** Undefined for something that is to stay an ordinary buffer, and be used through `withCopy`. */
export function ownMemory(bytes: number): Memory | undefined {
  return bytes < SMALLEST_OWN_BYTES ? undefined : ifGranted(() => Memory.create(bytes));
}

function useCommon<Result>(memory: Memory, hasComeBack: boolean, run: () => Result): Result {
  const takenBefore = memory.owner.takenBytes;
  depth++;
  try {
    return run();
  } finally {
    if (--depth === 0) {
      const { pages, takenBytes } = memory.owner;
      newBytes += hasComeBack ? takenBefore - takenBytes : takenBytes - takenBefore;
      const isIdle = pages.peak - takenBytes > takenBytes + MOST_IDLE_BYTES;
      if (isIdle || newBytes > MOST_NEW_BYTES) {
        // Pages that have been touched are cheaper than new ones, but only dropping a memory gives them back.
        if (memory === common && pages.peak <= MOST_IDLE_BYTES) memory.empty();
        else common = undefined;
        copies = new WeakMap();
        newBytes = 0;
      } else if (memory === common && takenBytes > FULL_BYTES) common = ifGranted(() => Memory.create(0)) ?? common;
    }
  }
}

/** Runs kernels on the common memory's copy of `original`, which `place` makes if there is none. */
export function withCopy<Placed, Result>(
  original: object,
  place: (memory: Memory) => Placed,
  run: (placed: Placed, memory: Memory) => Result,
): Result {
  const known = copies.get(original) as Copy<Placed> | undefined;
  const memory = known?.memory ?? commonMemory();
  const hasComeBack = known?.hasComeBack ?? everCopied.has(original);
  return useCommon(memory, hasComeBack, () => {
    if (known) return run(known.placed, memory);
    const placed = place(memory);
    copies.set(original, { memory, placed, hasComeBack });
    everCopied.add(original);
    return run(placed, memory);
  });
}

/** Runs kernels that need no graph. */
export function withScratch<Result>(run: (call: Call) => Result): Result {
  const memory = commonMemory();
  return useCommon(memory, false, () => new Call(memory).run(run));
}

/** For work that awaits between kernels, while other calls may empty the common memory. */
export async function withOwnScratch<Result>(run: (call: Call) => Promise<Result>): Promise<Result> {
  const memory = Memory.create(0);
  const call = new Call(memory);
  memory.call = call;
  return run(call);
}
