// The owner's side of a worker in a shared memory. The worker posts what it needs, and blocks until the answer is in its
// mailbox. So it holds no lock, and all that it has can be taken back however it ends.
import type { ErrorCode, HopkitError } from "../errors.js";
import type { KeptIndex, Owner } from "./owner.js";
import { MEMORY_LIMIT, type Region } from "./pages.js";

/** Only `take` and `find` are answered. */
export type Ask =
  { take: number; orIfRoomy: number } | { give: Region } | { find: string } | { add: string; index: KeptIndex };

export type Answer = { region: Region } | { address: number | null } | { error: { code: ErrorCode; message: string } };

/** A mailbox holds the length of an answer's JSON, or 0, and then its characters. */
const MAILBOX_WORDS = 512;

export class WorkerAccount {
  readonly mailbox = new Int32Array(new SharedArrayBuffer(4 * MAILBOX_WORDS));
  /** While this is set, the owner may take everything back. */
  #isIdle = true;
  #isEmpty = true;
  readonly #owner: Owner;
  /** By their starts. */
  readonly #regions = new Map<number, Region>();
  readonly #indexes: KeptIndex[] = [];
  readonly #building = new Set<string>();
  #isClosed = false;
  readonly #reclaim = (): boolean => this.#isIdle && !this.#isEmpty && this.#takeAllBack();

  constructor(owner: Owner) {
    this.#owner = owner;
    owner.reclaimers.add(this.#reclaim);
  }

  serve(ask: Ask): void {
    if (this.#isClosed) return;
    if ("take" in ask) this.#take(ask.take, ask.orIfRoomy);
    else if ("find" in ask) this.#find(ask.find);
    else if ("add" in ask) this.#add(ask.add, ask.index);
    else if (this.#regions.delete(ask.give.start)) this.#owner.pages.give(ask.give);
  }

  /** Returns whether the worker must start afresh, being new or having had everything taken back. */
  startJob(): boolean {
    const wasEmpty = this.#isEmpty;
    this.#isIdle = this.#isEmpty = false;
    return wasEmpty;
  }

  /** An index that the job has not finished by now is left to whoever needs it next. */
  endJob({ isLast }: { isLast: boolean }): void {
    this.#isIdle = isLast;
    for (const key of this.#building) this.#stopBuilding(key);
  }

  /** Answers nothing more. */
  close(): void {
    this.#isClosed = true;
    this.#owner.reclaimers.delete(this.#reclaim);
    this.endJob({ isLast: false });
  }

  /** Only once the worker has certainly stopped. */
  release(): void {
    this.#takeAllBack();
  }

  #takeAllBack(): true {
    for (const region of this.#regions.values()) this.#owner.pages.give(region);
    this.#regions.clear();
    for (const index of this.#indexes.splice(0)) index.users--;
    this.#isEmpty = true;
    return true;
  }

  #take(least: number, wanted: number): void {
    const { pages, takenBytes } = this.#owner;
    try {
      const region = pages.take(8 * wanted <= MEMORY_LIMIT - takenBytes ? wanted : least);
      this.#regions.set(region.start, region);
      this.#answer({ region });
    } catch (error) {
      const { code, message } = error as HopkitError;
      this.#answer({ error: { code, message } });
    }
  }

  #find(key: string): void {
    const index = this.#owner.findIndex(key);
    const waiting = this.#owner.building.get(key);
    if (index) {
      this.#hold(index);
      this.#answer({ address: index.address });
    } else if (waiting) {
      waiting.push(() => this.serve({ find: key }));
    } else {
      this.#owner.building.set(key, []);
      this.#building.add(key);
      this.#answer({ address: null });
    }
  }

  #add(key: string, index: KeptIndex): void {
    // If the owner's own thread built it meanwhile, this one stays the worker's.
    if (!this.#owner.indexes.has(key)) {
      for (const { start } of index.regions) this.#regions.delete(start);
      this.#owner.addIndex(key, index);
      this.#hold(index);
    }
    this.#stopBuilding(key);
  }

  #hold(index: KeptIndex): void {
    index.users++;
    this.#indexes.push(index);
  }

  #stopBuilding(key: string): void {
    const waiting = this.#owner.building.get(key) ?? [];
    this.#owner.building.delete(key);
    this.#building.delete(key);
    for (const askAgain of waiting) askAgain();
  }

  #answer(answer: Answer): void {
    const text = JSON.stringify(answer);
    for (let i = 0; i < text.length; i++) this.mailbox[1 + i] = text.charCodeAt(i);
    Atomics.store(this.mailbox, 0, text.length);
    Atomics.notify(this.mailbox, 0);
  }
}
