import type { InputName } from "./inputs/catalog.js";
import { scaled } from "./inputs/synthetic.js";
import type { Roots, Task } from "./job.js";
import type { Library } from "./libraries.js";

export interface PeerCase {
  name: string;
  /** Describes the case at scale 1. */
  work: string;
  input?: InputName;
  task: Task;
  libraries: Library[];
}

const roots = (perCall: number, type = "node"): Roots => ({ type, perCall });
const hgt = (type: string, width: number, hops: number): Task => ({
  sampler: "hgt",
  roots: roots(width, type),
  numSamples: Array(hops).fill(width),
});

const NEIGHBORS = { sampler: "neighbors", roots: roots(1024) } as const;
const WALKS = { sampler: "walks", roots: roots(10_000), length: 80 } as const;

const SUBGRAPH_CASES: PeerCase[] = [
  {
    name: "hgt",
    work: "Academic: 1,024 roots, 4 hops of 1,024 per type",
    input: "academic",
    task: hgt("paper", 1024, 4),
    libraries: ["torch_sparse"],
  },
  {
    name: "hgt-small",
    work: "Academic: 128 roots, 6 hops of 128",
    input: "academic",
    task: hgt("paper", 128, 6),
    libraries: ["torch_sparse"],
  },
  {
    name: "neighbors",
    work: "Social: 1,024 roots, fanouts 15, 10, 5",
    input: "social",
    task: { ...NEIGHBORS, fanouts: [15, 10, 5] },
    libraries: ["pyg-lib", "GraphBolt"],
  },
  {
    name: "neighbors-hetero",
    work: "Academic: 1,024 roots, fanouts 10, 10",
    input: "academic",
    task: { ...NEIGHBORS, roots: roots(1024, "paper"), fanouts: [10, 10] },
    libraries: ["pyg-lib"],
  },
  {
    name: "neighbors-weighted",
    work: "Social: 1,024 roots, fanouts 15, 10",
    input: "social",
    task: { ...NEIGHBORS, fanouts: [15, 10], weighted: true },
    libraries: ["pyg-lib", "GraphBolt"],
  },
  {
    name: "labor",
    work: "Social: 1,024 roots, fanouts 15, 10, 5",
    input: "social",
    task: { ...NEIGHBORS, fanouts: [15, 10, 5], labor: true },
    libraries: ["GraphBolt"],
  },
  {
    name: "temporal",
    work: "Social: as `neighbors`, among edges up to a time",
    input: "social",
    task: { ...NEIGHBORS, fanouts: [15, 10, 5], until: 0.8 },
    libraries: ["pyg-lib"],
  },
  {
    name: "blocks",
    work: "Social: as `neighbors`, in DGL's blocks",
    input: "social",
    task: { sampler: "blocks", roots: roots(1024), fanouts: [15, 10, 5] },
    libraries: ["DGL"],
  },
  {
    name: "links",
    work: "Social: 1,024 links, a negative each, fanouts 10, 10",
    input: "social",
    task: { sampler: "links", count: 1024, fanouts: [10, 10] },
    libraries: ["PyG"],
  },
  {
    name: "relabel",
    work: "Social: 10,000 columns",
    input: "social",
    task: { sampler: "relabel", roots: roots(10_000) },
    libraries: ["torch_sparse"],
  },
];

const WALK_CASES: PeerCase[] = [
  {
    name: "walks",
    work: "Social: 10,000 walks of 80 steps",
    input: "social",
    task: WALKS,
    libraries: ["torch_cluster", "pyg-lib", "DGL"],
  },
  {
    name: "walks-weighted",
    work: "The same, weighted",
    input: "social",
    task: { ...WALKS, weighted: true },
    libraries: ["DGL"],
  },
  {
    name: "node2vec",
    work: "The same, with p 0.5 and q 2",
    input: "social",
    task: { ...WALKS, node2vec: { p: 0.5, q: 2 } },
    libraries: ["torch_cluster", "DGL"],
  },
  {
    name: "metapath",
    work: "Academic: as many, over authors, papers and fields",
    input: "academic",
    task: {
      ...WALKS,
      roots: roots(10_000, "author"),
      metapath: ["writes", "has_topic", "rev_has_topic", "rev_writes"],
    },
    libraries: ["DGL"],
  },
  {
    name: "pinsage",
    work: "Ratings: 1,024 items, 200 walks, 3 traversals",
    input: "ratings",
    task: {
      sampler: "pinsage",
      roots: roots(1024, "item"),
      metapath: ["rev_rates", "rates"],
      numTraversals: 3,
      stopProb: 0.5,
      numWalks: 200,
      numNeighbors: 10,
    },
    libraries: ["DGL"],
  },
];

