export { loadGraph, saveGraph } from "./saved-graph.js";
export type { Source } from "./source.js";
