// Stands in for src/engine/module.ts where memory.ts imports it, to give each instance its shadow.
import type { Kernels } from "../../../src/engine/boundary.js";
import type { Host } from "../../../src/engine/module.js";
import { Shadow } from "./shadow.js";

export { plainModule } from "../../../src/engine/module.js";

const shadows = new WeakMap<Kernels, Shadow>();

export function shadowOf({ kernels }: { kernels: Kernels }): Shadow {
  return shadows.get(kernels) as Shadow;
}

export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  { allocateBytes: allocate, release }: Host,
): Kernels {
  const shadow = new Shadow();
  const report = (address: number, offset: number, size: number, access: number): void =>
    shadow.check((address >>> 0) + (offset >>> 0), size >>> 0, access);
  const imports = { env: { memory }, host: { allocate, release }, bounds: { report } };
  const { staticStart, staticEnd, ...exported } = new WebAssembly.Instance(module, imports).exports;
  shadow.allowStatic((staticStart as WebAssembly.Global).value, (staticEnd as WebAssembly.Global).value);

  const named = Object.entries(exported).map(([name, kernel]) => [
    name,
    (...args: unknown[]): unknown => {
      shadow.kernel = name;
      try {
        return (kernel as (...args: unknown[]) => unknown)(...args);
      } finally {
        shadow.kernel = "";
      }
    },
  ]);
  const kernels: Kernels = Object.fromEntries(named);
  shadows.set(kernels, shadow);
  return kernels;
}
