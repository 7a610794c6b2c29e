// A module hook. The benchmark cases import the sources, whose wasm only the bundler can load.
import type { ResolveHook } from "node:module";

const BUILT = new Map([
  [new URL("../../src/index.js", import.meta.url).href, "hopkit"],
  [new URL("../../src/loader/node.js", import.meta.url).href, "hopkit/loader"],
]);

export const resolve: ResolveHook = (specifier, context, next) => {
  const url = specifier.startsWith(".") ? new URL(specifier, context.parentURL).href : "";
  return next(BUILT.get(url) ?? specifier, context);
};
