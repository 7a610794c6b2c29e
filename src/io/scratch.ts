import type { Call } from "../engine/call.js";
import { withOwnScratch } from "../engine/common.js";
import { compileAhead } from "../engine/module.js";
import { ioKernels } from "../kernels.js";

/** Runs a reader's kernels. They are compiled here, since `init` knows only the core's. */
export async function withReaderScratch<Result>(run: (call: Call) => Promise<Result>): Promise<Result> {
  await compileAhead(ioKernels);
  return withOwnScratch(run);
}
