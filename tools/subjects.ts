// An AssemblyScript compiler transform that writes the whole module, and one for each entry in assembly/subjects/.
// Coming from one compile, all of them have the same static data at the same addresses, and so can share a memory.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { ElementKind, type FunctionPrototype, type Program } from "assemblyscript";
import { Transform } from "assemblyscript/transform";

type Module = Parameters<NonNullable<Transform["afterCompile"]>>[0];
type FunctionInfo = ReturnType<Transform["binaryen"]["getFunctionInfo"]>;

/** Whoever has a graph has this subject's module, so the others that work on graphs need not repeat its code. */
export const LENDER = "graph";

/** A loop that this many borrowers need is put in the lender, even if no kernel of its own needs it. */
const FEWEST_SHARERS = 2;

interface Cut {
  borrowed?: FunctionInfo[];
  alsoKept?: string[];
}

export interface Entry {
  subject: string;
  kernels: Map<string, FunctionPrototype>;
  isBorrower: boolean;
}

const takesGraph = ({ instances }: FunctionPrototype): boolean =>
  [...(instances?.values() ?? [])].some(({ signature }) =>
    signature.parameterTypes.some((type) => type.getClass()?.prototype.name === "Graph"),
  );

/** The entries in assembly/subjects/, the lender's first. */
export function entriesOf(program: Program): Entry[] {
  const entries: Entry[] = [];
  const all = new Map<string, FunctionPrototype>();
  for (const file of program.filesByName.values()) {
    const [, subject] = /^assembly\/subjects\/(\w+)/.exec(file.name) ?? [];
    if (!subject) continue;
    const exported = [file, ...(file.exportsStar ?? [])].flatMap(({ exports }) => [...(exports ?? [])]);
    const kernels = new Map(
      exported.filter(([, { kind }]) => kind === ElementKind.FunctionPrototype) as [string, FunctionPrototype][],
    );
    for (const [name, kernel] of kernels) {
      if ((all.get(name) ?? kernel) !== kernel) throw new Error(`two subjects export different kernels as ${name}`);
      all.set(name, kernel);
    }
    if (subject === LENDER) entries.unshift({ subject, kernels, isBorrower: false });
    else entries.push({ subject, kernels, isBorrower: [...kernels.values()].some(takesGraph) });
  }
  return entries;
}

/** Drops the maximum from the memory import, but keeps its five bytes of limits for src/engine/module.ts to write over. */
function write(path: string, module: Module): void {
  const bytes = Buffer.from(module.emitBinary());
  const limitsAt = bytes.indexOf("\x03env\x06memory\x02\x01\x01\x80\x80\x04", 0, "latin1") + 12;
  if (limitsAt < 12) throw new Error("the memory import is not as expected");
  // No maximum, and a minimum of one page.
  bytes.set([0x00, 0x81, 0x80, 0x80, 0x00], limitsAt);
  writeFileSync(path, bytes);
}

export default class Subjects extends Transform {
  override afterCompile(whole: Module): void {
    rmSync("build/kernels", { recursive: true, force: true });
    mkdirSync("build/kernels");
    write("build/hopkit.wasm", whole);

    const [lenderEntry, ...others] = entriesOf(this.program);
    const lender = this.#cut(whole, lenderEntry, { alsoKept: this.#sharedByBorrowers(whole, others) });
    const lendable = this.#functionsOf(lender).filter((info) => this.#isLendable(info));
    for (const entry of others) {
      const module = this.#cut(whole, entry, { borrowed: entry.isBorrower ? lendable : [] });
      // The lender has by then written the constant tables.
      if (entry.isBorrower) module.runPasses(["remove-memory-init"]);
      for (const { name, module: source } of this.#functionsOf(module))
        if (source === "lender" && !lender.getExport(name)) lender.addFunctionExport(name, name);
      write(`build/kernels/${entry.subject}.wasm`, module);
    }
    write(`build/kernels/${LENDER}.wasm`, lender);
  }

  /**
   * A call into another instance is a little slower, which only a loop or a call to the host outweighs. Each instance
   * has its own globals.
   */
  #isLendable({ body }: FunctionInfo): boolean {
    const text = body ? this.binaryen.emitText(body) : "";
    return (text.includes("(loop") || text.includes("(call $fimport")) && !text.includes("(global.");
  }

  /** Leaves out functions that return a value: those, such as a search, may run once for each element. */
  #sharedByBorrowers(whole: Module, entries: Entry[]): string[] {
    const names = entries
      .filter(({ isBorrower }) => isBorrower)
      .flatMap((entry) => this.#functionsOf(this.#cut(whole, entry)))
      .filter((info) => info.results === this.binaryen.none && this.#isLendable(info))
      .map(({ name }) => name);
    return [...new Set(names)].filter((name) => names.filter((other) => other === name).length >= FEWEST_SHARERS);
  }

  /** A copy with only what the entry's kernels reach. A function has the same name in every copy. */
  #cut(whole: Module, { kernels }: Entry, { borrowed = [], alsoKept = [] }: Cut = {}): Module {
    const module = this.binaryen.readBinary(whole.emitBinary());
    module.setFeatures(whole.getFeatures());
    for (let i = module.getNumExports() - 1; i >= 0; i--) {
      const { name } = this.binaryen.getExportInfo(module.getExportByIndex(i));
      if (!kernels.has(name)) module.removeExport(name);
    }
    for (const { name, params, results } of borrowed) {
      module.removeFunction(name);
      module.addFunctionImport(name, "lender", name, params, results);
    }
    for (const name of alsoKept) module.addFunctionExport(name, name);
    module.runPasses(["remove-unused-module-elements"]);
    return module;
  }

  #functionsOf(module: Module): FunctionInfo[] {
    return Array.from({ length: module.getNumFunctions() }, (_, i) =>
      this.binaryen.getFunctionInfo(module.getFunctionByIndex(i)),
    );
  }
}
