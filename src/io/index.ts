export { type FromNodeLinkOptions, fromNodeLink, type NodeLinkInput } from "./graph/node-link.js";
export { type ReadGraphOptions, type ReadRelationsOptions, readGraph } from "./graph/read-graph.js";
export { type Mesh, readMesh } from "./points/meshes/read-mesh.js";
export { type PointCloud, type ReadPointsOptions, readPoints } from "./points/read-points.js";
export { type PointCloudInput, writePoints } from "./points/write-points.js";
export { loadGraph, saveGraph } from "./saved-graph.js";
export type { Source } from "./source.js";
