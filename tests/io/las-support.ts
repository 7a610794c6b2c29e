// Writes LAS and LAZ files from the specification's tables, independently of the reader.
const SIZES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const GPS_AT = [0, 20, 0, 20, 20, 20, 22, 22, 22, 22, 22];
const RGB_AT = [0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30];
const LAYERS = { 6: 9, 7: 10, 8: 11, 9: 9, 10: 11 };
export const SCALE = 0.25;
export const OFFSETS = [600_000.125, -5_000_000, 0];

function bytesOf(length, fill) {
  const bytes = Buffer.alloc(length);
  fill(bytes);
  return bytes;
}

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** A row is x, y and z as stored, and an intensity, from which the other fields follow. */
function point(format, [x, y, z, intensity], extra) {
  const fields = bytesOf(SIZES[format], (bytes) => {
    // Whatever is not set below belongs to a waveform, or is user data, an angle or a source.
    bytes.fill(0x7e);
    for (const [axis, value] of [x, y, z].entries()) bytes.writeInt32LE(value, 4 * axis);
    bytes.writeUInt16LE(intensity, 12);
    // Return 2 of 3, withheld.
    if (format < 6) bytes.set([2 | (3 << 3), (intensity % 32) | 0x80], 14);
    else bytes.set([2 | (3 << 4), 4, intensity % 256], 14);
    if (GPS_AT[format]) bytes.writeDoubleLE(intensity + 0.5, GPS_AT[format]);
    if (RGB_AT[format]) for (const i of [0, 1, 2]) bytes.writeUInt16LE(intensity + 300 * i, RGB_AT[format] + 2 * i);
    if (format === 8 || format === 10) bytes.writeUInt16LE(intensity + 1, 36);
  });
  return Buffer.concat([fields, extra]);
}

export function record(user, id, body, isExtended = false) {
  const head = bytesOf(isExtended ? 60 : 54, (bytes) => {
    bytes.write(user, 2);
    bytes.writeUInt16LE(id, 18);
    bytes.writeUInt16LE(body.length, 20);
  });
  return Buffer.concat([head, body]);
}

export const descriptor = (name, type, options = 0, scale = 0, offset = 0) =>
  bytesOf(192, (bytes) => {
    bytes.set([type, options], 2);
    bytes.write(name, 4);
    bytes.writeDoubleLE(scale, 112);
    bytes.writeDoubleLE(offset, 136);
  });

/** Only the sum of its items' sizes is read, so one item stands for them all. */
const laszipRecord = (format, pointBytes) =>
  bytesOf(40, (bytes) => {
    bytes.writeUInt16LE(format < 6 ? 2 : 3, 0);
    bytes.writeUInt32LE(format < 6 ? 1 : 2 ** 32 - 1, 12);
    for (const [i, value] of [1, format < 6 ? 6 : 10, pointBytes, format < 6 ? 2 : 3].entries())
      bytes.writeUInt16LE(value, 32 + 2 * i);
  });

/** A chunk's first point is stored as it is, and coded zeros repeat it. So no encoder is needed. */
function chunk(format, first, numExtra, repeats) {
  if (format < 6) return Buffer.concat([first, Buffer.alloc(4)]);
  const layers = [
    ...Array.from({ length: LAYERS[format] }, (_, i) => Buffer.alloc(i === 0 ? 32 * repeats : 0)),
    ...(format > 8 ? [Buffer.alloc(9, 0x7e)] : []),
    ...Array.from({ length: numExtra }, () => Buffer.alloc(32 * repeats)),
  ];
  return Buffer.concat([first, words(repeats, ...layers.map(({ length }) => length)), ...layers]);
}

/** `repeats` is how often each row is in a LAZ file of format 6 or above. */
export function las(rows, settings = {}) {
  const { format = 0, minor = format < 4 ? 2 : format < 6 ? 3 : 4, isCompressed = false, repeats = 1 } = settings;
  const { extra = Buffer.alloc(0), records = [], extended = [] } = settings;
  const pointBytes = SIZES[format] + extra.length;
  const listed = isCompressed
    ? [...records, record("laszip encoded", 22204, laszipRecord(format, pointBytes))]
    : records;
  const headerBytes = [227, 227, 227, 235, 375][minor];
  // Version 1.0 has a signature before the points.
  const before = Buffer.concat([...listed, Buffer.from(minor === 0 ? [0xdd, 0xcc] : [])]);
  const start = headerBytes + before.length;
  const points = rows.map((row) => point(format, row, extra));
  const data = Buffer.concat(
    isCompressed ? points.map((first) => chunk(format, first, extra.length, repeats)) : points,
  );
  const body = isCompressed
    ? Buffer.concat([words(start + 8 + data.length, 0), data, words(0, rows.length, 0x101)])
    : data;
  const header = bytesOf(headerBytes, (bytes) => {
    bytes.write("LASF");
    bytes.set([1, minor], 24);
    bytes.writeUInt16LE(headerBytes, 94);
    bytes.set(words(start, listed.length), 96);
    bytes[104] = format | (isCompressed ? 0x80 : 0);
    bytes.writeUInt16LE(pointBytes, 105);
    bytes.writeUInt32LE(format < 6 ? rows.length : 0, 107);
    bytes.set(Buffer.from(Float64Array.of(SCALE, SCALE, SCALE, ...OFFSETS).buffer), 131);
    if (minor === 4) bytes.set(words(start + body.length, 0, extended.length, rows.length * repeats), 235);
  });
  return Buffer.concat([header, before, body, ...extended]);
}
