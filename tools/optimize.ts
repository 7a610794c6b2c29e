// An AssemblyScript compiler transform that stands in for the compiler's optimizer. That one either copies small loops
// into every caller, which makes the module a seventh larger, or leaves even one-line helpers as calls.
import { Transform } from "assemblyscript/transform";

/** In expressions: the largest function without loops or calls that is copied into all its callers. */
const LARGEST_LEAF = 70;
/** The same for a function with one caller. Any loop is larger, as assembly/engine/stretch.ts needs. */
const LARGEST_WITH_ONE_CALLER = 12;

export default class Optimize extends Transform {
  override afterCompile(module: Parameters<NonNullable<Transform["afterCompile"]>>[0]): void {
    const { binaryen } = this;
    binaryen.setShrinkLevel(0);
    binaryen.setFlexibleInlineMaxSize(LARGEST_LEAF);
    binaryen.setOneCallerInlineMaxSize(LARGEST_WITH_ONE_CALLER);
    binaryen.setOptimizeLevel(2);
    module.optimize();
    // Only level 3 inlines leaves, but its other passes add size and no speed.
    binaryen.setOptimizeLevel(3);
    module.runPasses(["inlining"]);
    binaryen.setOptimizeLevel(2);
    module.optimize();
    // Like code then lies together, which gzips better.
    module.runPasses(["reorder-functions-by-name"]);
  }
}
