/** A byte address in linear memory. One that a kernel returns is negative above 2 GiB; `Workspace` allows for it. */
export type Address = number;

/** The exports of assembly/index.ts. */
export interface Kernels {
  allBelow(ids: Address, count: number, limit: number): number;
  startBuild(graph: Address): Address;
  countEdges(graph: Address, sort: Address, relation: number, src: Address, dst: Address, count: number): void;
  startPlacing(sort: Address): void;
  placeEdges(
    graph: Address,
    sort: Address,
    relation: number,
    src: Address,
    dst: Address,
    count: number,
    firstId: number,
  ): void;
  finishBuild(sort: Address): void;
  groupColumns(graph: Address): void;
  checksum(words: Address, count: number): bigint;
  offsetsAreValid(offsets: Address, count: number, total: number): number;
  validateGraph(graph: Address, idLimits: Address, counts: Address): number;
  inDegrees(graph: Address, relation: number): Address;
  outDegrees(graph: Address, relation: number): Address;

  createSample(graph: Address): Address;
  setRoots(sample: Address, type: number, roots: Address, count: number): void;
  sampleHgt(sample: Address, options: Address, until: number, seed: number): void;
  inducedSubgraph(sample: Address): void;
  relabelOneHop(graph: Address, relation: number, nodes: Address, count: number): Address;

  checkWeights(graph: Address, values: Address): Address;
  mirroredOutEdges(graph: Address, relation: number): Address;
  allocateOutEdges(graph: Address, relation: number, numEdges: number): Address;
  transpose(graph: Address, edges: Address): void;
  buildAliasTable(graph: Address, edges: Address, weights: Address, table: Address): void;
  buildSlotMasses(edges: Address, weights: Address): Address;
  createWalker(graph: Address, plan: Address, restartChance: number, p: number, q: number, seed: number): Address;
  walk(walker: Address, roots: Address, count: number, traces: Address, edgeIds: Address): void;
  createNeighborhoods(numNeighbors: number): Address;
  createPinSage(graph: Address, plan: Address, stopChance: number, seed: number): Address;
  samplePinSage(sampler: Address, roots: Address, count: number, out: Address): void;
  selectNeighbors(src: Address, dst: Address, numBlocks: number, blockSize: number, out: Address): void;
}
