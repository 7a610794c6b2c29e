// Reads a ZIP archive by its central directory, as in PKWARE's APPNOTE. fflate's own reader checks no checksums.
import { inflateSync } from "fflate";
import { newArray } from "../../check/arrays.js";
import { show } from "../../errors.js";
import { HopkitError } from "../../index.js";
import { badFile } from "../errors.js";
import { FREE_EXPANSION_BYTES, MOST_EXPANSION, newChecksum } from "../gzip.js";

const SIGNATURES = { entry: 0x02014b50, end: 0x06054b50, zip64Locator: 0x07064b50 };
const END_BYTES = 22;
const LONGEST_COMMENT = 65_535;
/** In a field of 32 bits, this says that the value is in the entry's ZIP64 field. */
const IN_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];

interface Entry {
  name: string;
  isEncrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packed: Uint8Array;
}

/** An archive of no files has only its end. */
export const isZip = (head: Uint8Array): boolean =>
  ["PK\x03\x04", "PK\x05\x06"].includes(String.fromCharCode(...head.subarray(0, 4)));

function listEntries(bytes: Uint8Array): Entry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  let end = bytes.length - END_BYTES;
  const earliest = Math.max(0, end - LONGEST_COMMENT);
  while (end >= earliest && u32(end) !== SIGNATURES.end) end--;
  if (end < earliest) throw new Error("it does not end in a list of its files");
  const zip64 = end >= 20 && u32(end - 20) === SIGNATURES.zip64Locator ? u64(end - 12) : undefined;
  const count = zip64 === undefined ? u16(end + 10) : u64(zip64 + 32);
  let at = zip64 === undefined ? u32(end + 16) : u64(zip64 + 48);

  const entries: Entry[] = [];
  while (u32(at) === SIGNATURES.entry) {
    const extras = at + 46 + u16(at + 28);
    const extrasEnd = extras + u16(at + 30);
    let field = extras;
    while (field < extrasEnd && u16(field) !== 1) field += 4 + u16(field + 2);
    const narrow = [u32(at + 24), u32(at + 20), u32(at + 42)];
    let numWide = 0;
    const [size, packedSize, header] = narrow.map((value) =>
      value === IN_ZIP64 ? u64(field + 4 + 8 * numWide++) : value,
    );
    const name = bytes.subarray(at + 46, extras);
    if (u16(header + 26) !== name.length || name.some((byte, i) => byte !== bytes[header + 30 + i]))
      throw new Error("a file is not where it is listed");
    const start = header + 30 + name.length + u16(header + 28);
    entries.push({
      name: new TextDecoder("utf-8", { ignoreBOM: true }).decode(name),
      isEncrypted: (u16(at + 8) & 1) === 1,
      method: u16(at + 10),
      crc: u32(at + 16),
      size,
      packed: bytes.subarray(start, start + packedSize),
    });
    at = extrasEnd + u16(at + 32);
  }
  if (entries.length !== count) throw new Error(`it lists ${entries.length} of its ${count} files`);
  return entries;
}

function unpack({ name, method, crc, size, packed }: Entry): Uint8Array {
  const bytes = method === STORED ? packed : inflateSync(packed, { out: newArray(Uint8Array, size, name) });
  const checksum = newChecksum();
  checksum.push(bytes, true);
  if (checksum.crc >>> 0 !== crc || bytes.length !== size) throw new Error(`${show(name)} does not match its checksum`);
  return bytes;
}

/** Each file's name and bytes, which may be a view of the archive's. */
export function* unzip(input: { name: string }, bytes: Uint8Array): Generator<[string, Uint8Array]> {
  try {
    const entries = listEntries(bytes);
    if (entries.reduce((sum, { size }) => sum + size, 0) > FREE_EXPANSION_BYTES + MOST_EXPANSION * bytes.length) {
      const advice = "save it without compression if it is sound";
      throw new HopkitError(
        "TOO_LARGE",
        `${input.name} expands more than ${MOST_EXPANSION} times, which is the limit; ${advice}`,
      );
    }
    for (const entry of entries) {
      if (entry.isEncrypted || ![STORED, DEFLATED].includes(entry.method))
        throw badFile(input, `${show(entry.name)} is encrypted, or packed with something other than deflate`);
      yield [entry.name, unpack(entry)];
    }
  } catch (error) {
    if (error instanceof HopkitError) throw error;
    const reason = error instanceof RangeError ? "it points past its own end" : (error as Error).message;
    throw badFile(input, `its ZIP data is damaged or cut short (${reason})`);
  }
}
