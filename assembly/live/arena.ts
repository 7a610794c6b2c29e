// Hands out ranges of an array, and takes them back. Ranges come in two sizes per doubling, and each size has a list of
// free ones, so nothing is ever compacted: Wilson et al., "Dynamic Storage Allocation: A Survey and Critical Review" (1995).
import { Ids, record, uninitialized } from "../engine/slice";
import { NONE } from "../graph/graph";

const NUM_CLASSES: i32 = 60;

/** 1, 2, 3, 4, 6, 8, 12 and so on. */
function sizeOf(sizeClass: i32): i32 {
  return sizeClass === 0 ? 1 : (3 - (sizeClass & 1)) << ((sizeClass - 1) >> 1);
}

function largestClassIn(size: i32): i32 {
  const power = max(0, 2 * (31 - clz(size)) - 1);
  return power + i32(sizeOf(power + 1) <= size);
}

/** The size of the range that holds `count` items. */
export function roomFor(count: i32): i32 {
  return count <= 1 ? 1 : sizeOf(largestClassIn(count - 1) + 1);
}

@unmanaged
export class Arena {
  /** Nothing from here on has been handed out. The host grows the array before a change, so that none fails half way. */
  top: i32;
  capacity: i32;
  /** The array itself. A free range's first word is the next free range of its size. */
  words: Ids;
  heads: Ids;
  // What is left of the last free range that was too large. Cutting the next ones from it keeps them side by side, and
  // does not grind large ranges into small ones, as with the designated victim of Lea's malloc.
  restBegin: i32;
  restEnd: i32;

  /** `size` is from `roomFor`. Gives NONE if there is no room. */
  take(size: i32): i32 {
    for (let sizeClass = largestClassIn(size); sizeClass < NUM_CLASSES; sizeClass++) {
      const begin = this.heads[sizeClass];
      if (begin !== NONE) {
        this.heads[sizeClass] = this.words[begin];
        if (sizeOf(sizeClass) === size) return begin;
        this.give(this.restBegin, this.restEnd);
        this.restBegin = begin;
        this.restEnd = begin + sizeOf(sizeClass);
      }
      if (size <= this.restEnd - this.restBegin) {
        this.restBegin += size;
        return this.restBegin - size;
      }
    }
    if (size > this.capacity - this.top) return NONE;
    this.top += size;
    return this.top - size;
  }

  give(begin: i32, end: i32): void {
    while (begin < end) {
      const sizeClass = largestClassIn(end - begin);
      this.words[begin] = this.heads[sizeClass];
      this.heads[sizeClass] = begin;
      begin += sizeOf(sizeClass);
    }
  }
}

export function createArena(top: i32): Arena {
  const arena = record<Arena>();
  arena.top = top;
  arena.heads = uninitialized<i32>(NUM_CLASSES);
  for (let sizeClass = 0; sizeClass < NUM_CLASSES; sizeClass++) arena.heads[sizeClass] = NONE;
  return arena;
}
