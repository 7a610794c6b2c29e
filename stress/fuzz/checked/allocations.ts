// Makes calls keep their memory's shadow up to date, put red zones round each allocation, and poison what they hand out.
import type { ArrayType, TypedArray } from "../../../src/check/arrays.js";
import { Call } from "../../../src/engine/call.js";
import { Memory } from "../../../src/engine/memory.js";
import { MEMORY_LIMIT } from "../../../src/engine/pages.js";
import type { Address } from "../../../src/engine/records.js";
import { shadowOf } from "./module.js";
import { Access, fault, overBudget } from "./shadow.js";

const RED_ZONE_BYTES = 128;
/** Far out of range as an index, and neither zero nor NaN as a float. */
const POISON = 0x5a;
const MOST_BYTES = 2 ** 28;

const { allocateBytes, release, view } = Call.prototype;
const { empty } = Memory.prototype;
const used = new WeakSet<Memory>();

export function allocateGuarded(call: Call, bytes: number, options: { hasSpare: boolean }): Address {
  if (!Number.isInteger(bytes) || bytes < 0) fault(`an allocation of ${bytes} bytes`);
  // What cannot fit at all goes on to be refused.
  if (bytes > MOST_BYTES && bytes < MEMORY_LIMIT) overBudget();
  const size = bytes + 2 * RED_ZONE_BYTES;
  const start = allocateBytes.call(call, size);
  if (start > 2 * MOST_BYTES) overBudget();
  // A large graph's block is the first thing in a new memory, and counts on that being zero.
  if (used.has(call.memory)) new Uint8Array(call.memory.data.buffer, start, size).fill(POISON);
  used.add(call.memory);
  shadowOf(call).allowArray(start + RED_ZONE_BYTES, bytes, options);
  return (start + RED_ZONE_BYTES) as Address;
}

Call.prototype.allocateBytes = function (bytes: number): number {
  return allocateGuarded(this, bytes, { hasSpare: true });
};

Call.prototype.release = function (address: number): void {
  release.call(this, address - RED_ZONE_BYTES);
};

Call.prototype.view = function <Instance extends TypedArray>(
  Type: ArrayType<Instance>,
  address: Address,
  length: number,
): Instance {
  shadowOf(this).check(address >>> 0, length * Type.BYTES_PER_ELEMENT, Access.bulkRead);
  return view.call(this, Type, address, length) as Instance;
};

Memory.prototype.empty = function (): void {
  empty.call(this);
  const { pages } = this.owner;
  const give = pages.give.bind(pages);
  for (const region of pages.free) shadowOf(this).forbid(region);
  pages.give = (region) => {
    shadowOf(this).forbid(region);
    give(region);
  };
};
