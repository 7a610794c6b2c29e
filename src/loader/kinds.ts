// What tells `Loader` from `LinkLoader`: the options that say how a batch is sampled.
import { checkChoice, entriesOf } from "../check/values.js";
import { invalid, required } from "../errors.js";
import type { Options } from "../graph/sampler.js";
import { LINK_KEYS } from "../links/sample-links.js";
import type { Job } from "./samplers.js";

export interface LoaderKind {
  readonly keys: readonly string[];
  /** The job of one batch with all the roots. */
  jobOf(roots: unknown, given: Options): Job;
}

/** A copy, so that later changes to the caller's options reach no batch. */
function copyOptions(options: unknown, name: string): Options {
  const entries = entriesOf(required(options), name);
  if (entries.some(([key]) => key === "seed"))
    throw invalid(`${name}.seed`, "is given, but a loader seeds each batch; give the loader a seed");
  try {
    return structuredClone(Object.fromEntries(entries));
  } catch (cause) {
    throw invalid(name, `must be plain data: ${(cause as Error).message}`);
  }
}

export const ROOT_LOADER: LoaderKind = {
  keys: ["sampler", "options"],
  jobOf: (roots, { sampler, options }) => ({
    sampler: checkChoice(required(sampler), "sampler", ["hgt", "neighbors", "walks", "pinsage"]),
    roots,
    options: copyOptions(options, "options"),
  }),
};

export const LINK_LOADER: LoaderKind = {
  keys: LINK_KEYS,
  jobOf: (links, { sampler, options, negatives, hide }) => ({
    sampler: "links",
    roots: links,
    options: copyOptions(
      {
        sampler: checkChoice(required(sampler), "sampler", ["neighbors", "hgt"]),
        options: copyOptions(options, "options"),
        negatives: negatives === undefined ? undefined : copyOptions(negatives, "negatives"),
        hide,
      },
      "options",
    ),
  }),
};
