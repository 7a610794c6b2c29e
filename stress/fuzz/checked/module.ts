// Stands in for src/engine/module.ts where memory.ts imports it, so that each instance reports to its memory's shadow.
import type { Memory } from "../../../src/engine/memory.js";
import { type Host, moduleOf, type Subject } from "../../../src/engine/module.js";
import { Shadow } from "./shadow.js";

const shadows = new WeakMap<WebAssembly.Memory, Shadow>();

export function shadowOf(user: { memory: Memory } | Memory): Shadow {
  return shadowOfWasm(("memory" in user ? user.memory : user).wasm);
}

function shadowOfWasm(memory: WebAssembly.Memory): Shadow {
  const shadow = shadows.get(memory) ?? new Shadow();
  shadows.set(memory, shadow);
  return shadow;
}

export function instantiate<Kernels>(
  subject: Subject<Kernels>,
  memory: WebAssembly.Memory,
  { allocateBytes: allocate, release }: Host,
  lender: WebAssembly.ModuleImports = {},
): Kernels {
  const shadow = shadowOfWasm(memory);
  const report = (address: number, offset: number, size: number, access: number): void =>
    shadow.check((address >>> 0) + (offset >>> 0), size >>> 0, access);
  const imports = { env: { memory }, host: { allocate, release }, lender, bounds: { report } };
  const { staticStart, staticEnd, ...exported } = new WebAssembly.Instance(moduleOf(subject, false), imports).exports;
  if (staticStart)
    shadow.allowStatic((staticStart as WebAssembly.Global).value, (staticEnd as WebAssembly.Global).value);

  const named = Object.entries(exported).map(([name, kernel]) => [
    name,
    // What is lent is named by a number, and runs as part of the kernel that calls it.
    /^\d/.test(name)
      ? kernel
      : (...args: unknown[]): unknown => {
          shadow.kernel = name;
          try {
            return (kernel as (...args: unknown[]) => unknown)(...args);
          } finally {
            shadow.kernel = "";
          }
        },
  ]);
  return Object.fromEntries(named);
}
