// `hopkit/paged`: graphs that stay in their files.

export { type ImportOptions, importGraph } from "./import/import-graph.js";
export { type OpenOptions, openGraph, PagedGraph, type PagedLinks } from "./paged-graph.js";