const WHOLE_GRAPH_CASES: PeerCase[] = [
  {
    name: "matching",
    work: "Social: a maximal matching",
    input: "social",
    task: { sampler: "matching" },
    libraries: ["torch_cluster", "DGL"],
  },
  {
    name: "matching-weighted",
    work: "The same, by heaviest edge",
    input: "social",
    task: { sampler: "matching", weighted: true },
    libraries: ["torch_cluster", "DGL"],
  },
  {
    name: "build",
    work: "Social, from its edge list",
    input: "social",
    task: { sampler: "build" },
    libraries: ["SciPy"],
  },
  {
    name: "first-walks",
    work: "The same, and then its first 10,000 walks",
    input: "social",
    task: { ...WALKS, sampler: "first_walks" },
    libraries: ["DGL"],
  },
  {
    name: "read-text",
    work: "Social, from a tab-separated file",
    input: "social",
    task: { sampler: "read_text" },
    libraries: ["polars with SciPy"],
  },
  {
    name: "pagerank",
    work: "Mail: every score for 3 roots, to 1e-8 in all",
    input: "mail",
    task: { sampler: "pagerank", roots: roots(3), error: 1e-8 },
    libraries: ["igraph"],
  },
  {
    name: "embed",
    work: "Mail: a walk of 9 steps a node, 128 dimensions",
    input: "mail",
    task: { sampler: "embed", dim: 128, length: 9, window: 5, negatives: 5 },
    libraries: ["gensim"],
  },
];

const WORDNET_CASES: PeerCase[] = [
  {
    name: "wordnet-hgt",
    work: "WordNet: 1,024 roots, 4 hops of 1,024 per type",
    input: "wordnet",
    task: hgt("sense", 1024, 4),
    libraries: ["torch_sparse"],
  },
  {
    name: "wordnet-neighbors",
    work: "WordNet: 1,024 roots, fanouts 15, 10, 5",
    input: "wordnet",
    task: { ...NEIGHBORS, roots: roots(1024, "sense"), fanouts: [15, 10, 5] },
    libraries: ["pyg-lib"],
  },
];

const GROUPING_CASES: PeerCase[] = [
  {
    name: "knn",
    work: "LiDAR: the 16 nearest to each point",
    input: "lidar",
    task: { sampler: "knn", k: 16, every: 1 },
    libraries: ["pykdtree", "SciPy", "torch_cluster"],
  },
  {
    name: "knn-3",
    work: "LiDAR: for each point, the 3 nearest among every 30th",
    input: "lidar",
    task: { sampler: "knn", k: 3, every: 30 },
    libraries: ["pykdtree", "SciPy", "torch_cluster"],
  },
  {
    name: "knn-64d",
    work: "The 20 nearest to each of 10,000 points in 64 dimensions",
    input: "gaussian-64d-small",
    task: { sampler: "knn", k: 20, every: 1 },
    libraries: ["PyTorch", "scikit-learn"],
  },
  {
    name: "voxels",
    work: "LiDAR: the means of cells of 10 cm",
    input: "lidar",
    task: { sampler: "voxels", size: 0.1 },
    libraries: ["PyG"],
  },
];

function fps(name: string, work: string, input: InputName, count: number): PeerCase {
  return { name, work, input, task: { sampler: "fps", count }, libraries: ["torch_cluster", "DGL"] };
}

export function casesAt(scale: number): PeerCase[] {
  return [
    ...SUBGRAPH_CASES,
    ...WALK_CASES,
    ...WHOLE_GRAPH_CASES,
    ...WORDNET_CASES,
    {
      name: "shuffle",
      work: "A permutation of 10M",
      task: { sampler: "shuffle", count: scaled(10_000_000, scale) },
      libraries: ["PyTorch", "NumPy"],
    },
    fps("fps-batch", "512 of 1,024 points, in each of 32 clouds", "cube-batch", scaled(512, scale)),
    fps("fps-50k", "4,096 of 50,000 points", "cube", scaled(4096, scale)),
    fps("fps-lidar", "LiDAR: 4,096 of its points", "lidar", scaled(4096, scale)),
    fps("fps-dragon", "4,096 of the Stanford dragon's 100,250 points", "dragon", scaled(4096, scale)),
    fps("fps-64d", "500 of 20,000 points in 64 dimensions", "gaussian-64d", scaled(500, scale)),
    ...GROUPING_CASES,
  ];
}

export const CASE_NAMES = casesAt(1).map(({ name }) => name);
