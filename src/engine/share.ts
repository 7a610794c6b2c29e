// Moves a memory's contents to one that other threads can work in.

import { type Memory, newSharedMemory, type Shared } from "./memory.js";
import { moduleOf, type Subject } from "./module.js";
import { FIRST_ADDRESS } from "./owner.js";
import { copyInPieces, pacer } from "./pace.js";
import { PAGE } from "./pages.js";

const moves = new WeakMap<Memory, Promise<Shared | undefined>>();

/** @internal */
export function canShare(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

/**
 * @internal Undefined if the runtime will not share memory, or compile `subject` for it.
 * The memory can be used meanwhile, and keeps its addresses.
 */
export function share(memory: Memory, subject: Subject): Promise<Shared | undefined> {
  if (!canShare()) return Promise.resolve(undefined);
  const move =
    moves.get(memory) ??
    // Workers can still be given copies where the kernels cannot be compiled or the memory is refused.
    moveToShared(memory, subject).catch(() => void moves.delete(memory));
  moves.set(memory, move);
  return move;
}

async function moveToShared(memory: Memory, subject: Subject): Promise<Shared> {
  const { owner } = memory;
  // A host that will not compile must say so now, while the memory can still stay as it is.
  moduleOf(subject, true);
  const size = memory.data.byteLength;
  const wasm = newSharedMemory(size, owner.takenBytes);
  const copy = (start: number, end: number): void =>
    new Uint32Array(wasm.buffer, start).set(new Uint32Array(memory.data.buffer, start, (end - start) / 4));

  // What is taken never changes between calls, so only the indexes that are built meanwhile need a second look.
  const copied = new Set(owner.indexes.values());
  const pause = pacer();
  let start = FIRST_ADDRESS;
  for (const free of [...owner.pages.free, { start: size, end: size }]) {
    await copyInPieces(start, free.start, copy, pause);
    start = free.end;
  }
  wasm.grow((memory.data.byteLength - size) / PAGE);
  for (const index of owner.indexes.values())
    if (!copied.has(index)) for (const region of index.regions) copy(region.start, region.end);

  memory.attach(wasm);
  return wasm;
}
