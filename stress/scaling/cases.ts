// The benchmark's cases and inputs, and the cases that only this run has, running on the built package.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import type { Inputs } from "../../src/bench/inputs.js";
import type { Graph, Shape } from "../../src/index.js";

register("./use-built.ts", import.meta.url);
const hopkit = await import("../../src/index.js");
const bench = await import("../../src/bench/inputs.js");

export const cases = {
  ...(await import("../../src/bench/cases/index.js")).cases,
  ...(await import("./option-cases.js")).optionCases,
  ...(await import("./file-cases.js")).fileCases,
};

/** Making a large graph takes far longer than any case, so the first process to need one saves it for the rest. */
export function savedInputs(scale: number, folder: string): Inputs {
  const saved =
    <S extends Shape>(name: string, make: (inputs: Inputs) => Graph<S>) =>
    (): Graph<S> => {
      const path = join(folder, `${name}-${scale}.hopkit`);
      if (!existsSync(path)) writeFileSync(path, make(new bench.Inputs(scale)).toBytes());
      return hopkit.Graph.fromBytes<S>(readFileSync(path));
    };
  return Object.assign(new bench.Inputs(scale), {
    academic: saved("academic", (inputs) => inputs.academic()),
    ratings: saved("ratings", (inputs) => inputs.ratings()),
    social: saved("social", (inputs) => inputs.social()),
  });
}
