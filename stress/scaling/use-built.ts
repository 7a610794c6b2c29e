// A module hook. The benchmark cases import the sources, whose wasm only the bundler can load.
import type { ResolveHook } from "node:module";

export const resolve: ResolveHook = (specifier, context, next) => {
  const path = specifier.startsWith(".") ? new URL(specifier, context.parentURL).pathname : "";
  if (path.endsWith("/src/index.js")) return next("hopkit", context);
  return next(path.endsWith("/src/loader/node.js") ? "hopkit/loader" : specifier, context);
};
