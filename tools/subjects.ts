// An AssemblyScript compiler transform that writes the whole module, and one for each entry in assembly/subjects/.
// Coming from one compile, all of them have the same static data at the same addresses, and so can share a memory.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { ElementKind, type FunctionPrototype, type Program } from "assemblyscript";
import { Transform } from "assemblyscript/transform";

/** The kernels that each subject exports, by name. */
export function subjectsOf(program: Program): Map<string, Map<string, FunctionPrototype>> {
  const subjects = new Map<string, Map<string, FunctionPrototype>>();
  const all = new Map<string, FunctionPrototype>();
  for (const entry of program.filesByName.values()) {
    const [, subject] = /^assembly\/subjects\/(\w+)/.exec(entry.name) ?? [];
    if (!subject) continue;
    const exported = [entry, ...(entry.exportsStar ?? [])].flatMap((file) => [...(file.exports ?? [])]);
    const kernels = exported.filter(([, { kind }]) => kind === ElementKind.FunctionPrototype);
    for (const [name, kernel] of kernels as [string, FunctionPrototype][]) {
      if ((all.get(name) ?? kernel) !== kernel) throw new Error(`two subjects export different kernels as ${name}`);
      all.set(name, kernel);
    }
    subjects.set(subject, new Map(kernels as [string, FunctionPrototype][]));
  }
  return subjects;
}

/** Drops the maximum from the memory import, but keeps its five bytes of limits for src/engine/module.ts to write over. */
function withRoomForSharing(wasm: Uint8Array): Uint8Array {
  const bytes = Buffer.from(wasm);
  const limitsAt = bytes.indexOf("\x03env\x06memory\x02\x01\x01\x80\x80\x04", 0, "latin1") + 12;
  if (limitsAt < 12) throw new Error("the memory import is not as expected");
  // No maximum, and a minimum of one page.
  bytes.set([0x00, 0x81, 0x80, 0x80, 0x00], limitsAt);
  return bytes;
}

export default class Subjects extends Transform {
  override afterCompile(whole: Parameters<NonNullable<Transform["afterCompile"]>>[0]): void {
    const { binaryen } = this;
    const bytes = whole.emitBinary();
    rmSync("build/kernels", { recursive: true, force: true });
    mkdirSync("build/kernels");
    writeFileSync("build/hopkit.wasm", withRoomForSharing(bytes));
    for (const [subject, kernels] of subjectsOf(this.program)) {
      const module = binaryen.readBinary(bytes);
      module.setFeatures(whole.getFeatures());
      for (let i = module.getNumExports() - 1; i >= 0; i--) {
        const { name } = binaryen.getExportInfo(module.getExportByIndex(i));
        if (!kernels.has(name)) module.removeExport(name);
      }
      module.runPasses(["remove-unused-module-elements"]);
      writeFileSync(`build/kernels/${subject}.wasm`, withRoomForSharing(module.emitBinary()));
      module.dispose();
    }
  }
}
