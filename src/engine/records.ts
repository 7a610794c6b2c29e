// The types that boundary.ts, which the build generates from the kernels, is written in.

declare const pointsAt: unique symbol;

/**
 * A byte address in linear memory. `Kind` is a typed array, a record's name, or `{ listOf }` for a kernel's `List`.
 * An address that a kernel returns is negative above 2 GiB, which `Call` allows for.
 */
export type Address<Kind = unknown> = number & { readonly [pointsAt]: Kind };

/** Stands for an optional array or record that is not there. */
export const ABSENT = 0 as Address<never>;
/** The kernels' "no such id or position". */
export const NONE = -1;

type StoredAs = "Bool" | "Uint8" | "Uint16" | "Int32" | "Uint32" | "BigInt64" | "BigUint64" | "Float32" | "Float64";

/** The layout of one of the kernels' classes. */
export interface RecordType<Name, Fields> {
  readonly [pointsAt]?: Name;
  readonly bytes: number;
  readonly fields: { readonly [Field in keyof Fields]: readonly [offset: number, storedAs: StoredAs] };
}

/** Every field must be named, but an address may be undefined if it is absent. */
export type Written<Fields> = {
  readonly [Field in keyof Fields]: Fields[Field] extends Address ? Fields[Field] | undefined : Fields[Field];
};

export function readRecord<Fields>(data: DataView, at: number, { fields }: RecordType<unknown, Fields>): Fields {
  const record: Partial<Record<keyof Fields, unknown>> = {};
  for (const field in fields) {
    const [offset, storedAs] = fields[field];
    record[field] =
      storedAs === "Bool" ? data.getUint8(at + offset) !== 0 : GET[storedAs].call(data, at + offset, true);
  }
  return record as Fields;
}

export function writeRecord<Fields>(
  data: DataView,
  at: number,
  { fields }: RecordType<unknown, Fields>,
  record: Written<Fields>,
): void {
  for (const field in fields) {
    const [offset, storedAs] = fields[field];
    SET[storedAs === "Bool" ? "Uint8" : storedAs].call(data, at + offset, (record[field] ?? ABSENT) as never, true);
  }
}

type Accessors<Method> = Record<Exclude<StoredAs, "Bool">, Method>;

function accessors<Method>(verb: "get" | "set"): Accessors<Method> {
  const kinds = ["Uint8", "Uint16", "Int32", "Uint32", "BigInt64", "BigUint64", "Float32", "Float64"] as const;
  return Object.fromEntries(kinds.map((kind) => [kind, DataView.prototype[`${verb}${kind}`]])) as Accessors<Method>;
}

const GET = accessors<(at: number, littleEndian: boolean) => unknown>("get");
const SET = accessors<(at: number, value: never, littleEndian: boolean) => void>("set");
