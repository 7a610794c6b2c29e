export { readArrays, type ShapedArray } from "./arrays/read-arrays.js";
export { writeArrays } from "./arrays/write-arrays.js";
export { type FromNodeLinkOptions, fromNodeLink, type NodeLinkInput } from "./graph/node-link.js";
export { type ReadGraphOptions, type ReadRelationsOptions, readGraph } from "./graph/read-graph.js";
export { type PointCloud, type ReadPointsOptions, readPoints } from "./points/read-points.js";
export { type PointCloudInput, writePoints } from "./points/write-points.js";
export { loadGraph, saveGraph } from "./saved-graph.js";
export type { Source } from "./source.js";
export { type ReadTablesOptions, readTables, type TableInput } from "./tables/read-tables.js";
