// One call's reads of a paged file. What the cache holds is copied at once, and the rest when the host delivers its page.
// No page is held between the two, so calls can overlap in a cache of any size.
import { RadixOrder } from "../core/radix-order";
import { lowerBound } from "../core/search";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { NONE } from "../graph/graph";
import { PAGE_BYTES, PageCache } from "./cache";

const WORDS_PER_PIECE: i32 = 2;

/** Records of one size, from the start of a page. None lies across two pages. */
@unmanaged
export class PagedSection {
  firstPage: i32;
  recordBytes: i32;
  recordsPerPage: i32;
}

/** Bytes of one page that are waited for. */
@unmanaged
class Piece {
  offset: u16;
  length: u16;
  out: usize;
}

@unmanaged
export class Reads {
  cache: PageCache;
  /** By piece. */
  private pages: List<i32>;
  private pieceWords: List<i32>;
  /** The pieces in order of page. */
  private order: Ids;
  /** The distinct pages, ascending, and where each one's pieces begin in that order. */
  private missing: List<i32>;
  private firsts: List<i32>;

  static create(cache: PageCache): Reads {
    const reads = record<Reads>();
    reads.cache = cache;
    reads.pages = list<i32>();
    reads.pieceWords = list<i32>();
    reads.missing = list<i32>();
    reads.firsts = list<i32>();
    return reads;
  }

  /** Asks for `count` records from number `first` on. `out` must not move until they have come. */
  want(section: PagedSection, first: i64, count: i32, out: usize): void {
    let page = section.firstPage + <i32>(<u64>first / <u64>section.recordsPerPage);
    let place = <i32>(first - <i64>(page - section.firstPage) * section.recordsPerPage);
    for (; count > 0; page++, place = 0) {
      const size = min(count, section.recordsPerPage - place);
      const held = this.cache.find(page);
      if (held !== 0) copyBytes(out, held + place * section.recordBytes, size * section.recordBytes);
      else this.wait(page, place * section.recordBytes, size * section.recordBytes, out);
      out += size * section.recordBytes;
      count -= size;
    }
  }

  wait(page: i32, offset: i32, length: i32, out: usize): void {
    const words = this.pieceWords;
    const piece = changetype<Piece>(words.reserve(WORDS_PER_PIECE).address(words.length));
    piece.offset = <u16>offset;
    piece.length = <u16>length;
    piece.out = out;
    words.length += WORDS_PER_PIECE;
    this.pages.push(page);
  }

  listMissing(): List<i32> {
    const count = this.pages.length;
    const pages = this.pages.data;
    const missing = this.missing;
    missing.length = this.firsts.length = 0;
    if (count === 0) return missing;
    const order = RadixOrder.create(count);
    order.sortBy(pages);
    this.order = order.items;
    const sorted = order.sortedKeys;
    for (let i = 0; i < count; i++) {
      if (i > 0 && sorted[i] === sorted[i - 1]) continue;
      missing.push(sorted[i]);
      this.firsts.push(i);
    }
    this.firsts.push(count);
    this.pages.length = this.pieceWords.length = 0;
    return missing;
  }

  deliver(firstPage: i32, numPages: i32, bytes: Slice<u8>): i32 {
    const missing = this.missing;
    const pieces = changetype<Table<Piece>>(this.pieceWords.data);
    for (let i = lowerBound(missing.data, 0, missing.length, firstPage); i < missing.length; i++) {
      const page = missing.data[i];
      if (page >= firstPage + numPages) break;
      const address = bytes.address((page - firstPage) * PAGE_BYTES);
      if (!this.cache.admit(page, address, missing.length)) return page;
      for (let at = this.firsts.data[i], end = this.firsts.data[i + 1]; at < end; at++) {
        const piece = pieces[this.order[at]];
        copyBytes(piece.out, address + piece.offset, piece.length);
      }
    }
    return NONE;
  }
}

/** Most pieces are one word or two, for which a call to the runtime's copy would be most of the cost. */
function copyBytes(to: usize, from: usize, length: i32): void {
  if (length === 8) store<u64>(to, load<u64>(from));
  else if (length === 16) v128.store(to, v128.load(from));
  else memory.copy(to, from, length);
}

export function createReads(cache: PageCache): Reads {
  return Reads.create(cache);
}

/** Asks for stretches of records, which arrive one after another in `out`. */
export function wantRanges(
  reads: Reads,
  section: PagedSection,
  firsts: Slice<f64>,
  counts: Ids,
  numRanges: i32,
  out: Slice<u8>,
): void {
  for (let i = 0, to = out.address(0); i < numRanges; to += <usize>counts[i] * section.recordBytes, i++)
    reads.want(section, <i64>firsts[i], counts[i], to);
}

/** The pages that have been asked for since the last listing and are not held, ascending. Each must then be delivered. */
export function listMissingPages(reads: Reads): List<i32> {
  return reads.listMissing();
}

/** Takes consecutive pages, of which it uses those that are missing. Returns one that is damaged, or NONE. */
export function deliverPages(reads: Reads, firstPage: i32, numPages: i32, bytes: Slice<u8>): i32 {
  return reads.deliver(firstPage, numPages, bytes);
}
