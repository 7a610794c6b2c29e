export { type ReadGraphOptions, type ReadRelationsOptions, readGraph } from "./graph/read-graph.js";
export { loadGraph, saveGraph } from "./saved-graph.js";
export type { Source } from "./source.js";
