// NumPy's array file: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html

import { type ArrayType, arrayTypeOf, newArray, type TypedArray } from "../check/arrays.js";
import { show } from "../errors.js";
import { bytesOf } from "./bytes.js";
import { badFile } from "./errors.js";
import type { Input } from "./source.js";

const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59];
const MOST_HEADER_BYTES = 10_000;
/** The longest header, with what comes before it. */
export const NPY_HEAD_BYTES = 12 + MOST_HEADER_BYTES;
export const NPY_TYPES: Record<string, ArrayType<TypedArray>> = {
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
  i8: BigInt64Array,
  u8: BigUint64Array,
  f4: Float32Array,
  f8: Float64Array,
  b1: Uint8Array,
  f2: Uint16Array,
};

export const isNpy = (head: Uint8Array): boolean => MAGIC.every((byte, i) => head[i] === byte);

export const holdsStrings = (head: Uint8Array): boolean =>
  /'descr': ?'[<>|=]?[SU]\d/.test(String.fromCharCode(...head.subarray(0, 128)));

/** `type` is NumPy's code without the byte order, such as "f4". */
export function readNpyHeader(input: Pick<Input, "name" | "head">) {
  const { head } = input;
  if (!isNpy(head)) throw badFile(input, "it does not start as an NPY file does");
  const textStart = head[6] === 1 ? 10 : 12;
  const textLength = head.subarray(8, textStart).reduceRight((sum, byte) => sum * 256 + byte, 0);
  const start = textStart + textLength;
  if (textLength > MOST_HEADER_BYTES) {
    throw badFile(input, `its NPY header claims ${textLength} bytes, but the limit is ${MOST_HEADER_BYTES}`);
  }
  if (start > head.length) throw badFile(input, "it is cut short within its NPY header");
  const text = new TextDecoder().decode(head.subarray(textStart, start)).replaceAll('"', "'").replace(/\s/g, "");
  const descr = /'descr':(?:'([^']*)'|\[)/.exec(text);
  const order = /'fortran_order':(True|False)/.exec(text);
  // Python 2 wrote its long integers with an L.
  const sizes = /'shape':\(([\d,L]*)\)/.exec(text);
  const shape = sizes?.[1].match(/\d+/g)?.map(Number) ?? [];
  if (!descr || !order || !sizes || !shape.every(Number.isSafeInteger)) {
    throw badFile(input, `its NPY header ${show(text)} lacks a valid descr, fortran_order or shape`);
  }
  const type = descr[1]?.replace(/^[<>|=]/, "") ?? "";
  if (!Object.hasOwn(NPY_TYPES, type)) {
    const held =
      descr[1] === undefined ? "records" : `the type ${show(descr[1])}${type === "O" ? " (pickled objects)" : ""}`;
    throw badFile(input, `it holds ${held}, but only a plain array of integers or floats is read`);
  }
  return { start, shape, type, isBigEndian: descr[1][0] === ">", isFortran: order[1] === "True" };
}

export type NpyHeader = ReturnType<typeof readNpyHeader>;

/** Gives the number of items, which must fill the bytes after the header. */
export function checkNpyLength(input: { name: string }, { shape, type }: NpyHeader, bodyBytes: number): number {
  const count = shape.includes(0) ? 0 : shape.reduce((product, size) => product * size, 1);
  const needed = count * NPY_TYPES[type].BYTES_PER_ELEMENT;
  if (bodyBytes === needed) return count;
  const fault = bodyBytes < needed ? "it is cut short" : "it holds more than one array";
  throw badFile(
    input,
    `${fault}: the shape (${shape.join(", ")}) takes ${needed} bytes, but ${bodyBytes} follow the header`,
  );
}

/** Copies items stored with the first index running fastest, so that the last one does. */
function copyToCOrder(from: Uint8Array, to: Uint8Array, sizes: number[], itemBytes: number): void {
  const shape = sizes.filter((size) => size > 1);
  const steps = shape.map((_, axis) => shape.slice(0, axis).reduce((product, size) => product * size, itemBytes));
  const index = shape.map(() => 0);
  for (let at = 0, source = 0; at < to.length; at += itemBytes) {
    for (let byte = 0; byte < itemBytes; byte++) to[at + byte] = from[source + byte];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      source += steps[axis];
      if (++index[axis] < shape[axis]) break;
      source -= steps[axis] * shape[axis];
      index[axis] = 0;
    }
  }
}

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function widenHalves(halves: Uint16Array, name: string): Float32Array {
  const floats = newArray(Float32Array, halves.length, name);
  // Past the number of halves that there are, a table of them all is quicker.
  const table = halves.length > 2 ** 16 ? new Float32Array(2 ** 16).map((_, bits) => fromHalf(bits)) : undefined;
  for (let i = 0; i < halves.length; i++) floats[i] = table ? table[halves[i]] : fromHalf(halves[i]);
  return floats;
}

/** Takes over items as they are stored, which must fill their buffer. */
export function toNative(data: TypedArray, { type, isBigEndian }: NpyHeader, name: string): TypedArray {
  if (isBigEndian) {
    // Reversing the bytes turns each item round, and reversing the items puts them back in order.
    new Uint8Array(data.buffer).reverse();
    data.reverse();
  }
  return type === "f2" ? widenHalves(data as Uint16Array, name) : data;
}

/** The array in C order and native byte order. Booleans become bytes, and float16 becomes float32. */
export async function readNpy(
  input: Pick<Input, "name" | "head" | "bytes">,
): Promise<{ shape: number[]; data: TypedArray }> {
  const header = readNpyHeader(input);
  const { start, shape, type, isFortran } = header;
  const itemBytes = NPY_TYPES[type].BYTES_PER_ELEMENT;
  const body = (await input.bytes()).subarray(start);
  const count = checkNpyLength(input, header, body.length);
  const data = newArray(NPY_TYPES[type], count, input.name);
  const bytes = new Uint8Array(data.buffer);
  if (isFortran) copyToCOrder(body, bytes, shape, itemBytes);
  else bytes.set(body);
  return { shape, data: toNative(data, header, input.name) };
}

function withHeader(array: TypedArray, type: string, shape: number[]): Uint8Array {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const fields = `{'descr': '<${type}', 'fortran_order': False, 'shape': (${sizes}), }`;
  // The format aligns the data to 64 bytes.
  const start = Math.ceil((10 + fields.length + 1) / 64) * 64;
  const textLength = start - 10;
  const bytes = newArray(Uint8Array, start + array.byteLength, "an NPY file");
  bytes.set([...MAGIC, 1, 0, textLength & 255, textLength >> 8]);
  bytes.set(new TextEncoder().encode(`${fields.padEnd(textLength - 1)}\n`), 10);
  // An array whose buffer was transferred cannot be viewed.
  if (array.length > 0) bytes.set(bytesOf(array), start);
  return bytes;
}

export function encodeNpy(array: TypedArray, shape: number[]): Uint8Array {
  const type = Object.keys(NPY_TYPES).find((code) => NPY_TYPES[code] === arrayTypeOf(array));
  return withHeader(array, type ?? "u1", shape);
}

/** NumPy's strings are rows of code points, padded with zeros to one width. */
export function encodeNpyStrings(texts: readonly string[]): Uint8Array {
  const rows = texts.map((text) => Array.from(text, (character) => character.codePointAt(0) as number));
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
  const matrix = newArray(Uint32Array, rows.length * width, "the labels");
  for (const [i, row] of rows.entries()) matrix.set(row, i * width);
  return withHeader(matrix, `U${width}`, [rows.length]);
}
