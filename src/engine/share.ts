// Moves a memory's contents to one that other threads can work in, which needs the second build of the kernels.

import sharedBuild from "../../build/shared.wasm";
import { unpackWasm } from "./embedded.js";
import { type Memory, newSharedMemory, type Shared } from "./memory.js";
import { FIRST_ADDRESS } from "./owner.js";
import { copyInPieces, pacer } from "./pace.js";
import { PAGE } from "./pages.js";

let sharedModule: WebAssembly.Module | undefined;
const moves = new WeakMap<Memory, Promise<Shared | undefined>>();

/** @internal */
export function canShare(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

/** @internal Undefined if the runtime will not share memory. The memory can be used meanwhile, and keeps its addresses. */
export function share(memory: Memory): Promise<Shared | undefined> {
  if (!canShare()) return Promise.resolve(undefined);
  const move =
    moves.get(memory) ??
    // Workers can still be given copies where the build cannot be compiled or the memory is refused.
    moveToShared(memory).catch(() => void moves.delete(memory));
  moves.set(memory, move);
  return move;
}

async function moveToShared(memory: Memory): Promise<Shared> {
  const { owner } = memory;
  sharedModule ??= new WebAssembly.Module(unpackWasm(sharedBuild));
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

  const shared = { module: sharedModule, wasm };
  memory.attach(shared);
  return shared;
}
