// What a LAS file says about its points as a whole, as a plain value that goes from the reader to the writer.
import { checkInteger, checkList, checkNumber, checkOptions, checkString } from "../../../check/values.js";
import { badValue, invalid } from "../../../errors.js";
import { WITHOUT_WAVEFORM } from "./fields.js";
import { type LasFile, textAt } from "./header.js";

export interface LasSettings {
  /** For x, y and z. A coordinate is stored as an integer, which is multiplied by its scale and added to its offset. */
  scale?: number[] | undefined;
  offset?: number[] | undefined;
  pointFormat?: number | undefined;
  /** The header's flags. 1 says that `gps_time` is adjusted standard time, and not seconds of the week. */
  globalEncoding?: number | undefined;
  /** The coordinate system, as well-known text or as the three tags of GeoTIFF. */
  wkt?: string | undefined;
  geoKeys?: number[] | undefined;
  geoDoubles?: number[] | undefined;
  geoAscii?: string | undefined;
}

const WKT = "LASF_Projection 2112";
const GEO_TAGS = [
  ["geoKeys", "LASF_Projection 34735", Uint16Array],
  ["geoDoubles", "LASF_Projection 34736", Float64Array],
  ["geoAscii", "LASF_Projection 34737", Uint8Array],
] as const;
/** Of the global encoding, all but what concerns waveforms. */
const KEPT_FLAGS = 0b11001;

export function readSettings({ axes, format, bytes, records }: LasFile): LasSettings {
  const wkt = records.get(WKT)?.at(-1);
  const tags = GEO_TAGS.flatMap(([name, id, Type]) => {
    const record = records.get(id)?.at(-1);
    if (!record) return [];
    const items = [...new Type(new Uint8Array(record).buffer, 0, Math.floor(record.length / Type.BYTES_PER_ELEMENT))];
    // The keys point into the text by bytes, so each byte is one character.
    return [[name, name === "geoAscii" ? items.map((byte) => String.fromCharCode(byte)).join("") : items]];
  });
  return {
    scale: axes.map(({ scale }) => scale),
    offset: axes.map(({ offset }) => offset),
    pointFormat: WITHOUT_WAVEFORM[format],
    globalEncoding: bytes[6] & KEPT_FLAGS,
    ...(wkt && { wkt: textAt(wkt, 0, wkt.length) }),
    ...Object.fromEntries(tags),
  };
}

export function checkSettings(value: unknown): LasSettings {
  const checkTriple = (list: unknown, name: string): number[] => {
    const numbers = checkList(list, name, checkNumber);
    if (numbers.length === 3 && numbers.every(Number.isFinite)) return numbers;
    throw badValue(name, list, "must be three finite numbers");
  };
  const checks: Record<keyof LasSettings, (value: unknown, name: string) => unknown> = {
    scale: checkTriple,
    offset: checkTriple,
    pointFormat: (format, name) => WITHOUT_WAVEFORM[checkInteger(format, name, 0, 10)],
    globalEncoding: (flags, name) => checkInteger(flags, name, 0, 0xffff) & KEPT_FLAGS,
    wkt: checkString,
    geoKeys: (list, name) => checkList(list, name, (key, where) => checkInteger(key, where, 0, 0xffff)),
    geoDoubles: (list, name) => checkList(list, name, checkNumber),
    geoAscii: checkString,
  };
  const keys = Object.keys(checks) as (keyof LasSettings)[];
  const given = checkOptions(value, "las", keys);
  if (given.offset !== undefined && given.scale === undefined) throw invalid("las.offset", "needs las.scale");
  return Object.fromEntries(
    keys.map((key) => [key, given[key] === undefined ? undefined : checks[key](given[key], `las.${key}`)]),
  );
}

/** The records that hold the coordinate system, with their ids. */
export function systemRecords(las: LasSettings): [string, Uint8Array][] {
  const records: [string, Uint8Array][] = las.wkt ? [[WKT, new TextEncoder().encode(`${las.wkt}\0`)]] : [];
  for (const [name, id, Type] of GEO_TAGS) {
    const tag = las[name];
    const items = typeof tag === "string" ? [...tag].map((character) => character.charCodeAt(0)) : tag;
    if (tag && items) records.push([id, new Uint8Array(new Type(items).buffer)]);
  }
  return records;
}
