// The collector frees results in bursts, and glibc then returns that memory to the system, so that the next results
// pay a page fault for every 4 KiB. But it keeps twice the largest block it has seen freed, up to blocks of 32 MiB.
// So a program that makes many large results drops one such block, untouched. Elsewhere that does nothing.

const BLOCK_BYTES = 2 ** 25 - 2 ** 14;
/** Smaller results are already taken from memory that glibc keeps. */
const SMALLEST_COUNTED = 2 ** 17;

let countedBytes = 0;

/** Call it with the size of each result array. */
export function noteResult(bytes: number): void {
  if (bytes < SMALLEST_COUNTED || bytes > BLOCK_BYTES || countedBytes > BLOCK_BYTES) return;
  countedBytes += bytes;
  if (countedBytes > BLOCK_BYTES) new ArrayBuffer(BLOCK_BYTES);
}
