// The pages of a file that are held in memory. It is a four-way set-associative cache, as a processor's is, so a look-up
// is one vector comparison, and a file that fits loses no page.
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { checksumWith } from "../graph/checksum";

export const PAGE_BYTES: i32 = 4096;
/** The words of a page before its checksum. */
const PAYLOAD_WORDS: i32 = PAGE_BYTES / 8 - 1;
const WAYS: i32 = 4;
/** Of pages that come in a flood, one in this many takes the place of another. */
const FLOOD_SHARE: i32 = 32;

/** What a page's last word must be. The salt tells one file from another, and the number one place from another. */
export function pageChecksum(page: Slice<u64>, pageNumber: i32, salt: u64, lanes: Slice<u64>): u64 {
  return checksumWith(lanes, page, PAYLOAD_WORDS) ^ (salt + <u64>pageNumber);
}

@unmanaged
export class PageCache {
  salt: u64;
  /** False for a file of another format, whose pages are all payload. */
  hasChecksums: bool;
  numSets: i32;
  /** By slot: its page's number plus one, or 0. */
  tags: Ids;
  slots: Slice<u8>;
  lanes: Slice<u64>;
  numEvicted: i32;
  numFlooded: i32;

  /** 0 if the page is not held. */
  @inline find(page: i32): usize {
    const first = <i32>(<u32>page % <u32>this.numSets) * WAYS;
    const matches = i32x4.bitmask(i32x4.eq(v128.load(this.tags.address(first)), i32x4.splat(page + 1)));
    return matches === 0 ? 0 : this.addressOf(first + ctz(matches));
  }

  /**
   * Keeps a page that has just been read, or gives false if it is damaged. More pages at once than the cache holds would
   * only push out each other, and those that every call needs, so few of them are kept.
   */
  admit(page: i32, bytes: usize, numAtOnce: i32): bool {
    const words = changetype<Slice<u64>>(bytes);
    if (this.hasChecksums && words[PAYLOAD_WORDS] !== pageChecksum(words, page, this.salt, this.lanes)) return false;
    if (this.find(page) !== 0) return true;
    const first = (page % this.numSets) * WAYS;
    const empty = i32x4.bitmask(i32x4.eq(v128.load(this.tags.address(first)), i32x4.splat(0)));
    if (empty === 0 && numAtOnce > this.numSets * WAYS && ++this.numFlooded % FLOOD_SHARE !== 0) return true;
    // The top bits of a multiplicative hash stand in for a random way, so that no pattern of reads is the worst.
    const slot = first + (empty !== 0 ? ctz(empty) : (++this.numEvicted * 0x61c88647) >>> 30);
    this.tags[slot] = page + 1;
    memory.copy(this.addressOf(slot), bytes, PAGE_BYTES);
    return true;
  }

  @inline private addressOf(slot: i32): usize {
    return changetype<usize>(this.slots) + <usize>slot * PAGE_BYTES;
  }
}

export function createPageCache(numPages: i32, hasChecksums: bool, salt: u64): PageCache {
  const cache = record<PageCache>();
  cache.salt = salt;
  cache.hasChecksums = hasChecksums;
  cache.numSets = max((numPages + WAYS - 1) / WAYS, 1);
  cache.tags = zeros<i32>(cache.numSets * WAYS);
  cache.slots = uninitialized<u8>(<f64>cache.numSets * WAYS * PAGE_BYTES);
  cache.lanes = uninitialized<u64>(4);
  return cache;
}

/** Takes consecutive pages that no one has asked for yet. They count as a flood, and damaged ones are passed over. */
export function offerPages(cache: PageCache, firstPage: i32, numPages: i32, bytes: Slice<u8>): void {
  for (let i = 0; i < numPages; i++) cache.admit(firstPage + i, bytes.address(i * PAGE_BYTES), i32.MAX_VALUE);
}
