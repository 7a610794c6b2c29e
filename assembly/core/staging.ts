// Graph kernels wait on memory. Reads that do not depend on each other overlap, so kernels work in blocks and
// give each kind of read a tight pass of its own.
import { Ids, Slice } from "../engine/slice";

/** Below the static data, and never read. */
const DISCARD_ADDRESS: usize = 16;

/** Keeps the compiler from dropping reads that were made only to fill the cache. */
export function discard(sum: i32): void {
  store<i32>(DISCARD_ADDRESS, sum);
}

// These two take four at a time: the fewer instructions per read, the more reads the processor keeps in flight.

/** Brings `values[indices[i]]` into the cache. Wasm has no prefetch instruction. */
export function prefetch<T extends number>(values: Slice<T>, indices: Ids, count: i32): void {
  let sum = 0;
  for (let at = indices.address(0), end = indices.address(count & ~3); at !== end; at += 16) {
    sum += <i32>(
      (values[load<i32>(at)] + values[load<i32>(at, 4)] + values[load<i32>(at, 8)] + values[load<i32>(at, 12)])
    );
  }
  for (let i = count & ~3; i < count; i++) sum += <i32>values[indices[i]];
  discard(sum);
}

/** `out[i] = values[indices[i]]`, where `out` may be `indices`. */
export function gather(values: Ids, indices: Ids, count: i32, out: Ids): void {
  let to = out.address(0);
  for (let at = indices.address(0), end = indices.address(count & ~3); at !== end; at += 16, to += 16) {
    store<i32>(to, values[load<i32>(at)]);
    store<i32>(to, values[load<i32>(at, 4)], 4);
    store<i32>(to, values[load<i32>(at, 8)], 8);
    store<i32>(to, values[load<i32>(at, 12)], 12);
  }
  for (let i = count & ~3; i < count; i++) out[i] = values[indices[i]];
}

/** Reads whose cache lines fit the L2 cache together. */
const SPREAD_BLOCK: i32 = 1024;

/**
 * `gather` for indices that come in clusters. Reads of one cache line would fill the processor's window with a
 * single miss, so each block is done in eight passes, which take every eighth.
 */
export function gatherSpread(values: Ids, indices: Ids, count: i32, out: Ids): void {
  const whole = count & ~31;
  for (let first = 0; first < whole; first += SPREAD_BLOCK) {
    const size = min(SPREAD_BLOCK, whole - first);
    for (let pass = first; pass < first + 8; pass++) {
      let to = out.address(pass);
      for (let at = indices.address(pass), end = indices.address(pass + size); at !== end; at += 128, to += 128) {
        store<i32>(to, values[load<i32>(at)]);
        store<i32>(to, values[load<i32>(at, 32)], 32);
        store<i32>(to, values[load<i32>(at, 64)], 64);
        store<i32>(to, values[load<i32>(at, 96)], 96);
      }
    }
  }
  gather(values, indices.from(whole), count - whole, out.from(whole));
}

export function addToAll(values: Ids, count: i32, amount: i32): void {
  if (amount === 0) return;
  const amounts = i32x4.splat(amount);
  for (let i = 0; i < (count & ~3); i += 4)
    v128.store(values.address(i), i32x4.add(v128.load(values.address(i)), amounts));
  for (let i = count & ~3; i < count; i++) values[i] += amount;
}

/** Writes `first`, `first + 1`, ... It may write three more, into an allocation's spare bytes. */
export function fillAscending(out: Ids, count: i32, first: i32): void {
  let values = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  for (let i = 0; i < count; i += 4) {
    v128.store(out.address(i), values);
    values = i32x4.add(values, i32x4.splat(4));
  }
}

/** Turns counts into the places where their items start. */
export function countsToStarts(counts: Ids, length: i32, first: i32): void {
  for (let i = 0; i < length; i++) {
    const count = counts[i];
    counts[i] = first;
    first += count;
  }
}
