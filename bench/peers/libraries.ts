// The native libraries, and the conda-forge environments that hold them.
import { join } from "node:path";
import { cachedFolder } from "./cache.js";
import { runInstaller } from "./install.js";

// There are two, because DGL's builds need an older PyTorch than pyg-lib's.
const ENVIRONMENTS = {
  pyg: [
    "python=3.11",
    "pytorch=2.7.*=cpu*",
    "pyg-lib=0.4.0=cpu*",
    "pytorch_sparse=0.6.18",
    "pytorch_cluster=1.6.3",
    "numpy=2",
    "scipy=1",
  ],
  dgl: ["python=3.10", "pytorch=2.3.*=cpu*", "dgl=2.2.1", "torchdata<0.10", "numpy=1", "scipy=1"],
};

export const LIBRARIES = {
  torch_sparse: { environment: "pyg", module: "with_torch_sparse" },
  torch_cluster: { environment: "pyg", module: "with_torch_cluster" },
  "pyg-lib": { environment: "pyg", module: "with_pyg_lib" },
  PyTorch: { environment: "pyg", module: "with_torch" },
  NumPy: { environment: "pyg", module: "with_numpy" },
  SciPy: { environment: "pyg", module: "with_scipy" },
  DGL: { environment: "dgl", module: "with_dgl" },
  GraphBolt: { environment: "dgl", module: "with_graphbolt" },
} as const;

export type Library = keyof typeof LIBRARIES;
export type Implementation = "hopkit" | "TypeScript" | Library;

export const isLibrary = (implementation: Implementation): implementation is Library =>
  Object.hasOwn(LIBRARIES, implementation);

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
