// Parquet has no type for durations. Arrow's writers store plain integers, and give the unit in a schema of their own.
import type { FileMetaData } from "hyparquet";

// Slots and values of Arrow's Message.fbs and Schema.fbs.
const MESSAGE = { header: 2 };
const SCHEMA = { fields: 1 };
const FIELD = { kind: 2, type: 3 };
const DURATION = { kind: 18, unit: 0, defaultUnit: 1 };

/** For each column that holds durations, the decimal places of a second that it counts. */
export function durationPlaces({ key_value_metadata }: FileMetaData): (number | undefined)[] {
  const encoded = key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  if (!encoded) return [];
  const view = new DataView(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0)).buffer);
  const follow = (at: number): number => at + view.getUint32(at, true);
  /** Where a FlatBuffers table has the value of a slot, or 0 if it has none. */
  const find = (table: number, slot: number): number => {
    const slots = table - view.getInt32(table, true);
    const offset = 4 + 2 * slot < view.getUint16(slots, true) ? view.getUint16(slots + 4 + 2 * slot, true) : 0;
    return offset && table + offset;
  };
  // The message follows its length and, since Arrow 0.15, a mark.
  const message = follow(view.getInt32(0) === -1 ? 8 : 4);
  const fields = follow(find(follow(find(message, MESSAGE.header)), SCHEMA.fields));
  return Array.from({ length: Math.min(view.getUint32(fields, true), view.byteLength) }, (_, column) => {
    const field = follow(fields + 4 + 4 * column);
    if (view.getUint8(find(field, FIELD.kind)) !== DURATION.kind) return undefined;
    const unit = find(follow(find(field, FIELD.type)), DURATION.unit);
    return 3 * (unit ? view.getUint16(unit, true) : DURATION.defaultUnit);
  });
}
