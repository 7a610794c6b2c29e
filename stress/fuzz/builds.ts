// The two builds that every call runs on.
import * as core from "hopkit";
import * as io from "hopkit/io";
import * as loader from "hopkit/loader";
import * as paged from "hopkit/paged";
import { importChecked } from "./checked/bundle.js";

export interface Build {
  name: "release" | "checked";
  /** Those of the core, io and loader. */
  exports: typeof core & typeof io & typeof loader;
  paged: typeof paged;
}

const bundle = await importChecked();

export const { monitor, proveChecks } = bundle;
export const release: Build = { name: "release", exports: { ...core, ...io, ...loader }, paged };
export const checked: Build = {
  name: "checked",
  exports: { ...bundle.core, ...bundle.io, ...bundle.loader } as unknown as Build["exports"],
  paged: bundle.paged as unknown as Build["paged"],
};

/** An argument that is made anew for each build, such as a graph or a stream. */
export abstract class PerBuild {
  abstract makeFor(build: Build): unknown;
}
