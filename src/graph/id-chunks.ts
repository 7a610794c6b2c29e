// Long lists of ids cross into linear memory a chunk at a time, and a kernel checks them there.
import { checkIdsInPlace, type IdRange } from "../check/arrays.js";
import { INT32_MAX } from "../check/values.js";
import type { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { invalid } from "../errors.js";
import { graphKernels } from "../kernels.js";

/** A few arrays of this many ids fit the L2 cache. */
export const CHUNK = 16384;

/** Ids that the readers give to the builders, which free them as the graph grows, so that both are never whole. */
export abstract class IdStream {
  abstract readonly length: number;
  /** Of one chunk. */
  abstract subarray(first: number, last: number): Int32Array;
  abstract releaseBefore(end: number): void;
}

/** Ids that have not been checked, with what they are called in messages. */
export interface BorrowedIds<Ids = Int32Array> {
  ids: Ids;
  name: string;
  range?: IdRange | undefined;
}

/** Copies and checks the chunk that starts at `first`, and returns its length. */
export function copyIdChunk(
  call: Call,
  { ids, name, range }: BorrowedIds<Int32Array | IdStream>,
  first: number,
  to: Address<Int32Array>,
): number {
  const part = ids.subarray(first, first + CHUNK);
  call.copyTo(to, part);
  if (call.kernels(graphKernels).allInRange(to, part.length, 0, range?.count ?? INT32_MAX)) return part.length;
  // Only a failed check is repeated in JavaScript, for its message.
  checkIdsInPlace(ids, name, range);
  throw invalid(name, "was changed while hopkit was reading it");
}
