import type { Input } from "../source.js";
import type { ParquetFile } from "./file.js";

export { parquetParts } from "./parts.js";
export type { ParquetFile };

export const isParquet = (head: Uint8Array): boolean => String.fromCharCode(...head.subarray(0, 5)) === "PAR1\x15";

/** The library and its decompressors are loaded on first use. */
export async function openParquet(input: Input): Promise<ParquetFile> {
  const { parquetFileOf } = await import("./file.js");
  return parquetFileOf(input, await input.bytes());
}
