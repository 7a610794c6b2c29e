// Rewrites the release wasm so that every instruction that touches memory first reports to the host. It works on the
// text format, where each instruction's name and immediates have a line of their own.
import binaryen from "binaryen";
import { Access } from "./shadow.js";

const MEMORY_INSTRUCTION = /\((\w+\.(?:load|store|atomic)\S*|memory\.\S+)([^()\n]*)/g;

const report = (address: string, offset: string, size: string, access: number): string =>
  `(call $report (local.get $${address}) (i32.const ${offset}) ${size} (i32.const ${access}))`;

/** The bytes that `i32.load`, `i64.store32`, `v128.load8x8_u` and the like touch. */
function sizeOf(type: string, suffix: string): number {
  const [, bits = type.slice(1), lanes = "1"] = /^(\d+)?(?:x(\d+))?/.exec(suffix) ?? [];
  return (Number(bits) * Number(lanes)) / 8;
}

/** A function's signature and body, to stand in for one instruction. */
function standIn(instruction: string, immediates: string): string {
  if (instruction === "memory.copy" || instruction === "memory.fill") {
    const size = "(local.get $size)";
    return `(param $to i32) (param $from i32) (param $size i32)
      ${instruction === "memory.copy" ? report("from", "0", size, Access.bulkRead) : ""}
      ${report("to", "0", size, Access.bulkWrite)}
      (${instruction} (local.get $to) (local.get $from) ${size})`;
  }
  const [, type, action, suffix] = /^(\w+)\.(load|store)(.*)$/.exec(instruction) ?? [];
  if (!type) throw new Error(`the checked build has no rule for ${instruction}`);
  const size = sizeOf(type, suffix);
  const isVector = type === "v128" && !/^(8|16|32)_lane$|_splat$/.test(suffix);
  const access = action === "store" ? Access.write : isVector ? Access.vectorRead : Access.read;
  const takesValue = action === "store" || suffix.endsWith("_lane");
  return `(param $at i32) ${takesValue ? `(param $value ${type})` : ""} ${action === "load" ? `(result ${type})` : ""}
    ${report("at", /offset=(\d+)/.exec(immediates)?.[1] ?? "0", `(i32.const ${size})`, access)}
    (${instruction}${immediates} (local.get $at) ${takesValue ? "(local.get $value)" : ""})`;
}

/** Exports the bounds of the constant tables, which kernels may read. A borrower has none of its own. */
function staticBounds(text: string): string {
  const bounds = [...text.matchAll(/\(data \S+ \(i32\.const (\d+)\) "(.*)"\)/g)].flatMap(([, start, bytes]) => [
    Number(start),
    Number(start) + bytes.replace(/\\([0-9a-f]{2}|.)/g, "_").length,
  ]);
  if (bounds.length === 0) return "";
  return `(global (export "staticStart") i32 (i32.const ${Math.min(...bounds)}))
    (global (export "staticEnd") i32 (i32.const ${Math.max(...bounds)}))`;
}

export function instrument(wasm: Uint8Array): Uint8Array {
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } = binaryen.Features;
  const features = SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals;
  const release = binaryen.readBinary(wasm);
  release.setFeatures(features);
  const text = release.emitText();
  const standIns = new Map<string, string>();
  const fields = text
    .slice("(module".length, text.lastIndexOf(")"))
    .replace(MEMORY_INSTRUCTION, (_, instruction: string, immediates: string) => {
      const name = `$${instruction}${immediates.replaceAll(" ", ".")}`;
      standIns.set(name, `(func ${name} ${standIn(instruction, immediates)})`);
      return `(call ${name}`;
    });
  const checked = binaryen.parseText(`(module
    (import "bounds" "report" (func $report (param i32 i32 i32 i32)))
    ${fields} ${staticBounds(text)} ${[...standIns.values()].join("\n")})`);
  checked.setFeatures(features);
  if (!checked.validate()) throw new Error("the instrumented module is not valid");
  return checked.emitBinary();
}
