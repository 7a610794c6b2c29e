// Compiles and instantiates the wasm, a subject at a time. Nothing happens at import.
import { type Imports, instantiateSync } from "@assemblyscript/loader";
import { fromHex } from "@exodus/bytes/hex.js";
import { HopkitError } from "../errors.js";

/** The module of one entry in assembly/subjects/. The build generates these, in src/kernels.ts. */
export interface Subject<Kernels = unknown> {
  /** In hexadecimal. */
  readonly wasm: string;
  /** The subject that it imports some functions from, to be smaller. */
  readonly lender?: Subject;
  /** Only ever a type. */
  readonly kernels?: Kernels;
}

/** What assembly/engine/host.ts imports. */
export interface Host {
  allocateBytes(bytes: number): number;
  release(address: number): void;
}

// A module's import of "memory" ends with its limits, which are all that a shared memory needs changed.
const IMPORT_OF_MEMORY = "066d656d6f727902";
const PLAIN_LIMITS = "0081808000";
const SHARED_LIMITS = "0301808004";

const plainModules = new Map<Subject, WebAssembly.Module>();
const sharedModules = new Map<Subject, WebAssembly.Module>();

/** @internal `whole` is the module given to `init`, which serves every subject in a memory that is not shared. */
export const given: { whole?: WebAssembly.Module | undefined } = {};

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
export function moduleOf(subject: Subject, isShared: boolean): WebAssembly.Module {
  const modules = isShared ? sharedModules : plainModules;
  let module = (isShared ? undefined : given.whole) ?? modules.get(subject);
  if (module) return module;
  const { wasm } = subject;
  try {
    module = new WebAssembly.Module(
      fromHex(isShared ? wasm.replace(IMPORT_OF_MEMORY + PLAIN_LIMITS, IMPORT_OF_MEMORY + SHARED_LIMITS) : wasm),
    );
  } catch (cause) {
    throw unsupported(cause);
  }
  modules.set(subject, module);
  return module;
}

/** After this, the subject works where a synchronous compile is forbidden. */
export async function compileAhead(subject: Subject): Promise<void> {
  if (given.whole || plainModules.has(subject)) return;
  try {
    plainModules.set(subject, await WebAssembly.compile(fromHex(subject.wasm)));
  } catch (cause) {
    throw unsupported(cause);
  }
}

/** @internal */
export function instantiate<Kernels>(
  subject: Subject<Kernels>,
  memory: WebAssembly.Memory,
  { allocateBytes: allocate, release }: Host,
  lender: unknown,
): Kernels {
  const module = moduleOf(subject, memory.buffer[Symbol.toStringTag] !== "ArrayBuffer");
  // The instance's own exports, since the loader wraps each of its in a function that spreads the arguments.
  return instantiateSync(module, { env: { memory }, host: { allocate, release }, lender } as Imports).instance
    .exports as Kernels;
}
