// Clouds that are one matrix of numbers: NPY, or raw float32, where only the values can show how long a row is.
import { give } from "../../errors.js";
import { badFile } from "../errors.js";
import { readNpy } from "../npy.js";
import type { Input } from "../source.js";
import { AXES, type Column, checkColumnCount, listNames, namesOf, splitRows, unnamed } from "./columns.js";
import { readRecords } from "./records.js";

const SAMPLE_FLOATS = 2 ** 14;
const LIKELY_STRIDES = Array.from({ length: 14 }, (_, i) => 3 + i);

/** From 0 for equal values to 1 for those of unlike size or sign. */
const contrast = (a: number, b: number): number => Math.abs(a - b) / (Math.abs(a) + Math.abs(b)) || 0;

/** How much more alike values are when `other` apart than when `stride` apart. 0 if chance could explain it. */
function gainOf(floats: Float32Array, stride: number, other: number): number {
  const count = floats.length - Math.max(stride, other);
  let [sum, squares] = [0, 0];
  for (let i = 0; i < count; i++) {
    const gain = contrast(floats[i], floats[i + stride]) - contrast(floats[i], floats[i + other]);
    sum += gain;
    squares += gain * gain;
  }
  const mean = sum / count;
  const error = Math.sqrt(Math.max(squares / count - mean * mean, 0) / count);
  // Scanners that interleave their beams make every second or third row somewhat alike.
  const least = other % stride === 0 ? 0.25 : 0.08;
  return count >= 2 * other && mean > Math.max(least, 4 * error) ? mean : 0;
}

/** Values of one column resemble each other more than they do those of the other columns. */
function findDoubt(bytes: Uint8Array, stride: number): string | undefined {
  const total = bytes.length / 4;
  const floats = new Float32Array(new Uint8Array(bytes.subarray(0, 4 * SAMPLE_FLOATS)).buffer);
  const wild = floats.filter((value) => Math.abs(value) > 1e15 && Math.abs(value) < 1e38);
  if (wild.length > floats.length / 50) return "many values are huge, as if they were not float32";
  const gains = LIKELY_STRIDES.map((other) => (total % other === 0 ? gainOf(floats, stride, other) : 0));
  // Multiples of the true stride gain about as much as it does.
  const better = LIKELY_STRIDES.find((_, i) => gains[i] > 0.7 * Math.max(...gains));
  return better === undefined ? undefined : `its values fit rows of ${better} better`;
}

export async function readRawFloats(input: Input, given: number | undefined): Promise<Column[]> {
  // nuScenes uses KITTI's extension for rows of five.
  const usual = [...AXES, "intensity", ...(/\.pcd\.bin(\.gz)?$/i.test(input.name) ? ["ring"] : [])];
  const stride = given ?? usual.length;
  const names = stride === usual.length || stride === 4 ? usual : AXES;
  const fields = Array.from({ length: stride }, (_, i) => ({ name: names[i] ?? unnamed(i), Type: Float32Array }));
  const layout = `rows of ${stride} float32 (${listNames(namesOf(fields)).replaceAll('"', "")})`;
  const advice = "give the floats in a row as stride";
  const bytes = await input.bytes();
  const count = bytes.length / (4 * stride);
  if (!Number.isInteger(count)) {
    const fault = `its ${bytes.length} bytes do not make whole ${layout}`;
    throw badFile(input, `it is cut short or is no KITTI scan: ${fault}; if it is whole, ${advice}`, give("stride"));
  }
  input.note(`raw ${layout}`);
  const doubt = given === undefined && findDoubt(bytes, stride);
  if (doubt) input.warn(`it is read as ${layout}, but ${doubt}; ${advice}`, give("stride"));
  return readRecords(input.name, bytes, fields, count);
}

export async function readNpyPoints(input: Input, dim: number): Promise<Column[]> {
  const { shape, data } = await readNpy(input);
  const described = `shape (${shape.join(", ")})`;
  const width = shape.length === 1 && dim === 1 ? 1 : shape.length > 1 && shape[shape.length - 1];
  if (!width) throw badFile(input, `it has the ${described}, but a cloud has the shape (points, columns)`);
  // So few points with so many attributes are far more likely a cloud with one row per axis.
  if (width > dim && width > 16 && shape[shape.length - 2] <= 6 && data.length > 0) {
    throw badFile(
      input,
      `it has the ${described}, which looks like one row per axis; save it transposed, or set dim: ${width} if each row is a point`,
      give("dim", width),
    );
  }
  input.note(`NPY of ${described}${shape.length > 2 ? ", with all axes but the last joined into rows" : ""}`);
  checkColumnCount(input, width);
  return splitRows(data, width, input.name).map((values, column) => ({ name: unnamed(column), values }));
}
