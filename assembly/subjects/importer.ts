export { buildStretch, countByRelation, dealEdges, packEdges, sealPages } from "../paged/build";
export { createUnpacker, isPageIntact, unpackEntries, unpackFlags, unpackRecords } from "../paged/unpack";
