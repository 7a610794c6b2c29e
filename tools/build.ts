// The whole build: assembly/ to build/ and src/kernels.ts, then src/ to dist/ with the wasm embedded.
// It runs as `prepack` and `postprepare`, since npm would warn everyone who installs the tarball of a `prepare` script.
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { embedWasm } from "./embed-wasm.js";
import { bundleLazPerf } from "./laz-perf.js";
import { runScript, step } from "./steps.js";
import { wholeCore } from "./whole-core.js";

const TRANSFORMS = ["boundary", "optimize", "subjects"];
const transformSources = TRANSFORMS.map((name) => `tools/${name}.ts`);

async function compileKernels(): Promise<void> {
  await build({ entryPoints: transformSources, outdir: "build" });
  await runScript("assemblyscript/bin/asc.js", [
    ...readdirSync("assembly/subjects")
      .sort()
      .map((name) => `assembly/subjects/${name}`),
    ...TRANSFORMS.flatMap((name) => ["--transform", `./build/${name}.js`]),
  ]);
}

async function declareTypes(): Promise<void> {
  for (const folder of ["dist/types", "dist/types-cjs"]) rmSync(folder, { recursive: true, force: true });
  await runScript("typescript/bin/tsc", ["-p", "src", "--noCheck"]);
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
}

async function bundle(): Promise<void> {
  mkdirSync("dist", { recursive: true });
  for (const name of readdirSync("dist")) if (!name.startsWith("types")) rmSync(`dist/${name}`, { recursive: true });

  const plugins = [bundleLazPerf, embedWasm()];
  const common: BuildOptions = {
    outdir: "dist",
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    plugins,
    // By path, so that they are bundled: the core then has no imports, and a page needs no import map for it.
    alias: {
      "@assemblyscript/loader": "./node_modules/@assemblyscript/loader/index.js",
      "@exodus/bytes/hex.js": "./node_modules/@exodus/bytes/hex.js",
    },
  };
  // Import maps do not reach into workers, so this one has no imports. src/loader/web-spawn.ts also has it as text.
  await build({ ...common, entryPoints: { "worker.web": "src/loader/web-worker.ts" }, minify: true });
  copyFileSync("dist/worker.web.js", "build/worker.web.txt");
  await Promise.all([
    // The entry points share chunks, so that they all see one engine.
    build({
      ...common,
      entryPoints: {
        index: "src/index.ts",
        io: "src/io/index.ts",
        paged: "src/paged/index.ts",
        cli: "src/cli/main.ts",
        "loader.node": "src/loader/node.ts",
        "loader.web": "src/loader/web.ts",
        "worker.node": "src/loader/node-worker.ts",
      },
      plugins: [wholeCore, ...plugins],
      splitting: true,
      packages: "external",
    }),
    // For pages with no bundler: the core as one file.
    build({ ...common, entryPoints: { "hopkit.min": "src/index.ts" }, minify: true }),
    build({
      ...common,
      entryPoints: { "hopkit.global": "src/index.ts" },
      minify: true,
      format: "iife",
      globalName: "hopkit",
    }),
  ]);

  // `require` gets the same ES modules, so that a program that mixes the two has one engine. Only its types differ.
  for (const name of ["index", "io", "paged", "loader.node"])
    writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
  copyFileSync("node_modules/assemblyscript/LICENSE", "dist/LICENSE-assemblyscript-loader");
  copyFileSync("node_modules/@exodus/bytes/LICENSE", "dist/LICENSE-exodus-bytes");
  copyFileSync("tools/LICENSE-laz-perf", "dist/LICENSE-laz-perf");
  copyFileSync("build/hopkit.wasm", "dist/hopkit.wasm");
  chmodSync("dist/cli.js", 0o755);
}

const kernels = ["build/hopkit.wasm", "build/kernels", "src/kernels.ts", "src/engine/boundary.ts"];
await step(compileKernels, ["assembly", "asconfig.json", ...transformSources], kernels);
await Promise.all([
  step(declareTypes, ["src", "tsconfig.json"], ["dist/types", "dist/types-cjs"]),
  step(bundle, ["src", "tools", "package.json", ...kernels], ["dist/index.js", "dist/hopkit.wasm"]),
]);
