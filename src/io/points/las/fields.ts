// What a LAS point holds, under laspy's names, and how points become columns.
import { newArray, type TypedArray } from "../../../check/arrays.js";
import { plural } from "../../../errors.js";
import { AXES, type Column, type Field } from "../columns.js";
import { type LasFile, POINT_BYTES, textAt, viewOf } from "./header.js";

interface LasField extends Field {
  /** Its first byte within a point. */
  at: number;
  /** For one that is part of a byte. */
  bits?: [first: number, count: number];
  scaling?: { scale: number; offset: number } | undefined;
}

const whole = (name: string, Type: Field["Type"], at: number): LasField => ({ name, Type, at });

/** The fields that share a byte, from its lowest bit up. */
function packed(at: number, widths: Record<string, number>): LasField[] {
  let next = 0;
  return Object.entries(widths).map(([name, width]) => {
    next += width;
    return { ...whole(name, Uint8Array, at), bits: [next - width, width] };
  });
}

const FORMAT_0 = [
  whole("intensity", Uint16Array, 12),
  ...packed(14, { return_number: 3, number_of_returns: 3, scan_direction_flag: 1, edge_of_flight_line: 1 }),
  ...packed(15, { classification: 5, synthetic: 1, key_point: 1, withheld: 1 }),
  whole("scan_angle_rank", Int8Array, 16),
  whole("user_data", Uint8Array, 17),
  whole("point_source_id", Uint16Array, 18),
];
const FORMAT_1 = [...FORMAT_0, whole("gps_time", Float64Array, 20)];
const FORMAT_6 = [
  whole("intensity", Uint16Array, 12),
  ...packed(14, { return_number: 4, number_of_returns: 4 }),
  ...packed(15, {
    synthetic: 1,
    key_point: 1,
    withheld: 1,
    overlap: 1,
    scanner_channel: 2,
    scan_direction_flag: 1,
    edge_of_flight_line: 1,
  }),
  whole("classification", Uint8Array, 16),
  whole("user_data", Uint8Array, 17),
  whole("scan_angle", Int16Array, 18),
  whole("point_source_id", Uint16Array, 20),
  whole("gps_time", Float64Array, 22),
];

const colour = (at: number): LasField[] =>
  ["red", "green", "blue"].map((name, i) => whole(name, Uint16Array, at + 2 * i));

const FIELDS_BY_FORMAT: Record<number, LasField[]> = {
  0: FORMAT_0,
  1: FORMAT_1,
  2: [...FORMAT_0, ...colour(20)],
  3: [...FORMAT_1, ...colour(28)],
  6: FORMAT_6,
  7: [...FORMAT_6, ...colour(30)],
  8: [...FORMAT_6, ...colour(30), whole("nir", Uint16Array, 36)],
};

/** Each point format without the reference to a waveform, which some have after their other fields. */
export const WITHOUT_WAVEFORM = [0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8];

const EXTRA_TYPES = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
];
const DESCRIPTOR_BYTES = 192;
const [HAS_SCALE, HAS_OFFSET] = [8, 16];

/** The fields that the Extra Bytes record describes, if they start at `first`. */
function extraFields({ input, records, pointBytes, format }: LasFile, first: number): LasField[] {
  const numExtra = pointBytes - POINT_BYTES[format];
  if (numExtra === 0) return [];
  const record = records.get("LASF_Spec 4") ?? new Uint8Array(0);
  const view = viewOf(record);
  const fields: LasField[] = [];
  let [at, numNamed] = [first, 0];
  for (let from = 0; from + DESCRIPTOR_BYTES <= record.length; from += DESCRIPTOR_BYTES) {
    const [type, options] = record.subarray(from + 2);
    const name = textAt(record, from + 4, 32) || "extra";
    // Type 0 is bytes of no stated meaning. Types 11 to 30 are pairs and triples of the first ten.
    const length = Math.ceil(type / 10);
    const Type = EXTRA_TYPES[(type + 9) % 10];
    const size = type === 0 ? options : length * Type.BYTES_PER_ELEMENT;
    if (length > 3 || at + size > first + numExtra) {
      input.warn(
        `its Extra Bytes record does not fit the ${plural(numExtra, "extra byte")} of a point, which are left out`,
      );
      return [];
    }
    for (let i = 0; i < length; i++) {
      const scale = options & HAS_SCALE ? view.getFloat64(from + 112 + 8 * i, true) : 1;
      const offset = options & HAS_OFFSET ? view.getFloat64(from + 136 + 8 * i, true) : 0;
      const field = whole(length > 1 ? `${name}_${i}` : name, Type, at + i * Type.BYTES_PER_ELEMENT);
      fields.push({ ...field, scaling: scale === 1 && offset === 0 ? undefined : { scale, offset } });
      numNamed += Type.BYTES_PER_ELEMENT;
    }
    at += size;
  }
  if (numNamed < numExtra)
    input.note(`left out: ${plural(numExtra - numNamed, "extra byte")} of no stated type in each point`);
  return fields;
}

/** Copies a field's bytes out of `count` points, to lie side by side. */
function gather(points: Uint8Array, stride: number, count: number, field: LasField, target: Uint8Array): void {
  const [first, width] = field.bits ?? [0, 8];
  const [size, mask] = [field.Type.BYTES_PER_ELEMENT, (1 << width) - 1];
  for (let byte = 0; byte < size; byte++) {
    for (let from = field.at + byte, to = byte; to < count * size; from += stride, to += size)
      target[to] = (points[from] >> first) & mask;
  }
}

/** Points are split this many at a time, so that they stay in the cache from one field to the next. */
export const BLOCK_POINTS = 2048;

export class LasColumns {
  readonly columns: Column[];
  readonly #fields: LasField[];
  readonly #stride: number;
  #filled = 0;

  /** `format` is that of the points as they are added, which may lack the file's references to waveforms. */
  constructor(file: LasFile, format: number) {
    this.#stride = POINT_BYTES[format] + file.pointBytes - POINT_BYTES[file.format];
    this.#fields = [
      ...file.axes.map((scaling, axis) => ({ ...whole(AXES[axis], Int32Array, 4 * axis), scaling })),
      ...FIELDS_BY_FORMAT[WITHOUT_WAVEFORM[format]],
      ...extraFields(file, POINT_BYTES[format]),
    ];
    this.columns = this.#fields.map(({ name, Type, scaling }) => ({
      name,
      values: newArray<TypedArray>(scaling ? Float64Array : Type, file.count, file.input.name),
    }));
  }

  add(points: Uint8Array): void {
    const count = points.length / this.#stride;
    const first = this.#filled;
    for (const [i, field] of this.#fields.entries()) {
      const { values } = this.columns[i];
      const stored = field.scaling ? new field.Type(count) : values.subarray(first);
      gather(points, this.#stride, count, field, new Uint8Array(stored.buffer, stored.byteOffset));
      if (!field.scaling) continue;
      const { scale, offset } = field.scaling;
      for (let row = 0; row < count; row++) values[first + row] = Number(stored[row]) * scale + offset;
    }
    this.#filled += count;
  }
}
