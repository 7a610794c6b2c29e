import { newArray } from "../check/arrays.js";
import { HopkitError } from "../errors.js";
import { type Host, instantiate, type Subject } from "./module.js";
import { FIRST_ADDRESS, Owner, SMALLEST_GROWTH, type Supply } from "./owner.js";
import { alignUp, MEMORY_LIMIT, PAGE } from "./pages.js";

/** @internal What another thread needs to work in a shared memory. */
export type Shared = WebAssembly.Memory;

function newWasmMemory(descriptor: WebAssembly.MemoryDescriptor): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory(descriptor);
  } catch (cause) {
    throw new HopkitError(
      "TOO_LARGE",
      `the runtime refused a WebAssembly memory of ${Math.ceil((descriptor.initial * PAGE) / 2 ** 20)} MiB. Each one ` +
        "reserves up to 10 GiB of address space; where that is limited, as by ulimit -v, run Node with " +
        "--disable-wasm-trap-handler",
      { cause },
    );
  }
}

/** The collector does not count shared memory, so each is tied to an untouched buffer of its size, which it does. */
const standIns = new WeakMap<WebAssembly.Memory, Uint8Array>();

/** @internal It must state its maximum. Where the runtime will not reserve all 4 GiB, it gets what need suggests. */
export function newSharedMemory(bytes: number, usedBytes: number): WebAssembly.Memory {
  const create = (maximum: number): WebAssembly.Memory =>
    newWasmMemory({ initial: bytes / PAGE, maximum: Math.min(maximum, MEMORY_LIMIT) / PAGE, shared: true });
  let wasm: WebAssembly.Memory;
  try {
    wasm = create(MEMORY_LIMIT);
  } catch {
    wasm = create(2 * bytes + 2 ** 27);
  }
  standIns.set(wasm, newArray(Uint8Array, usedBytes, "the graph"));
  return wasm;
}

/** A linear memory as one thread sees it, with that thread's instances of the kernels. */
export class Memory {
  /** Replaced whenever the memory grows. */
  data!: DataView;
  supply!: Supply;
  /** The innermost call under way, which the kernels allocate from. */
  call: Host | undefined;
  /** @internal */
  wasm!: WebAssembly.Memory;
  readonly #instances = new Map<Subject, unknown>();

  /** A subject's kernels, which are instantiated when first asked for. */
  readonly kernels = <Kernels>(subject: Subject<Kernels>): Kernels => {
    let kernels = this.#instances.get(subject);
    if (!kernels) {
      const host: Host = {
        allocateBytes: (bytes) => (this.call as Host).allocateBytes(bytes),
        release: (address) => (this.call as Host).release(address),
      };
      kernels = instantiate(subject, this.wasm, host, subject.lender && this.kernels(subject.lender));
      this.#instances.set(subject, kernels);
    }
    return kernels as Kernels;
  };

  /** A new memory that this thread owns, with room for `bytes` to start with. */
  static create(bytes: number): Memory {
    const size = Math.min(alignUp(FIRST_ADDRESS + bytes + SMALLEST_GROWTH, PAGE), MEMORY_LIMIT);
    const memory = new Memory();
    memory.attach(newWasmMemory({ initial: size / PAGE }));
    memory.empty();
    return memory;
  }

  /** Only on the thread that created the memory. */
  get owner(): Owner {
    return this.supply as Owner;
  }

  /** Gives up everything in it, but keeps its pages, which are then cheap to touch. */
  empty(): void {
    this.supply = new Owner(this.data.byteLength, (bytes) => this.grow(bytes));
  }

  /** With 0 bytes, this catches up with another thread's growth. */
  grow(bytes: number): void {
    this.wasm.grow(bytes / PAGE);
    this.data = new DataView(this.wasm.buffer);
  }

  /** @internal */
  attach(wasm: WebAssembly.Memory): void {
    this.#instances.clear();
    this.wasm = wasm;
    this.data = new DataView(wasm.buffer);
  }
}
