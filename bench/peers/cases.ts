import type { InputName } from "./inputs/catalog.js";
import { scaled } from "./inputs/synthetic.js";
import type { Roots, Task } from "./job.js";
import type { Library } from "./libraries.js";

export interface PeerCase {
  name: string;
  /** Describes the case at scale 1. */
  work: string;
  input: InputName | undefined;
  task: Task;
  libraries: Library[];
}

type Row = [work: string, input: InputName | undefined, task: Task, ...libraries: Library[]];

const roots = (perCall: number, type = "node"): Roots => ({ type, perCall });
const hgt = (type: string, width: number, hops: number): Task => ({
  sampler: "hgt",
  roots: roots(width, type),
  numSamples: Array(hops).fill(width),
});

const NEIGHBORS = { sampler: "neighbors", roots: roots(1024), fanouts: [15, 10, 5] } satisfies Task;
const WALKS = { sampler: "walks", roots: roots(10_000), length: 80 } satisfies Task;
const PINSAGE = { metapath: ["rev_rates", "rates"], numTraversals: 3, stopProb: 0.5, numWalks: 200, numNeighbors: 10 };

// biome-ignore format: a table
const GRAPH_ROWS = {
  hgt: ["Academic: 1,024 roots, 4 hops of 1,024 per type", "academic", hgt("paper", 1024, 4), "torch_sparse"],
  "hgt-small": ["Academic: 128 roots, 6 hops of 128", "academic", hgt("paper", 128, 6), "torch_sparse"],
  neighbors: ["Social: 1,024 roots, fanouts 15, 10, 5", "social", NEIGHBORS, "pyg-lib", "GraphBolt"],
  labor: ["The same, by LABOR", "social", { ...NEIGHBORS, labor: true }, "GraphBolt"],
  temporal: ["The same, up to a time", "social", { ...NEIGHBORS, until: 0.8 }, "pyg-lib"],
  blocks: ["The same, as DGL's blocks", "social", { ...NEIGHBORS, sampler: "blocks" }, "DGL"],
  paged: ["The same, paged, caching 1 GiB", "social", { ...NEIGHBORS, memory: 2 ** 30 }, "pyg-lib"],
  "paged-tight": ["The same, paged, caching 32 MiB", "social", { ...NEIGHBORS, memory: 2 ** 25 }, "pyg-lib"],
  "neighbors-weighted": ["Social: 1,024 roots, fanouts 15, 10", "social",
    { ...NEIGHBORS, fanouts: [15, 10], weighted: true }, "pyg-lib", "GraphBolt"],
  "neighbors-hetero": ["Academic: 1,024 roots, fanouts 10, 10", "academic",
    { ...NEIGHBORS, roots: roots(1024, "paper"), fanouts: [10, 10] }, "pyg-lib"],
  "wordnet-hgt": ["WordNet: as `hgt`", "wordnet", hgt("sense", 1024, 4), "torch_sparse"],
  "wordnet-neighbors": ["WordNet: as `neighbors`", "wordnet", { ...NEIGHBORS, roots: roots(1024, "sense") }, "pyg-lib"],
  links: ["Social: 1,024 links, a negative each, fanouts 10, 10", "social",
    { sampler: "links", count: 1024, fanouts: [10, 10] }, "PyG"],
  relabel: ["Social: 10,000 columns", "social", { sampler: "relabel", roots: roots(10_000) }, "torch_sparse"],

  walks: ["Social: 10,000 walks of 80 steps", "social", WALKS, "torch_cluster", "pyg-lib", "DGL"],
  "walks-weighted": ["The same, weighted", "social", { ...WALKS, weighted: true }, "DGL"],
  node2vec: ["The same, with p 0.5, q 2", "social", { ...WALKS, node2vec: { p: 0.5, q: 2 } }, "torch_cluster", "DGL"],
  metapath: ["Academic: as many, over three node types", "academic",
    { ...WALKS, roots: roots(10_000, "author"), metapath: ["writes", "has_topic", "rev_has_topic", "rev_writes"] }, "DGL"],
  pinsage: ["Ratings: 1,024 items, 200 walks, 3 traversals", "ratings",
    { sampler: "pinsage", roots: roots(1024, "item"), ...PINSAGE }, "DGL"],
  recommend: ["Ratings: ten items for each of 64 users", "ratings",
    { sampler: "recommend", roots: roots(64, "user"), count: 10 }, "SciPy"],
  pagerank: ["Mail: every score for 3 roots, to 1e-8 in all", "mail",
    { sampler: "pagerank", roots: roots(3), error: 1e-8 }, "igraph"],
  embed: ["Mail: a walk of 9 steps a node, 128 dimensions", "mail",
    { sampler: "embed", dim: 128, length: 9, window: 5, negatives: 5 }, "gensim"],

  communities: ["Planted: Leiden", "planted", { sampler: "communities" }, "NetworKit", "igraph"],
  components: ["Social", "social", { sampler: "components" }, "NetworKit", "SciPy"],
  paths: ["Social: 100 shortest paths", "social", { sampler: "paths", roots: roots(200) }, "NetworKit"],
  matching: ["Social: a maximal matching", "social", { sampler: "matching" }, "torch_cluster", "DGL"],
  "matching-weighted": ["The same, by heaviest edge", "social",
    { sampler: "matching", weighted: true }, "torch_cluster", "DGL"],
  build: ["Social, from its edge list", "social", { sampler: "build" }, "SciPy"],
  "first-walks": ["The same, and then `walks`", "social", { ...WALKS, sampler: "first_walks" }, "DGL"],
  "read-text": ["Social, from a tab-separated file", "social", { sampler: "read_text" }, "polars with SciPy"],
  "paged-import": ["The same, to a paged file, in 64 MiB", "social",
    { sampler: "read_text", memory: 2 ** 26 }, "polars with SciPy"],
} satisfies Record<string, Row>;

