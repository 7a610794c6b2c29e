// The native libraries, and the conda-forge environments that hold them.
import { join } from "node:path";
import { cachedFolder } from "./cache.js";
import { runInstaller } from "./install.js";

// DGL's builds need an older PyTorch than pyg-lib's, and the tools need none.
const ENVIRONMENTS = {
  pyg: [
    "python=3.11",
    "pytorch=2.7.*=cpu*",
    "pyg-lib=0.4.0=cpu*",
    "pytorch_sparse=0.6.18",
    "pytorch_cluster=1.6.3",
    "pytorch_geometric=2.7",
    "numpy=2",
    "scipy=1",
  ],
  dgl: ["python=3.10", "pytorch=2.3.*=cpu*", "dgl=2.2.1", "torchdata<0.10", "numpy=1", "scipy=1"],
  tools: [
    "python=3.12",
    "python-igraph=1",
    "gensim=4",
    "pykdtree=1",
    "polars=1",
    "scikit-learn=1",
    "numpy=2",
    "scipy=1",
  ],
  networkit: ["python=3.13", "networkit=11", "numpy=2", "scipy=1"],
};

export const LIBRARIES = {
  torch_sparse: { environment: "pyg", module: "with_torch_sparse" },
  torch_cluster: { environment: "pyg", module: "with_torch_cluster" },
  "pyg-lib": { environment: "pyg", module: "with_pyg_lib" },
  PyG: { environment: "pyg", module: "with_pyg" },
  PyTorch: { environment: "pyg", module: "with_torch" },
  NumPy: { environment: "pyg", module: "with_numpy" },
  SciPy: { environment: "pyg", module: "with_scipy" },
  DGL: { environment: "dgl", module: "with_dgl" },
  GraphBolt: { environment: "dgl", module: "with_graphbolt" },
  "polars with SciPy": { environment: "tools", module: "with_polars" },
  igraph: { environment: "tools", module: "with_igraph" },
  NetworKit: { environment: "networkit", module: "with_networkit" },
  gensim: { environment: "tools", module: "with_gensim" },
  pykdtree: { environment: "tools", module: "with_pykdtree" },
  "scikit-learn": { environment: "tools", module: "with_sklearn" },
} as const;

export type Library = keyof typeof LIBRARIES;
export type Implementation = "hopkit" | Library;

/** The interpreter that can import `library`, installed on first use. */
export function pythonFor(library: Library): Promise<string> {
  const { environment } = LIBRARIES[library];
  return pythonWith(environment, ENVIRONMENTS[environment]);
}

export async function pythonWith(environment: string, packages: string[]): Promise<string> {
  const prefix = await cachedFolder(`environment-${environment}`, packages.join(" "), (folder) =>
    runInstaller(
      "micromamba",
      ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge", ...packages],
      "It installs the native libraries: see https://mamba.readthedocs.io for how to get it.",
    ),
  );
  return join(prefix, "bin", "python");
}
