// A worker's side of worker-account.ts. It keeps what it is given, so that a job like the last asks for nothing.
import { HopkitError } from "../errors.js";
import { Memory, type Shared } from "./memory.js";
import type { KeptIndex, Supply } from "./owner.js";
import { type Allocator, Pages, type Region, sizeOf } from "./pages.js";
import type { Answer, Ask } from "./worker-account.js";

const FIRST_SCRATCH_BYTES = 2 ** 22;
/** More scratch than this goes back to the owner after each call, for other threads to use. */
const MOST_HELD_BYTES = 2 ** 28;

class WorkerSupply implements Supply {
  scratch = this.#newScratch();
  readonly lasting: Allocator = {
    take: (bytes) => this.#take(bytes, bytes),
    give: (region) => this.post({ give: region }),
  };
  readonly #held: Region[] = [];
  readonly #indexes = new Map<string, KeptIndex>();

  constructor(
    private readonly memory: Memory,
    private readonly mailbox: Int32Array,
    private readonly post: (ask: Ask) => void,
  ) {}

  findIndex(key: string): KeptIndex | undefined {
    if (!this.#indexes.has(key)) {
      const { address } = this.#ask<{ address: number | null }>({ find: key });
      if (address !== null) this.#indexes.set(key, { address, regions: [], users: 0 });
    }
    return this.#indexes.get(key);
  }

  addIndex(key: string, index: KeptIndex): void {
    this.post({ add: key, index });
    this.#indexes.set(key, index);
  }

  endCall(): void {
    if (sizeOf(this.#held) <= MOST_HELD_BYTES) return;
    for (const region of this.#held.splice(0)) this.lasting.give(region);
    this.scratch = this.#newScratch();
  }

  #newScratch(): Pages {
    return new Pages((bytes) => {
      const region = this.#take(bytes, Math.max(bytes, FIRST_SCRATCH_BYTES, sizeOf(this.#held)));
      this.#held.push(region);
      this.scratch.give(region);
    });
  }

  #take(bytes: number, orIfRoomy: number): Region {
    return this.#ask<{ region: Region }>({ take: bytes, orIfRoomy }).region;
  }

  #ask<Expected extends Answer>(ask: Ask): Expected {
    const { mailbox } = this;
    Atomics.store(mailbox, 0, 0);
    this.post(ask);
    // An answer that came before the wait began may have its notification arrive in the next wait.
    while (Atomics.load(mailbox, 0) === 0) Atomics.wait(mailbox, 0, 0);
    const answer: Answer = JSON.parse(String.fromCharCode(...mailbox.subarray(1, 1 + mailbox[0])));
    if ("error" in answer) throw new HopkitError(answer.error.code, answer.error.message);
    this.memory.grow(0);
    return answer as Expected;
  }
}

/** @internal A shared memory as a worker sees it. */
export function joinMemory(shared: Shared, mailbox: Int32Array, post: (ask: Ask) => void): Memory {
  const memory = new Memory();
  memory.attach(shared);
  memory.supply = new WorkerSupply(memory, mailbox, post);
  return memory;
}
