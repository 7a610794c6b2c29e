// Every input by name. Each is written to the cache once, and all runners read it from there.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { normal, seededRandom } from "../../../src/bench/random.js";
import { scan } from "../../../src/bench/scan.js";
import { cachedFolder } from "../cache.js";
import { dragonCloud } from "./dragon.js";
import { type CloudData, type GraphInput, writeInput } from "./files.js";
import { academicGraph, plantedGraph, randomClouds, ratingsGraph, scaled, socialGraph } from "./synthetic.js";
import { wordNetGraph } from "./wordnet.js";

type Maker = (scale: number, random: () => number) => GraphInput | CloudData | Promise<CloudData>;

const MAKERS = {
  academic: academicGraph,
  social: (scale, random) => ({ ...socialGraph(scaled(1_000_000, scale), 10, random), isAlsoText: true }),
  // With about the nodes and edges of the Enron mail graph.
  mail: (scale, random) => socialGraph(scaled(36_692, scale), 5, random),
  planted: (scale, random) => plantedGraph(scaled(300_000, scale), 10, random),
  ratings: ratingsGraph,
  cube: (scale, random) => randomClouds(1, scaled(50_000, scale), 3, random),
  "cube-batch": (scale, random) => randomClouds(32, scaled(1024, scale), 3, random),
  "gaussian-64d": (scale, random) => randomClouds(1, scaled(20_000, scale), 64, () => normal(random)),
  "gaussian-64d-small": (scale, random) => randomClouds(1, scaled(10_000, scale), 64, () => normal(random)),
  lidar: (scale) => ({ points: scan(scaled(120_000, scale)), dim: 3, numClouds: 1 }),
  wordnet: (_, random) => wordNetGraph(random),
  dragon: dragonCloud,
} satisfies Record<string, Maker>;

export type InputName = keyof typeof MAKERS;

/** Changes with the code that makes the inputs, so that one cached by other code is made again. */
function fingerprint(): string {
  const here = new URL(".", import.meta.url);
  const own = readdirSync(here).filter((file) => file.endsWith(".ts"));
  const hash = createHash("sha256");
  for (const file of [...own.sort(), "../../../src/bench/random.ts", "../../../src/bench/scan.ts"])
    hash.update(readFileSync(new URL(file, here)));
  return hash.digest("hex");
}

export function inputFolder(name: InputName, scale: number): Promise<string> {
  return cachedFolder(`input-${name}-x${scale}`, fingerprint(), async (folder) =>
    writeInput(folder, await MAKERS[name](scale, seededRandom(1))),
  );
}