function rowsAt(scale: number): Record<string, Row> {
  const fps = (work: string, input: InputName, count: number): Row => [
    work,
    input,
    { sampler: "fps", count: scaled(count, scale) },
    "torch_cluster",
    "DGL",
  ];
  const knn = (k: number, every = 1): Task => ({ sampler: "knn", k, every });
  // biome-ignore format: a table
  return {
    ...GRAPH_ROWS,
    shuffle: ["A permutation of 10M", undefined, { sampler: "shuffle", count: scaled(1e7, scale) }, "PyTorch", "NumPy"],
    "fps-batch": fps("512 of 1,024 points, in 32 clouds", "cube-batch", 512),
    "fps-50k": fps("4,096 of 50,000 points", "cube", 4096),
    "fps-lidar": fps("LiDAR: 4,096 points", "lidar", 4096),
    "fps-dragon": fps("Dragon: 4,096 points", "dragon", 4096),
    "fps-64d": fps("500 of 20,000 points in 64 dimensions", "gaussian-64d", 500),
    knn: ["LiDAR: each point's 16 nearest", "lidar", knn(16), "pykdtree", "SciPy", "torch_cluster"],
    "knn-3": ["LiDAR: the 3 nearest among every 30th", "lidar", knn(3, 30), "pykdtree", "SciPy", "torch_cluster"],
    "knn-64d": ["The 20 nearest, among 10,000 in 64 dimensions", "gaussian-64d-small", knn(20), "PyTorch", "scikit-learn"],
    voxels: ["LiDAR: the means of 10 cm cells", "lidar", { sampler: "voxels", size: 0.1 }, "PyG"],
  };
}

/** These are run again with two threads for everyone, as `walks-2` and so on. */
const SHARED = ["walks", "embed", "read-text", "knn", "knn-64d"];

export function casesAt(scale: number): PeerCase[] {
  const cases = Object.entries(rowsAt(scale)).map(
    ([name, [work, input, task, ...libraries]]): PeerCase => ({ name, work, input, task, libraries }),
  );
  const onTwo = cases
    .filter(({ name }) => SHARED.includes(name))
    .map((one) => ({ ...one, name: `${one.name}-2`, work: "On two threads", task: { ...one.task, threads: 2 } }));
  return [...cases, ...onTwo];
}

export const CASE_NAMES = casesAt(1).map(({ name }) => name);
