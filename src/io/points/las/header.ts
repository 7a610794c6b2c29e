// The header of a LAS or LAZ file and its variable-length records, by ASPRS's LAS Specification 1.4.

import { HopkitError, plural } from "../../../errors.js";
import { viewOf } from "../../bytes.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";

/** The size of a point in each point format, without extra bytes. */
export const POINT_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const LEAST_HEADER_BYTES = 227;
export const HEADER_BYTES_1_4 = 375;
export const VLR_BYTES = 54;
const EVLR_BYTES = 60;

export type Axis = Record<"scale" | "offset" | "least" | "most", number>;

export interface LasFile {
  input: Input;
  bytes: Uint8Array;
  version: string;
  format: number;
  isCompressed: boolean;
  pointBytes: number;
  count: number;
  /** The points lie between these bytes. */
  start: number;
  end: number;
  axes: Axis[];
  /** The contents of the variable-length records, by their user id and record id, as "LASF_Spec 4". */
  records: Map<string, Uint8Array[]>;
}

export const uint64At = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

/** Text that is padded with zeros. */
export const textAt = (bytes: Uint8Array, at: number, length: number): string =>
  new TextDecoder()
    .decode(bytes.subarray(at, at + length))
    .split("\0")[0]
    .trim();

export function cutShort({ input, bytes }: Pick<LasFile, "input" | "bytes">, claim: string): HopkitError {
  return badFile(input, `it is cut short or damaged: ${claim}, but the file has ${plural(bytes.length, "byte")}`);
}

/** Adds `count` records that start at `at` to the file's, and says whether they are over by `end`. */
function addRecords({ bytes, records }: LasFile, at: number, end: number, count: number, headBytes: number): boolean {
  const view = viewOf(bytes);
  for (let left = count; left > 0; left--) {
    if (at + headBytes > end) return false;
    const next = at + headBytes + (headBytes === VLR_BYTES ? view.getUint16(at + 20, true) : uint64At(view, at + 20));
    if (next > end) return false;
    const id = `${textAt(bytes, at + 2, 16)} ${view.getUint16(at + 18, true)}`;
    if (!records.has(id)) records.set(id, []);
    records.get(id)?.push(bytes.subarray(at + headBytes, next));
    at = next;
  }
  return true;
}

/** What version 1.4 adds: a count of 64 bits, and records after the points. */
function readExtensions(file: LasFile, view: DataView): void {
  const count = uint64At(view, 247);
  if (count > 0 && file.count > 0 && count !== file.count)
    throw badFile(file.input, `its header claims both ${file.count} and ${count} points`);
  file.count ||= count;
  const [first, numRecords] = [uint64At(view, 235), view.getUint32(243, true)];
  if (numRecords === 0 || first === 0) return;
  if (first < file.start || !addRecords(file, first, file.end, numRecords, EVLR_BYTES))
    throw cutShort(file, `its header claims ${plural(numRecords, "extended record")} from byte ${first}`);
  file.end = first;
}

function checkLayout({ input, format, pointBytes, axes }: LasFile): void {
  if (format >= POINT_BYTES.length) throw badFile(input, `its point format is ${format}, but LAS has only 0 to 10`);
  if (pointBytes < POINT_BYTES[format])
    throw badFile(
      input,
      `its points have ${pointBytes} bytes, but point format ${format} takes ${POINT_BYTES[format]}`,
    );
  for (const [axis, { scale, offset }] of axes.entries()) {
    if (scale === 0 || !Number.isFinite(2 ** 31 * Math.abs(scale) + Math.abs(offset)))
      throw badFile(input, `its header gives ${"xyz"[axis]} the scale ${scale} and the offset ${offset}`);
  }
}

export function readLasHeader(input: Input, bytes: Uint8Array): LasFile {
  if (bytes.length < LEAST_HEADER_BYTES)
    throw cutShort({ input, bytes }, `a LAS header takes ${LEAST_HEADER_BYTES} bytes`);
  const view = viewOf(bytes);
  const double = (at: number): number => view.getFloat64(at, true);
  const [major, minor] = bytes.subarray(24);
  const file: LasFile = {
    input,
    bytes,
    version: `${major}.${minor}`,
    // LAZ marks itself in the top bits of the format.
    format: bytes[104] & 0x3f,
    isCompressed: bytes[104] > 0x3f,
    pointBytes: view.getUint16(105, true),
    count: view.getUint32(107, true),
    start: view.getUint32(96, true),
    end: bytes.length,
    axes: [0, 1, 2].map((axis) => ({
      scale: double(131 + 8 * axis),
      offset: double(155 + 8 * axis),
      most: double(179 + 16 * axis),
      least: double(187 + 16 * axis),
    })),
    records: new Map(),
  };
  if (major !== 1 || minor > 4)
    throw new HopkitError("UNSUPPORTED", `${input.name} is LAS ${file.version}, but only 1.0 to 1.4 are read`);
  checkLayout(file);
  const [headerBytes, numRecords] = [view.getUint16(94, true), view.getUint32(100, true)];
  if (file.start > bytes.length) throw cutShort(file, `its header puts the points at byte ${file.start}`);
  if (headerBytes < LEAST_HEADER_BYTES || headerBytes > file.start)
    throw badFile(input, `its header claims to have ${headerBytes} bytes, and puts the points at byte ${file.start}`);
  if (!addRecords(file, headerBytes, file.start, numRecords, VLR_BYTES))
    throw badFile(
      input,
      `its header claims ${plural(numRecords, "variable-length record")}, more than fit before the points`,
    );
  if (minor === 4 && headerBytes >= HEADER_BYTES_1_4) readExtensions(file, view);
  // From version 1.3, waveforms may follow the points.
  const waveforms = minor >= 3 && headerBytes >= LEAST_HEADER_BYTES + 8 ? uint64At(view, LEAST_HEADER_BYTES) : 0;
  if (view.getUint16(6, true) & 2 && waveforms >= file.start) file.end = Math.min(file.end, waveforms);
  return file;
}
