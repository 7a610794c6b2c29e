// All that is taken from hyparquet's private files, which is why its version is pinned. Its public API decodes a whole
// column at once and believes every count in the file, so a file of a hundred bytes can take all memory.
export { parquetHeader } from "hyparquet/src/column.js";
export { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
export { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
export { deltaBinaryUnpack } from "hyparquet/src/delta.js";
export { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
export { readVarInt } from "hyparquet/src/thrift.js";
export type { ColumnDecoder } from "hyparquet/src/types.js";
