// Brings a source's pages to the kernels that wait for them, through a bounded cache in a memory of its own.
import type { ArrayType, TypedArray } from "../check/arrays.js";
import { checkInteger, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { Call } from "../engine/call.js";
import { Memory } from "../engine/memory.js";
import { type Address, NONE } from "../engine/records.js";
import { HopkitError, refusal } from "../errors.js";
import { pagedKernels } from "../kernels.js";
import { damaged } from "./faults.js";
import { PAGE_BYTES, type PagedSection } from "./format.js";
import type { RangeSource } from "./source.js";
import { mergeNearby, pagesAhead, READS_AT_ONCE } from "./stretches.js";

const DEFAULT_MEMORY = 2 ** 28;
/** The rest of the 4 GiB is for calls. */
const LARGEST_CACHE = 2 ** 31;

export const checkMemory = (memory: unknown): number =>
  memory === undefined ? DEFAULT_MEMORY : checkInteger(memory, "memory", 1);

export class PageReader {
  readonly memory: Memory;
  readonly cache: Address<"PageCache">;
  readonly #arrivals: Address<Uint8Array>;
  /** All calls share these, which so bound the reads under way. Each is made when first needed. */
  readonly #buffers: (Uint8Array | undefined)[] = Array(READS_AT_ONCE).fill(undefined);
  readonly #waiting: ((buffer: Uint8Array) => void)[] = [];
  #isClosed = false;

  /** Without a `salt`, pages have no checksums. */
  constructor(
    readonly source: RangeSource,
    memoryBytes: number,
    salt: bigint | undefined,
    private readonly signal: AbortSignal | undefined,
  ) {
    if (source.byteLength / PAGE_BYTES >= INT32_MAX)
      throw new HopkitError("TOO_LARGE", `${source.name} has ${source.byteLength} bytes, but the limit is 8 TiB`);
    const numPages = Math.ceil(Math.min(memoryBytes, source.byteLength, LARGEST_CACHE) / PAGE_BYTES);
    this.memory = Memory.create(numPages * PAGE_BYTES);
    [this.cache, this.#arrivals] = new Call(this.memory).run((call) =>
      call.keep(() => [
        call.kernels(pagedKernels).createPageCache(numPages, salt !== undefined, salt ?? 0n),
        call.allocate(Uint8Array, source.costs.mostBytes),
      ]),
    );
  }

  checkOpen(): void {
    this.signal?.throwIfAborted();
    if (this.#isClosed) throw refusal(`${this.source.name} is closed`);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.source.close();
  }

  /** Runs a call that awaits between its steps. */
  async use<Own extends Call, Result>(call: Own, run: (call: Own) => Promise<Result>): Promise<Result> {
    try {
      this.checkOpen();
      return await run(call);
    } finally {
      call.end();
    }
  }

  /** Resolves once everything that `reads` has asked for is where it was wanted. `readsAhead` also caches what follows it. */
  async deliver(call: Call, reads: Address<"Reads">, readsAhead = false): Promise<void> {
    const kernels = call.kernels(pagedKernels);
    const pages = call.step(() => call.copyList(Int32Array, kernels.listMissingPages(reads)));
    if (pages.length === 0) return;
    const { source } = this;
    const stretches = mergeNearby(pages, source.costs);
    const ahead = readsAhead ? pagesAhead(pages, source.costs) : 0;
    // A lane that fails ends the generator, and so the other lanes. They must all have stopped before the call ends.
    const lanes = Array.from({ length: Math.min(READS_AT_ONCE, pages.length) }, async () => {
      for (const [first, count] of stretches) {
        this.checkOpen();
        const start = first * PAGE_BYTES;
        const length = Math.min((count + ahead) * PAGE_BYTES, source.costs.mostBytes, source.byteLength - start);
        const take = (): void => {
          const bad = kernels.deliverPages(reads, first, count, this.#arrivals);
          if (bad !== NONE) throw damaged(source, `the checksum of page ${bad} is wrong`);
          if (ahead > 0) kernels.offerPages(this.cache, first, Math.floor(length / PAGE_BYTES), this.#arrivals);
        };
        if (source.readNow?.(start, call.view(Uint8Array, this.#arrivals, length))) take();
        else await this.#readLater(call, start, length, take);
      }
    });
    const outcomes = await Promise.allSettled(lanes);
    this.checkOpen();
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Stretches of a section's records, one after another. They must lie within it. */
  readRanges<Values extends TypedArray>(
    Type: ArrayType<Values>,
    section: PagedSection,
    firsts: Float64Array,
    counts: Int32Array,
  ): Promise<Values> {
    const length = (counts.reduce((sum, count) => sum + count, 0) * section.recordBytes) / Type.BYTES_PER_ELEMENT;
    return this.use(new Call(this.memory), async (call) => {
      const [reads, out] = call.step(() => {
        const kernels = call.kernels(pagedKernels);
        const [reads, out] = [
          kernels.createReads(this.cache),
          call.allocate(Uint8Array, length * Type.BYTES_PER_ELEMENT),
        ];
        const written = call.write(records.PagedSection, section);
        kernels.wantRanges(reads, written, call.copyIn(firsts), call.copyIn(counts), counts.length, out);
        return [reads, out];
      });
      await this.deliver(call, reads);
      return call.copyOut(Type, out, length);
    });
  }

  /** The memory may grow meanwhile, and other reads arrive, so this one goes by way of a buffer. */
  async #readLater(call: Call, start: number, length: number, take: () => void): Promise<void> {
    const buffer =
      this.#buffers.length > 0
        ? (this.#buffers.pop() ?? new Uint8Array(this.source.costs.mostBytes))
        : await new Promise<Uint8Array>((resolve) => this.#waiting.push(resolve));
    try {
      this.checkOpen();
      const bytes = buffer.subarray(0, length);
      await this.source.read(start, bytes);
      call.copyTo(this.#arrivals, bytes);
      take();
    } finally {
      const next = this.#waiting.shift();
      if (next) next(buffer);
      else this.#buffers.push(buffer);
    }
  }
}
