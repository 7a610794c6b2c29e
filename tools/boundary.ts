// An AssemblyScript compiler transform that writes src/kernels.ts, with the type of every export, and
// src/engine/boundary.ts, with the layout of every record that those reach and a name for the build. The facade can so
// never disagree with the kernels.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import {
  type Class,
  CommonFlags,
  ElementKind,
  type Enum,
  type EnumDeclaration,
  type FunctionPrototype,
  type Program,
  type PropertyPrototype,
  type Type,
} from "assemblyscript";
import { Transform } from "assemblyscript/transform";
import { entriesOf, LENDER } from "./subjects.js";

/** By the kernels' name of each number type: what `DataView` and the typed arrays call it. */
const NUMBERS: Readonly<Record<string, string>> = {
  u8: "Uint8",
  u16: "Uint16",
  i32: "Int32",
  u32: "Uint32",
  i64: "BigInt64",
  u64: "BigUint64",
  f32: "Float32",
  f64: "Float64",
};

class Declarations {
  /** The text for each record met so far. */
  readonly records = new Map<string, string>();

  /** The TypeScript type of a parameter or a field. */
  typeOf(type: Type): string {
    const target = type.getClass();
    if (target) return `Address<${this.#kindOf(type)}>`;
    const name = type.toString();
    return { bool: "boolean", void: "void", usize: "Address", i64: "bigint", u64: "bigint" }[name] ?? "number";
  }

  /** What an address of this type points at. */
  #kindOf(type: Type): string {
    const target = type.getClass();
    if (!target) return `${type}` in NUMBERS ? `${NUMBERS[`${type}`]}Array` : "unknown";
    const { name } = target.prototype;
    const [item] = target.typeArguments ?? [];
    // A slice of records holds their addresses, and a table holds the records themselves.
    if (name === "Slice") return item.getClass() ? `${this.typeOf(item)}[]` : this.#kindOf(item);
    if (name === "Table") return this.#kindOf(item);
    if (name === "List") {
      this.#declare(target, () => "Address");
      return `{ listOf: ${this.#kindOf(item)} }`;
    }
    this.#declare(target);
    return `"${name}"`;
  }

  #declare(record: Class, addressType = (type: Type): string => this.typeOf(type)): void {
    const { name } = record.prototype;
    if (this.records.has(name)) return;
    this.records.set(name, "");
    const members = [...(record.members?.values() ?? [])].flatMap((member) =>
      member.kind === ElementKind.PropertyPrototype ? ((member as PropertyPrototype).instance ?? []) : [],
    );
    const fields = members.filter((member) => member.isField && !member.is(CommonFlags.Private));
    if (fields.length === 0) return;
    const types = fields.map(
      ({ name, type }) => `  ${name}: ${type.getClass() ? addressType(type) : this.typeOf(type)};`,
    );
    const places = fields.map(({ name, type, memoryOffset }) => {
      const storedAs = `${type}` === "bool" ? "Bool" : (NUMBERS[`${type}`] ?? "Uint32");
      return `    ${name}: [${memoryOffset}, "${storedAs}"],`;
    });
    const lines = [
      ...[`export interface ${name} {`, ...types, "}"],
      ...[`export const ${name}: RecordType<"${name}", ${name}> = {`, `  bytes: ${record.nextMemoryOffset},`],
      ...["  fields: {", ...places, "  },", "};"],
    ];
    this.records.set(name, lines.join("\n"));
  }
}

function describeEnum({ name, declaration }: Enum): string {
  const values = (declaration as EnumDeclaration).values.map(
    ({ name, initializer }) => `${name.text}: ${initializer?.range.toString()}`,
  );
  return `export const ${name} = { ${values.join(", ")} } as const;`;
}

function describeKernel(name: string, prototype: FunctionPrototype, declarations: Declarations): string {
  const [kernel] = prototype.instances?.values() ?? [];
  const { parameterTypes, returnType } = kernel.signature;
  const parameters = parameterTypes.map((type, i) => `${kernel.getParameterName(i)}: ${declarations.typeOf(type)}`);
  const result = declarations.typeOf(returnType).replace("boolean", "0 | 1");
  return `  ${name}(${parameters.join(", ")}): ${result};`;
}

/** One file has every subject, so that the modules lie together in a bundle, where they gzip best. */
function describeSubjects(program: Program, declarations: Declarations): string[] {
  const subjects = entriesOf(program).map(({ subject, kernels, isBorrower }) => {
    const lender = isBorrower ? `, lender: ${LENDER}Kernels` : "";
    const type = `${subject[0].toUpperCase()}${subject.slice(1)}Kernels`;
    return [
      `import ${subject}Wasm from "../build/kernels/${subject}.wasm";`,
      `export const ${subject}Kernels: Subject<${type}> = { wasm: ${subject}Wasm${lender} };`,
      `export interface ${type} {`,
      ...[...kernels].map(([name, prototype]) => describeKernel(name, prototype, declarations)),
      "}",
    ].join("\n");
  });
  return [
    'import type { Subject } from "./engine/module.js";\nimport type { Address } from "./engine/records.js";',
    ...subjects,
  ];
}

function describeEnums(program: Program): string[] {
  const enums = [...program.filesByName.values()]
    .filter(({ name }) => name.startsWith("assembly/"))
    .flatMap((file) => [...(file.members?.values() ?? [])])
    .filter(({ kind }) => kind === ElementKind.Enum);
  return [...new Set(enums)].map((element) => describeEnum(element as Enum));
}

function generate(path: string, parts: string[]): void {
  writeFileSync(path, `// Generated from assembly/ by tools/boundary.ts.\n${parts.join("\n\n")}\n`);
}

export default class Boundary extends Transform {
  override afterCompile(module: Parameters<NonNullable<Transform["afterCompile"]>>[0]): void {
    const declarations = new Declarations();
    generate("src/kernels.ts", describeSubjects(this.program, declarations));

    const shapes = [...[...declarations.records.values()].filter(Boolean), ...describeEnums(this.program)];
    const hash = createHash("sha256");
    for (const text of [...this.program.sources.map(({ text }) => text).sort(), ...shapes]) hash.update(text);
    // An export's name can be read from a compiled module in every runtime.
    const build = `build_${hash.digest("hex").slice(0, 16)}`;
    module.addGlobal(build, this.binaryen.i32, false, module.i32.const(0));
    module.addGlobalExport(build, build);

    generate("src/engine/boundary.ts", [
      'import type { Address, RecordType } from "./records.js";',
      `/** The name of an export that only this build has. */\nexport const BUILD = "${build}";`,
      ...shapes,
    ]);
  }
}
