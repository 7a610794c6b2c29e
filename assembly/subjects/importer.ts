export { buildStretch, countByRelation, dealEdges, packEdges, sealPages } from "../paged/build";
export { createPieceReader, readPiece, shiftEntries } from "../paged/pieces";
export { createUnpacker, isPageIntact, unpackEntries, unpackFlags, unpackRecords } from "../paged/unpack";
