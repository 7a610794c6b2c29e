// Checks on the counts inside a Parquet file, since the library sets aside memory and loops for whatever they claim.

import type { DataReader } from "hyparquet";
import { HopkitError } from "../../errors.js";
import { viewOf } from "../bytes.js";
import { readVarInt } from "./internals.js";

export type Limits = Record<"checkRows" | "checkPageBytes", (claim: number) => void>;

/** What a file of a given size may unfold to. Files of nothing but constant columns stay below it. */
export function limitsFor(name: string, fileBytes: number): Limits {
  const check = (most: number, what: string) => (claim: number) => {
    if (claim <= most) return;
    const limit = `the limit for a Parquet file of ${fileBytes} bytes is ${most}`;
    throw new HopkitError("TOO_LARGE", `${name} claims ${claim} ${what}, but ${limit}`);
  };
  return {
    checkRows: check(2 ** 24 + 2 ** 12 * fileBytes, "rows"),
    checkPageBytes: check(2 ** 26 + 2 ** 10 * fileBytes, "bytes of memory for one page"),
  };
}

export const readerOf = (bytes: Uint8Array, offset = 0): DataReader => ({ view: viewOf(bytes), offset });

const readCount = (reader: DataReader): number => readVarInt(reader) >>> 0;

const THRIFT = { byte: 3, double: 7, binary: 8, list: 9, struct: 12 };

/** Steps over a footer or a page header, which throws if a list in it claims more items than follow. */
export function skipThrift(reader: DataReader, type = THRIFT.struct): void {
  const nextByte = (): number => reader.view.getUint8(reader.offset++);
  if (type === THRIFT.struct) {
    for (let field = nextByte(); field & 15; field = nextByte()) {
      if (field < 16) readVarInt(reader);
      // A field's type of 1 or 2 is itself the value true or false.
      if ((field & 15) >= THRIFT.byte) skipThrift(reader, field & 15);
    }
  } else if (type === THRIFT.list) {
    const list = nextByte();
    for (let left = list >> 4 === 15 ? readCount(reader) : list >> 4; left > 0; left--) skipThrift(reader, list & 15);
  } else if (type <= THRIFT.byte) {
    nextByte();
  } else {
    const length = type === THRIFT.double ? 8 : readCount(reader);
    if (type >= THRIFT.double) reader.offset += length;
    if (reader.offset > reader.view.byteLength) throw new Error("a header runs past its end");
  }
}

/** Writers fill up their last run, DuckDB to 256 values. */
const MOST_PADDING = 1024;

/** For runs of repeated and of bit-packed values, each `width` bits wide. */
export function checkRuns(bytes: Uint8Array, width: number, count: number): void {
  const reader = readerOf(bytes);
  for (let left = count; left > 0; ) {
    const header = readCount(reader);
    const length = header >>> 1;
    left -= header & 1 ? 8 * length : length;
    reader.offset += header & 1 ? length * width : Math.ceil(width / 8);
    if (left < -MOST_PADDING) throw new Error("a run claims more values than its page");
  }
}

export function checkDeltaHeader({ view, offset }: DataReader, count: number): void {
  const reader = { view, offset };
  const [blockSize, miniblocks, total] = [readVarInt(reader), readVarInt(reader), readVarInt(reader)];
  if (miniblocks > 0 && miniblocks <= Math.min(blockSize, view.byteLength + 256) && total >= count) return;
  throw new Error("a page's deltas do not match its header");
}

const ZSTD = { magic: 0xfd2fb528, mostBlockBytes: 2 ** 17, mostWindowBytes: 2 ** 27, repeated: 1, compressed: 2 };

/** The most that Zstandard frames can expand to, which the library does not hold against the page's own claim. */
export function mostZstdBytes(bytes: Uint8Array): number {
  let at = 0;
  const take = (length: number): number => {
    at += length;
    return bytes.subarray(at - length, at).reduceRight((sum, byte) => sum * 256 + byte, 0);
  };
  let most = 0;
  while (at < bytes.length) {
    if (take(4) !== ZSTD.magic) {
      const skipped = take(4);
      at += skipped;
      continue;
    }
    const flags = take(1);
    const isOneSegment = (flags >> 5) & 1;
    const window = isOneSegment ? 0 : 2 ** (10 + (take(1) >> 3));
    take([0, 1, 2, 4][flags & 3]);
    const declared = take([isOneSegment, 2, 4, 8][flags >> 6]);
    let held = 0;
    for (let block = 0; !(block & 1) && at < bytes.length; ) {
      block = take(3);
      const [kind, size] = [(block >> 1) & 3, block >> 3];
      held += kind === ZSTD.compressed ? ZSTD.mostBlockBytes : size;
      at += kind === ZSTD.repeated ? 1 : size;
    }
    if (flags & 4) take(4);
    most += Math.max(declared, held, window > ZSTD.mostWindowBytes ? window : 0);
  }
  return most;
}
