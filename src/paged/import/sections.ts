// Writes the sections of a paged file, a batch of pages at a time.
import type { Call } from "../../engine/call.js";
import type { Address } from "../../engine/records.js";
import type { NodeTypeBlueprint } from "../../graph/block.js";
import { importerKernels } from "../../kernels.js";
import { labelHash, PAGE_BYTES, type PagedSection } from "../format.js";

const PAGES_AT_A_TIME = 128;

/** Writes all of the bytes at that place in the file, before it returns. */
export type WriteAt = (bytes: Uint8Array, position: number) => void;

export class SectionWriter {
  readonly #pages: Address<Uint8Array>;
  readonly #lanes: Address<BigUint64Array>;
  #section!: PagedSection;
  #nextPage = 0;
  /** The records' bytes that `#pages` holds. */
  #filled = 0;

  constructor(
    private readonly call: Call,
    private readonly salt: bigint,
    private readonly writeAt: WriteAt,
  ) {
    this.#pages = call.allocate(Uint8Array, PAGES_AT_A_TIME * PAGE_BYTES);
    this.#lanes = call.allocate(BigUint64Array, 4);
  }

  start(section: PagedSection): this {
    this.#section = section;
    this.#nextPage = section.firstPage;
    return this;
  }

  /** Takes whole records, which may be a view of the call's memory: this allocates none. */
  append(records: Uint8Array): this {
    const perPage = this.#section.recordsPerPage * this.#section.recordBytes;
    const pages = this.call.view(Uint8Array, this.#pages, PAGES_AT_A_TIME * PAGE_BYTES);
    for (let done = 0; done < records.length; ) {
      const [page, offset] = [Math.floor(this.#filled / perPage), this.#filled % perPage];
      if (offset === 0) pages.fill(0, page * PAGE_BYTES, (page + 1) * PAGE_BYTES);
      const part = records.subarray(done, done + perPage - offset);
      pages.set(part, page * PAGE_BYTES + offset);
      done += part.length;
      this.#filled += part.length;
      if (this.#filled === PAGES_AT_A_TIME * perPage) this.flush();
    }
    return this;
  }

  /** Ends the section, unless the last page is full. */
  flush(): void {
    const { call } = this;
    const count = Math.ceil(this.#filled / (this.#section.recordsPerPage * this.#section.recordBytes));
    const pages = this.#pages as Address as Address<BigUint64Array>;
    call.kernels(importerKernels).sealPages(pages, this.#nextPage, count, this.salt, this.#lanes);
    this.writeAt(call.view(Uint8Array, pages, count * PAGE_BYTES), this.#nextPage * PAGE_BYTES);
    this.#nextPage += count;
    this.#filled = 0;
  }
}

/** The records of a type's table of labels. */
export function hashLabels(
  { offsets, text }: NonNullable<NodeTypeBlueprint["labels"]>,
  { length }: PagedSection,
  salt: bigint,
  isRemoved: (id: number) => boolean,
): Uint32Array {
  const table = new Uint32Array(2 * length);
  const seed = Number(BigInt.asIntN(32, salt));
  for (let id = 0; id < offsets.length - 1; id++) {
    if (isRemoved(id)) continue;
    const hash = labelHash(text, offsets[id], offsets[id + 1], seed);
    let place = hash % length;
    while (table[2 * place + 1] !== 0) place = (place + 1) % length;
    table[2 * place] = hash;
    table[2 * place + 1] = id + 1;
  }
  return table;
}
