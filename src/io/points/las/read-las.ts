import { pacer } from "../../../engine/pace.js";
import { plural } from "../../../errors.js";
import { viewOf } from "../../bytes.js";
import { slices } from "../../chunks.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { type Column, type PointCloud, toCloud } from "../columns.js";
import { newColumns, rowBytes, splitRecords } from "../records.js";
import { decode, extraFields } from "./extra-bytes.js";
import { BLOCK_POINTS, FIELDS_BY_FORMAT, gap, WITHOUT_WAVEFORM } from "./fields.js";
import { type LasFile, POINT_BYTES, readLasHeader, uint64At } from "./header.js";
import { openLaz } from "./laz.js";
import { readSettings } from "./settings.js";

/** Before version 1.4, a header has no place to list the extended records that some programs append. */
function startsWithRecord(bytes: Uint8Array): boolean {
  const userId = String.fromCharCode(...bytes.subarray(2, 18));
  return bytes.length >= 60 && /^[ -~]{3,}\0*$/.test(userId) && uint64At(viewOf(bytes), 20) <= bytes.length - 60;
}

function storedPoints({ input, bytes, start, end, count, pointBytes }: LasFile): Iterable<Uint8Array> {
  const claim = `its header claims ${plural(count, "point")}`;
  const held = Math.floor((end - start) / pointBytes);
  if (held < count) throw badFile(input, `it is cut short: ${claim}, but it ends after ${held}`);
  const rest = bytes.subarray(start + count * pointBytes, end);
  if (held > count && rest.some((byte) => byte !== 0) && !startsWithRecord(rest)) {
    if (rest.length % pointBytes === 0) throw badFile(input, `${claim}, but it holds ${held}`);
    input.warn(`${claim}, and the ${rest.length} bytes after them are left out`);
  }
  return slices(bytes.subarray(start, start + count * pointBytes), BLOCK_POINTS * pointBytes);
}

/** LAS has no checksum, so its bounds are the only sign of damage within the points. */
function warnOfStrays({ input, axes }: LasFile, columns: Column[]): void {
  for (const [axis, { scale, least, most }] of axes.entries()) {
    // Some programs leave the bounds at zero, and many round them.
    if (least === 0 && most === 0) continue;
    const slack = Math.max(Math.abs(scale), (most - least) / 100, 1e-6 * Math.abs(most));
    const { name, values } = columns[axis] as { name: string; values: Float64Array };
    let row = 0;
    while (row < values.length && !(values[row] < least - slack || values[row] > most + slack)) row++;
    if (row === values.length) continue;
    const stray = `row ${row} has ${name} ${values[row]}, outside the header's bounds of ${least} to ${most}`;
    input.warn(`${stray}; either those are out of date or the file is damaged`);
    return;
  }
}

export async function readLas(input: Input, dim: number): Promise<PointCloud> {
  const file = readLasHeader(input, await input.bytes());
  const plainFormat = WITHOUT_WAVEFORM[file.format];
  input.note(`${file.isCompressed ? "LAZ" : "LAS"} ${file.version}, point format ${file.format}`);
  if (plainFormat !== file.format) input.note("the waveforms are left out");
  const blocks = file.isCompressed ? await openLaz(file) : storedPoints(file);
  const fields = [
    ...FIELDS_BY_FORMAT[plainFormat].map((field, i) => ({ ...field, ...file.axes[i] })),
    ...gap(file.isCompressed ? 0 : POINT_BYTES[file.format] - POINT_BYTES[plainFormat]),
    ...extraFields(file),
  ];
  const stored = newColumns(input.name, fields, file.count);
  const [pause, stride] = [pacer(input.reading.signal), rowBytes(fields)];
  let filled = 0;
  for (const points of blocks) {
    splitRecords(points, fields, stored, filled);
    filled += points.length / stride;
    await pause();
  }
  const columns = fields.flatMap((field, i) => (field.name ? decode(file, field, stored[i]) : []));
  warnOfStrays(file, columns);
  return { ...toCloud(input, columns, dim), las: readSettings(file) };
}
