export const PAGE = 65536;
/** The last page stays out of use, so that no address sum in a kernel wraps. */
export const MEMORY_LIMIT = 2 ** 32 - PAGE;

/** Consecutive bytes of a linear memory. Both ends are multiples of 16. */
export interface Region {
  readonly start: number;
  readonly end: number;
}

export interface Allocator {
  /** Throws `TOO_LARGE` if there is no room. */
  take(bytes: number): Region;
  give(region: Region): void;
}

export function alignUp(bytes: number, alignment = 16): number {
  return Math.ceil(bytes / alignment) * alignment;
}

export function sizeOf(regions: Iterable<Region>): number {
  let bytes = 0;
  for (const { start, end } of regions) bytes += end - start;
  return bytes;
}

/** Hands out the lowest free region that fits, since low pages have been touched before and so cost no page fault. */
export class Pages implements Allocator {
  /** In order, and never adjacent. */
  readonly free: Region[] = [];
  /** The end of the highest region ever taken. */
  peak = 0;
  readonly #makeRoom: (bytes: number) => void;

  /** `makeRoom` is called until `bytes` fit. It must give some region, or throw. */
  constructor(makeRoom: (bytes: number) => void) {
    this.#makeRoom = makeRoom;
  }

  take(bytes: number): Region {
    const { free } = this;
    for (; ; this.#makeRoom(bytes)) {
      for (let i = 0; i < free.length; i++) {
        const { start, end } = free[i];
        if (end - start < bytes) continue;
        if (end - start === bytes) free.splice(i, 1);
        else free[i] = { start: start + bytes, end };
        this.peak = Math.max(this.peak, start + bytes);
        return { start, end: start + bytes };
      }
    }
  }

  give({ start, end }: Region): void {
    const { free } = this;
    let next = 0;
    while (next < free.length && free[next].start < start) next++;
    const joinsPrevious = next > 0 && free[next - 1].end === start;
    const joinsNext = next < free.length && free[next].start === end;
    const joined = { start: joinsPrevious ? free[next - 1].start : start, end: joinsNext ? free[next].end : end };
    const numReplaced = Number(joinsPrevious) + Number(joinsNext);
    if (numReplaced === 1) free[next - Number(joinsPrevious)] = joined;
    else free.splice(next - Number(joinsPrevious), numReplaced, joined);
  }
}
