// Compiles and instantiates the wasm. Nothing happens at import.

import plainBuild from "../../build/plain.wasm";
import { checkOptions } from "../check/values.js";
import { badValue, HopkitError } from "../errors.js";
import { BUILD, type Kernels } from "./boundary.js";
import { unpackWasm } from "./embedded.js";

export interface InitOptions {
  /** A `WebAssembly.Module` of `hopkit/hopkit.wasm`, for hosts that forbid compiling bytes. */
  module?: object | undefined;
}

let compiled: WebAssembly.Module | undefined;

/** What assembly/engine/host.ts imports. */
export interface Host {
  allocateBytes(bytes: number): number;
  release(address: number): void;
}

function unsupported(cause: unknown): HopkitError {
  return new HopkitError(
    "UNSUPPORTED",
    "hopkit could not compile its WebAssembly. It needs SIMD (Node 20.19, Chrome 100, Firefox 104, Safari 16.4 or later), " +
      "and 'wasm-unsafe-eval' in any content security policy. Where compiling is restricted, " +
      `await init({ module }) first. The runtime said: ${cause instanceof Error ? cause.message : cause}`,
    { cause },
  );
}

/** @internal */
export function plainModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(unpackWasm(plainBuild));
    return compiled;
  } catch (cause) {
    throw unsupported(cause);
  }
}

/** @internal */
export function adoptModule(module: WebAssembly.Module): void {
  compiled = module;
}

/** Optional: compiles ahead of the first call, for hosts that forbid a synchronous compile or compiling bytes. */
export async function init(options?: InitOptions): Promise<void> {
  const { module } = checkOptions(options, "options", ["module"]);
  if (module === undefined) {
    try {
      compiled ??= await WebAssembly.compile(unpackWasm(plainBuild));
    } catch (cause) {
      throw unsupported(cause);
    }
  } else if (
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === BUILD)
  ) {
    adoptModule(module);
  } else {
    throw badValue(
      "module",
      module,
      "must be a WebAssembly.Module compiled from the hopkit.wasm of this very build of hopkit",
    );
  }
}

/** @internal */
export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  { allocateBytes: allocate, release }: Host,
): Kernels {
  return new WebAssembly.Instance(module, { env: { memory }, host: { allocate, release } })
    .exports as unknown as Kernels;
}
