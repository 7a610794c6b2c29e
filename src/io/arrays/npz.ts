// An NPZ file is a ZIP archive of NPY files. fflate packs and unpacks it.

import { type UnzipFileInfo, unzipSync, Zip, ZipPassThrough } from "fflate";
import { HopkitError, show } from "../../errors.js";
import { startsWith, viewOf } from "../bytes.js";
import { badFile } from "../errors.js";

/** One-hot features pack as tightly as deflate can, so their ratio does not tell them from a bomb. Only size does. */
const FREE_EXPANSION_BYTES = 2 ** 32;
const MOST_EXPANSION = 200;

/** A ZIP file without the ZIP64 extension holds no more. */
const MOST_ARRAYS = 65_535;
const MOST_BYTES = 2 ** 32 - 1;
/** Room for an array's NPY header and its ZIP records, beside its name. */
const MOST_OVERHEAD_BYTES = 1024;

/** Where things are in a file's record in the archive's directory, as in section 4.3.12 of PKWARE's APPNOTE. */
const RECORD = {
  signature: 0x02014b50,
  crc: 16,
  nameLength: 28,
  extraLength: 30,
  commentLength: 32,
  header: 42,
  name: 46,
};
const NAME_IN_HEADER = 30;
const IN_ZIP64 = 0xffffffff;

/** An archive of no files has only its end. */
export const isZip = (head: Uint8Array): boolean => startsWith(head, "PK\x03\x04") || startsWith(head, "PK\x05\x06");

/** fflate offers CRC-32 only as part of a file to be packed. */
export function crcOf(bytes: Uint8Array): number {
  const file = Object.assign(new ZipPassThrough(""), { ondata() {} });
  file.push(bytes, true);
  return file.crc >>> 0;
}

/** fflate checks neither checksums nor names, so each file is held against its record, from the last back. */
function checkedAndNamed(archive: Uint8Array, files: Uint8Array[]): [string, Uint8Array][] {
  if (files.length === 0 && archive[2] === 3) throw new Error("it lists none of its files");
  const view = viewOf(archive);
  let at = archive.length - RECORD.name;
  const u16 = (field: number): number => view.getUint16(at + field, true);
  const u32 = (field: number): number => view.getUint32(at + field, true);
  const recordBytes = (): number =>
    RECORD.name + u16(RECORD.nameLength) + u16(RECORD.extraLength) + u16(RECORD.commentLength);
  // A size may have the signature's value, but only a record is followed by the "PK" of the next.
  const isRecord = (): boolean =>
    u32(0) === RECORD.signature && archive[at + recordBytes()] === 0x50 && archive[at + recordBytes() + 1] === 0x4b;
  const named = files.toReversed().map((bytes): [string, Uint8Array] => {
    do at--;
    while (at >= 0 && !isRecord());
    if (at < 0) throw new Error("its list of files is broken");
    const listed = archive.subarray(at + RECORD.name, at + RECORD.name + u16(RECORD.nameLength));
    const name = new TextDecoder("utf-8", { ignoreBOM: true }).decode(listed);
    if (u32(RECORD.crc) !== crcOf(bytes)) throw new Error(`${show(name)} does not match its checksum`);
    const header = u32(RECORD.header);
    if (header !== IN_ZIP64 && listed.some((byte, i) => byte !== archive[header + NAME_IN_HEADER + i]))
      throw new Error(`${show(name)} is not where it is listed`);
    return [name, bytes];
  });
  return named.reverse();
}

/** Each file's name and bytes, in the archive's order. */
export function unzip(input: { name: string }, archive: Uint8Array): [string, Uint8Array][] {
  const names = new Set<string>();
  let numBytes = 0;
  function listOnly({ name, size, originalSize }: UnzipFileInfo): false {
    if (names.has(name)) throw badFile(input, `it has two files named ${show(name)}`);
    names.add(name);
    numBytes += Math.max(size, originalSize);
    return false;
  }
  try {
    unzipSync(archive, { filter: listOnly });
    if (numBytes > FREE_EXPANSION_BYTES + MOST_EXPANSION * archive.length) {
      const limit = `4 GiB plus ${MOST_EXPANSION} times its size`;
      throw new HopkitError("TOO_LARGE", `${input.name} unpacks to ${numBytes} bytes, but the limit is ${limit}`);
    }
    const unpacked = unzipSync(archive);
    return checkedAndNamed(
      archive,
      Array.from(names, (name) => unpacked[name]),
    );
  } catch (error) {
    if (error instanceof HopkitError) throw error;
    if (error instanceof RangeError)
      throw new HopkitError("TOO_LARGE", `${input.name} unpacks to ${numBytes} bytes, and there is no room for them`);
    throw badFile(input, `its ZIP data is damaged or cut short (${(error as Error).message})`);
  }
}

/** Counts the arrays of a file to be written, and refuses the first that does not fit. `advice` says what to do then. */
export function npzLimit(advice: string): (name: string, byteLength: number) => void {
  let [numArrays, numBytes] = [0, 0];
  return (name, byteLength) => {
    // A name is stored twice, in up to three bytes a character.
    numBytes += byteLength + 6 * name.length + MOST_OVERHEAD_BYTES;
    if (++numArrays > MOST_ARRAYS || numBytes > MOST_BYTES)
      throw new HopkitError("TOO_LARGE", `an NPZ file holds at most ${MOST_ARRAYS} arrays and 4 GiB; ${advice}`);
  };
}

/** Writes an uncompressed NPZ file. Each method gives the bytes that come next in it. */
export class NpzWriter {
  readonly #written: Uint8Array[] = [];
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.#written.push(chunk);
  });

  add(name: string, npy: Uint8Array): Uint8Array[] {
    const file = new ZipPassThrough(`${name}.npy`);
    // A fixed date, so that the same arrays give the same file.
    file.mtime = new Date(2000, 0, 1);
    this.#zip.add(file);
    file.push(npy, true);
    return this.#written.splice(0);
  }

  end(): Uint8Array[] {
    this.#zip.end();
    return this.#written;
  }
}
