// Builders of small files, independent of the readers under test.
import { readPoints } from "hopkit/io";

export { expectRefusal } from "./graph-support";

export const join = (...parts) =>
  Buffer.concat(
    parts.map((part) =>
      typeof part === "string" ? Buffer.from(part) : Buffer.from(part.buffer, part.byteOffset, part.byteLength),
    ),
  );

export const read = (contents, options = {}, name = "cloud") => readPoints(new File([contents], name), options);

export function npy(descr, shape, body, order = "False") {
  const text = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': (${shape}), }\n`;
  return join(Uint8Array.of(0x93), "NUMPY", Uint8Array.of(1, 0), Uint16Array.of(text.length), text, body);
}

export const ply = (encoding, lines, ...body) =>
  join(`ply\nformat ${encoding} 1.0\n${lines.join("\n")}\nend_header\n`, ...body);

export const vertices = (count, type = "float") => [
  `element vertex ${count}`,
  ...[..."xyz"].map((axis) => `property ${type} ${axis}`),
];

export const pcd = (encoding, count, fields, ...body) =>
  join(`# .PCD v0.7\nVERSION 0.7\n${fields}\nWIDTH ${count}\nHEIGHT 1\nPOINTS ${count}\nDATA ${encoding}\n`, ...body);

export const XYZ_FIELDS = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1";

/** Valid LZF that uses no references. */
export function lzf(bytes) {
  const runs = [];
  for (let at = 0; at < bytes.length; at += 32) {
    const run = bytes.subarray(at, at + 32);
    runs.push(Uint8Array.of(run.length - 1), run);
  }
  const packed = join(...runs);
  return join(Uint32Array.of(packed.length, bytes.length), packed);
}
