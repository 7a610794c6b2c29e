// What a LAS point holds, in its order and under laspy's names. Reading and writing both go by this table.
import { AXES } from "../columns.js";
import type { Field } from "../records.js";

const whole = (Type: Field["Type"], ...names: string[]): Field[] => names.map((name) => ({ name, Type }));
const packed = (bits: number, ...names: string[]): Field[] => names.map((name) => ({ name, Type: Uint8Array, bits }));

/** Bytes that are passed over. */
export const gap = (bytes: number): Field[] => (bytes > 0 ? packed(8 * bytes, "") : []);

const START = [...whole(Int32Array, ...AXES), ...whole(Uint16Array, "intensity")];
const TIME = whole(Float64Array, "gps_time");
const COLOUR = whole(Uint16Array, "red", "green", "blue");
const LEGACY = [
  ...START,
  ...packed(3, "return_number", "number_of_returns"),
  ...packed(1, "scan_direction_flag", "edge_of_flight_line"),
  ...packed(5, "classification"),
  ...packed(1, "synthetic", "key_point", "withheld"),
  ...whole(Int8Array, "scan_angle_rank"),
  ...whole(Uint8Array, "user_data"),
  ...whole(Uint16Array, "point_source_id"),
];
const MODERN = [
  ...START,
  ...packed(4, "return_number", "number_of_returns"),
  ...packed(1, "synthetic", "key_point", "withheld", "overlap"),
  ...packed(2, "scanner_channel"),
  ...packed(1, "scan_direction_flag", "edge_of_flight_line"),
  ...whole(Uint8Array, "classification", "user_data"),
  ...whole(Int16Array, "scan_angle"),
  ...whole(Uint16Array, "point_source_id"),
  ...TIME,
];

export const FIELDS_BY_FORMAT: Record<number, Field[]> = {
  0: LEGACY,
  1: [...LEGACY, ...TIME],
  2: [...LEGACY, ...COLOUR],
  3: [...LEGACY, ...TIME, ...COLOUR],
  6: MODERN,
  7: [...MODERN, ...COLOUR],
  8: [...MODERN, ...COLOUR, ...whole(Uint16Array, "nir")],
};

/** Each point format without the reference to a waveform, which some have after their other fields. */
export const WITHOUT_WAVEFORM = [0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8];

/** Points are split this many at a time, so that they stay in the cache from one field to the next. */
export const BLOCK_POINTS = 2048;
