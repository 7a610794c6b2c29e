// Undoes gzip (RFC 1952) with fflate, since DecompressionStream refuses a file of several members.
import { type FlateError, FlateErrorCode, Gunzip, ZipPassThrough } from "fflate";
import { HopkitError } from "../index.js";
import { type Chunks, slices } from "./chunks.js";
import { badFile } from "./errors.js";

/** Past its first 128 MiB, a gzip file may expand this many times. Real data stays far below it. */
export const MOST_EXPANSION = 200;
export const FREE_EXPANSION_BYTES = 2 ** 27;
/** Deflate expands about 1000 times at most, so a step gives no more than 17 MB. */
const STEP_BYTES = 2 ** 14;
/** Reaches back past the longest header of a member, to the trailer of the one before. */
const RECENT_BYTES = 2 ** 17;
const TRAILER_BYTES = 8;

/** The method and the reserved flags count too, since raw numbers may start with the two magic bytes. */
export const isGzip = (head: Uint8Array): boolean =>
  head[0] === 0x1f && head[1] === 0x8b && (head[2] ?? 8) === 8 && (head[3] ?? 0) < 32;

/** A ZIP entry that goes nowhere, which is how fflate offers CRC-32. */
export const newChecksum = (): ZipPassThrough => Object.assign(new ZipPassThrough(""), { ondata() {} });

/** fflate skips each member's trailer, and so would accept damaged or missing data. This checks them. */
class CheckedGunzip {
  readonly #recent = new Uint8Array(RECENT_BYTES);
  readonly #output: Uint8Array[] = [];
  readonly #gunzip = new Gunzip((chunk) => {
    this.#checksum.push(chunk);
    this.#output.push(chunk);
    this.#inflatedAt = this.#taken;
  });
  #checksum = newChecksum();
  #taken = 0;
  #inflatedAt = 0;
  #isInPadding = false;

  constructor() {
    this.#gunzip.onmember = (offset) => this.#endMember([RECENT_BYTES - (this.#taken - offset) - TRAILER_BYTES]);
  }

  push(step: Uint8Array): Uint8Array[] {
    if (this.#isInPadding) {
      if (step.some((byte) => byte !== 0)) throw new Error("other data follows it");
      return [];
    }
    if (this.#taken - this.#inflatedAt > RECENT_BYTES) throw new Error("a header does not end");
    this.#recent.copyWithin(0, step.length).set(step, RECENT_BYTES - step.length);
    this.#taken += step.length;
    try {
      // A copy, since fflate may keep it.
      this.#gunzip.push(step.slice());
    } catch (error) {
      if ((error as FlateError).code !== FlateErrorCode.InvalidHeader) throw error;
      this.#isInPadding = true;
    }
    return this.#output.splice(0);
  }

  /** Zeros may follow the last trailer, as they do in files written in blocks. */
  end(): void {
    const end = this.#recent.findLastIndex((byte) => byte !== 0) + 1;
    this.#endMember(Array.from({ length: TRAILER_BYTES + 1 }, (_, back) => end - back));
  }

  #endMember(possibleTrailers: number[]): void {
    const checksum = this.#checksum;
    checksum.push(new Uint8Array(), true);
    const fields = new DataView(this.#recent.buffer);
    const isTrailer = (at: number): boolean =>
      at >= 0 &&
      at + TRAILER_BYTES <= RECENT_BYTES &&
      fields.getInt32(at, true) === (checksum.crc | 0) &&
      fields.getInt32(at + 4, true) === (checksum.size | 0);
    if (!possibleTrailers.some(isTrailer)) throw new Error("it does not end in the checksum of its contents");
    this.#checksum = newChecksum();
  }
}

export async function* gunzip(compressed: Chunks, name: string, bytesRead: () => number): Chunks {
  const members = new CheckedGunzip();
  let expanded = 0;
  try {
    for await (const chunk of compressed) {
      for (const step of slices(chunk, STEP_BYTES)) {
        for (const output of members.push(step)) {
          expanded += output.length;
          if (expanded > FREE_EXPANSION_BYTES + MOST_EXPANSION * bytesRead()) {
            throw new HopkitError(
              "TOO_LARGE",
              `${name} expands more than ${MOST_EXPANSION} times, which is the limit; unpack it first if it is sound`,
            );
          }
          yield* slices(output);
        }
      }
    }
    members.end();
  } catch (error) {
    throw error instanceof HopkitError
      ? error
      : badFile({ name }, `its gzip data is damaged or cut short (${(error as Error).message})`);
  }
}
