// Bundles the page and writes its data, as static files that any server can host.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { Graph } from "hopkit";
import { importGraph } from "hopkit/paged";
import { loadWordNet, type WordNet } from "../wordnet/graph.js";
import { bunnySurface } from "./bunny.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = join(HERE, "../..");
const BUNNY_POINTS = 50_000;

/** The benchmark's cases import the sources, but the page should time what users install. */
const builtPackage: Plugin = {
  name: "built-package",
  setup({ onResolve }) {
    const redirect = (filter: RegExp, built: string): void =>
      onResolve({ filter }, ({ importer }) =>
        importer.startsWith(join(ROOT, "src/bench")) ? { path: join(ROOT, "dist", built) } : undefined,
      );
    redirect(/^(\.\.\/)+index\.js$/, "index.js");
    redirect(/\/loader\/node\.js$/, "loader.web.js");
  },
};

/** A paged file is all that its reader has, so a sense's description goes in its label, before the key that makes it unique. */
function withDescriptions({ graph, descriptions }: WordNet): Graph {
  const labelsOf = (type: "word" | "sense" | "topic"): string[] =>
    graph.labelsOf(
      new Int32Array(graph.numNodes(type)).map((_, id) => id),
      type,
    );
  const sense = labelsOf("sense").map((key, id) => `${descriptions[id]} (${key})`);
  const relations = graph.relations
    .filter((name) => !name.includes(":rev_"))
    .map((name) => {
      const { src, dst } = graph.edges(name);
      return [name, { src, dst }];
    });
  const labels = { word: labelsOf("word"), sense, topic: labelsOf("topic") };
  return Graph.fromRelations(Object.fromEntries(relations), { labels, addReverse: true }) as Graph;
}

/** Needs the package to be built first. Returns the folder that it wrote. */
export async function buildPlayground(): Promise<string> {
  const folder = join(ROOT, "build/playground");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await build({
    absWorkingDir: HERE,
    entryPoints: {
      page: "page/main.ts",
      style: "page/style.css",
      "sampler-worker": "worker/main.ts",
      "bench-worker": "worker/bench.ts",
    },
    outdir: folder,
    bundle: true,
    // The decoders of LAZ and Parquet are then fetched only for such a file.
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    // The package's shared chunks have no side effects, so dropping a bare import of one is right.
    logOverride: { "ignored-bare-import": "silent" },
    plugins: [builtPackage],
  });
  copyFileSync(join(HERE, "page/index.html"), join(folder, "index.html"));

  const wordNet = loadWordNet();
  writeFileSync(join(folder, "wordnet.hopkit"), wordNet.graph.toBytes());
  writeFileSync(join(folder, "senses.txt"), wordNet.descriptions.join("\n"));
  await importGraph(withDescriptions(wordNet), join(folder, "wordnet-paged.hopkit"));
  writeFileSync(join(folder, "bunny.f32"), bunnySurface(BUNNY_POINTS));
  return folder;
}
