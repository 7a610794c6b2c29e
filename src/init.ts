import { checkOptions } from "./check/values.js";
import { BUILD } from "./engine/boundary.js";
import { compileAhead, given } from "./engine/module.js";
import { badValue } from "./errors.js";
import {
  coarsenKernels,
  graphKernels,
  linkKernels,
  liveKernels,
  pointKernels,
  relevanceKernels,
  shuffleKernels,
  structureKernels,
  subgraphKernels,
  walkKernels,
} from "./kernels.js";

/** Every subject that `hopkit` uses. Other entry points compile their own, within calls that are asynchronous. */
const SUBJECTS = [
  coarsenKernels,
  graphKernels,
  linkKernels,
  liveKernels,
  pointKernels,
  relevanceKernels,
  shuffleKernels,
  structureKernels,
  subgraphKernels,
  walkKernels,
];

export interface InitOptions {
  /** A `WebAssembly.Module` of `hopkit/hopkit.wasm`, for hosts that forbid compiling bytes. */
  module?: object | undefined;
}

/** Optional: compiles ahead of the first call, for hosts that forbid a synchronous compile or compiling bytes. */
export async function init(options?: InitOptions): Promise<void> {
  const { module } = checkOptions(options, "options", ["module"]);
  if (module === undefined) {
    await Promise.all(SUBJECTS.map(compileAhead));
  } else if (
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === BUILD)
  ) {
    given.whole = module;
  } else {
    throw badValue(
      "module",
      module,
      "must be a WebAssembly.Module compiled from the hopkit.wasm of this very build of hopkit",
    );
  }
}
