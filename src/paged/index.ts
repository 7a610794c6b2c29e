// `hopkit/paged`: graphs that stay in their files.

export { type ImportOptions, type ImportProgress, importGraph } from "./import/import-graph.js";
export { openArray, PagedArray } from "./paged-array.js";
export { openGraph, PagedGraph, type PagedLinks } from "./paged-graph.js";
export type { OpenOptions } from "./source.js";
