// A byte of permissions for each byte of a linear memory, in the manner of Serebryany et al., "AddressSanitizer" (2012).

export const Access = { read: 1, vectorRead: 2, bulkRead: 4, write: 8, bulkWrite: 16 } as const;
const WRITES = Access.write | Access.bulkWrite;
/** Marks the element on either side of an array, which only some kernels may read. */
const BESIDE = 32;

const READ_ONLY = Access.read | Access.vectorRead | Access.bulkRead;
const ELEMENT_BYTES = 8;
const SPARE_BYTES = 16;
/** Where `discard` in assembly/core/staging.ts stores its word. */
const DISCARD_ADDRESS = 16;

/** These read one element outside an array on purpose: for slot NONE, or to prefetch a column that is empty. */
const READ_BESIDE_ARRAYS = new Set([
  "walk",
  "samplePinSage",
  "sampleHgt",
  "pickForBudgets",
  "finishHgt",
  "sampleNeighbors",
  "pickNeighbors",
  "inducedSubgraph",
  "relabelOneHop",
  "matchNeighbors",
  "findPartition",
  "splitPartition",
]);

/** What the checks have seen on this thread. hopkit may wrap an error on its way out, so each is noted here too. */
export const monitor = {
  accesses: 0,
  /** A call is stopped once `accesses` passes this. */
  mostAccesses: Number.POSITIVE_INFINITY,
  fault: undefined as Error | undefined,
  isOverBudget: false,
};

export function fault(message: string): never {
  monitor.fault ??= new Error(`bounds check: ${message}`);
  throw monitor.fault;
}

export function overBudget(): never {
  monitor.isOverBudget = true;
  throw new Error("the call needs more time or memory than a fuzz run gives it");
}

export class Shadow {
  /** The export that is running. */
  kernel = "";
  #permissions = new Uint8Array(2 ** 21);

  /** A block's sections have no spare bytes to write to: the next section begins there. */
  allowArray(address: number, bytes: number, { hasSpare }: { hasSpare: boolean }): void {
    const end = address + bytes;
    const behind = Access.vectorRead | (hasSpare ? Access.write : 0);
    this.#set(address - ELEMENT_BYTES, address, BESIDE | Access.vectorRead);
    this.#set(address, end, READ_ONLY | WRITES);
    this.#set(end, end + SPARE_BYTES, behind);
    this.#set(end, end + ELEMENT_BYTES, behind | BESIDE);
  }

  allowStatic(start: number, end: number): void {
    this.#set(start, end, READ_ONLY);
    this.#set(end, end + SPARE_BYTES, Access.vectorRead);
    this.#set(DISCARD_ADDRESS, DISCARD_ADDRESS + 4, Access.write);
  }

  forbidWrites(start: number, end: number): void {
    const permissions = this.#permissions;
    for (let at = start; at < end; at++) permissions[at] &= ~WRITES;
  }

  forbid({ start, end }: { start: number; end: number }): void {
    this.#permissions.fill(0, start, end);
  }

  check(address: number, size: number, access: number): void {
    // A call that was stopped still needs views, to clear its node table.
    if (++monitor.accesses > monitor.mostAccesses && access !== Access.bulkRead) overBudget();
    const permissions = this.#permissions;
    let shared = 0xff;
    for (let at = address; at < address + size && shared !== 0; at++) shared &= permissions[at];
    if (shared & access) return;
    if (access === Access.read && shared & BESIDE && READ_BESIDE_ARRAYS.has(this.kernel)) return;
    const [kind] = Object.entries(Access).find(([, bit]) => bit === access) ?? [];
    fault(`${kind} of ${size} bytes at ${address} in ${this.kernel || "the host"}, ${this.#locate(address, size)}`);
  }

  #locate(address: number, size: number): string {
    const isLive = (at: number): boolean => (this.#permissions[at] & Access.read) !== 0;
    if (isLive(address)) return isLive(address + size - 1) ? "which is read-only" : "which runs off an array's end";
    for (let distance = 1; distance <= 256; distance++) {
      if (isLive(address - distance)) return `${distance - 1} bytes past an array's end`;
      if (isLive(address + distance)) return `${distance} bytes before an array`;
    }
    return "far from any live array";
  }

  #set(start: number, end: number, permissions: number): void {
    if (end > this.#permissions.length) {
      const larger = new Uint8Array(2 * end);
      larger.set(this.#permissions);
      this.#permissions = larger;
    }
    this.#permissions.fill(permissions, start, end);
  }
}
