import assert from "node:assert/strict";
import { Graph } from "hopkit";
import { release } from "../builds.js";
import type { GraphCase, PlainCase } from "../case.js";
import { gatherRows, permutation, shuffle, toEdgeIndex } from "./arrays.js";
import { toBlocks } from "./blocks.js";
import { coarsen, matchNeighbors } from "./coarsen.js";
import { fromBytes, fromCsc, fromEdges, fromRelations } from "./constructors.js";
import { gatherFeatures, splitEdges, toHomogeneous, withoutEdges } from "./derived.js";
import { describeRelation, describeType, nodeIds } from "./describe.js";
import { endpoints, findEdges, hasEdges } from "./find-edges.js";
import { loadGraph, readGraph, saveGraph } from "./graph-files.js";
import { sampleHgt } from "./hgt.js";
import { readLas, writeLas } from "./las.js";
import { linkLoader, sampleLinks } from "./links.js";
import { liveGraph } from "./live.js";
import { loader } from "./loader.js";
import { readMesh, sampleSurface } from "./meshes.js";
import { METHODS } from "./methods.js";
import { sampleNegatives } from "./negatives.js";
import { sampleNeighbors } from "./neighbors.js";
import { fromNodeLink } from "./node-link.js";
import { samplePinSage, selectPinSageNeighbors } from "./pinsage.js";
import { readPoints, writePoints } from "./point-files.js";
import { farthestPointSample, nearestEdges, nearestPoints, pointIndex, voxelSample } from "./points.js";
import { pooled } from "./pool.js";
import { inducedSubgraph, relabelOneHop } from "./relabel.js";
import { embedNodes, personalizedPageRank, recommend } from "./relevance.js";
import { hopkitError, init } from "./setup.js";
import { connectNodes, findCommunities, findComponents, findPath } from "./structure.js";
import { openArray, readArrays, readTables, writeArrays } from "./tables.js";
import { randomWalk } from "./walks.js";

export const PLAIN_CASES: PlainCase[] = [
  ...[fromEdges, fromRelations, fromCsc, farthestPointSample, nearestPoints, selectPinSageNeighbors],
  ...[sampleSurface, readMesh, readLas, writeLas],
  ...[nearestEdges, pointIndex, voxelSample],
  ...[pooled(farthestPointSample), pooled(nearestPoints), pooled(nearestEdges)],
  ...[readTables, readArrays, writeArrays, openArray],
  ...[
    permutation,
    shuffle,
    toEdgeIndex,
    gatherRows,
    fromNodeLink,
    readGraph,
    readPoints,
    writePoints,
    init,
    hopkitError,
  ],
];

const STRUCTURE = [findCommunities, findComponents, findPath, connectNodes, recommend, findEdges];

/** Those with the most options are listed more than once, to be called more often. */
export const GRAPH_CASES: GraphCase[] = [
  ...[sampleHgt, sampleHgt, sampleNeighbors, sampleNeighbors, sampleNeighbors, inducedSubgraph, relabelOneHop],
  ...[sampleLinks, sampleLinks, sampleNegatives, linkLoader, toBlocks, endpoints, hasEdges],
  ...[randomWalk, randomWalk, samplePinSage, matchNeighbors, matchNeighbors, coarsen, loader],
  ...[personalizedPageRank, embedNodes, ...STRUCTURE],
  ...[pooled(randomWalk), pooled(samplePinSage), pooled(recommend), pooled(embedNodes)],
  ...[withoutEdges, toHomogeneous, splitEdges, gatherFeatures, describeType, describeRelation, nodeIds],
  ...[...METHODS, fromBytes, loadGraph, saveGraph, liveGraph],
];

/** Those that take a `LiveGraph` too. */
export const LIVE_CASES: GraphCase[] = [
  ...[sampleHgt, sampleNeighbors, sampleNeighbors, sampleNeighbors, inducedSubgraph, relabelOneHop, sampleLinks],
  ...[
    sampleNegatives,
    endpoints,
    hasEdges,
    randomWalk,
    randomWalk,
    samplePinSage,
    personalizedPageRank,
    gatherFeatures,
  ],
  ...STRUCTURE,
  ...METHODS.filter(({ name }) => name !== "Graph#withAttributes"),
];

function methodsOf(owner: object | null): string[] {
  if (owner === null || [Object.prototype, Function.prototype, Error.prototype, Error].includes(owner)) return [];
  const isMethod = (key: string): boolean => key !== "constructor" && typeof Reflect.get(owner, key) === "function";
  return [...Object.getOwnPropertyNames(owner).filter(isMethod), ...methodsOf(Object.getPrototypeOf(owner))];
}

export function assertEveryExportHasCase(): void {
  const names = Object.entries(release.exports).flatMap(([name, exported]) => {
    const statics = methodsOf(exported).map((method) => `${name}.${method}`);
    // The methods for reading are the same functions in both classes.
    const owner = (method: string): string => (name === "LiveGraph" && method in Graph.prototype ? "Graph" : name);
    const methods = methodsOf(exported.prototype ?? null).map((method) => `${owner(method)}#${method}`);
    // A class with static methods is made through those.
    return [...(statics.length > 0 ? statics : [name]), ...methods];
  });
  const covered = [...PLAIN_CASES, ...GRAPH_CASES].flatMap(({ name, alsoCovers = [] }) => [name, ...alsoCovers]);
  const missing = names.filter((name) => !covered.includes(name));
  assert(missing.length === 0, `these have no fuzz case: ${missing.join(", ")}`);
}
