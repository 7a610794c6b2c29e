// Changes a saved graph, and repairs its checksum so that loading has to find the change by itself.
import { createXXHash64 } from "hash-wasm";
import type { Dice } from "../dice.js";
import { mutateValue } from "../mutate.js";
import { alignUp, type SavedFile, SCHEMA_AT, splitSaved } from "../oracle/read-saved.js";

/** Changes the file in place, or gives another. */
type Damage = (dice: Dice, bytes: Uint8Array, file: SavedFile) => Uint8Array | undefined;

const WORDS = [0, 1, -1, 65535, 2 ** 31 - 1, -(2 ** 31), 0x7fc00000];
const hasher = await createXXHash64();

function changeByte(dice: Dice, bytes: Uint8Array): undefined {
  bytes[dice.below(bytes.length)] ^= dice.chance() ? 1 << dice.below(8) : dice.between(1, 255);
}

function changeHeader(dice: Dice, bytes: Uint8Array): undefined {
  const words = new Int32Array(bytes.buffer, 0, SCHEMA_AT / 4);
  const at = dice.between(2, 3);
  words[at] = dice.chance() ? words[at] + dice.between(-17, 17) : dice.pick(WORDS);
}

function changeLength(dice: Dice, bytes: Uint8Array): Uint8Array {
  const changed = new Uint8Array(Math.max(0, bytes.length + dice.pick([-16, 16, -8, 1, -dice.below(bytes.length)])));
  changed.set(bytes.subarray(0, changed.length));
  return changed;
}

function changeEntry(dice: Dice, _: Uint8Array, file: SavedFile): undefined {
  const { offsets, sources, edgeIds, relationOf, edgeAttributes, nodeTypes, removed } = file;
  const ofNodes = nodeTypes.flatMap(({ attributes, labels }) => [...attributes, ...Object.values(labels ?? {})]);
  const ofValues = dice.pick([...edgeAttributes, ...ofNodes]);
  const section = dice.pick([
    offsets,
    sources,
    edgeIds,
    relationOf,
    ofValues,
    ...(removed.length > 0 ? [removed] : []),
  ]);
  if (!section) return;
  const at = dice.below(section.length);
  const other = dice.chance() ? Math.max(0, at - 1) : dice.below(section.length);
  if (dice.chance(0.25)) [section[at], section[other]] = [section[other], section[at]];
  else section[at] = dice.pick([section[at] + 1, section[at] - 1, section[other], dice.pick([...WORDS, Number.NaN])]);
}

/** Moves whole edges, which keeps every count right. */
function swapEdges(dice: Dice, _: Uint8Array, { sources, edgeIds }: SavedFile): undefined {
  const at = dice.below(sources.length);
  const other = dice.chance() ? Math.max(0, at - 1) : dice.below(sources.length);
  for (const section of [sources, edgeIds]) [section[at], section[other]] = [section[other], section[at]];
}

/** Changes that the schema's own checks are likely to pass. */
function editSchema(dice: Dice, { schema }: SavedFile): void {
  const { nodeTypes, relations, edgeAttributes } = schema;
  const [from, to] = [dice.below(relations.length), dice.below(relations.length)];
  const [relation, other] = [relations[from], relations[to]];
  if (!relation) return;
  const edits = [
    () => [Object.assign(relation, { mirror: to }), Object.assign(other, { mirror: from })],
    () => [relation, relations[relation.mirror ?? from]].map((side) => Object.assign(side, { mirror: null })),
    () => Object.assign(relation, { idLimit: dice.pick([relation.idLimit - 1, relation.idLimit + 3, 2 ** 31 - 1]) }),
    () => Object.assign(relation, { [dice.pick(["source", "target"])]: dice.below(nodeTypes.length) }),
    () => Object.assign(relation, { name: dice.pick([other.name, "a:b", ":", "node:edge:node", "__proto__"]) }),
    () => [relation.count++, other.count--],
    () => [dice.pick(nodeTypes).count++, dice.pick(nodeTypes).count--],
    () => Object.assign(schema, { heterogeneous: !schema.heterogeneous }),
    () => Object.assign(dice.pick(edgeAttributes) ?? {}, { relations: dice.pick([[], [from], [to, from, to]]) }),
    () => Object.assign(dice.pick(edgeAttributes) ?? {}, { dates: dice.pick([[], [from], [to, from, to]]) }),
    () => Object.assign(dice.pick(dice.pick(nodeTypes).attributes) ?? {}, { date: dice.pick(["own", "inherited"]) }),
  ];
  dice.pick(edits)();
}

function changeSchema(dice: Dice, bytes: Uint8Array, file: SavedFile): Uint8Array {
  const isWild = dice.chance(0.4);
  if (!isWild) editSchema(dice, file);
  const schema = isWild ? mutateValue(dice, file.schema) : file.schema;
  return withSchema(bytes, file, schema);
}

function withSchema(bytes: Uint8Array, file: SavedFile, schema: unknown): Uint8Array {
  const text = Buffer.from(
    JSON.stringify(schema, (_, value) => (typeof value === "bigint" ? `${value}` : value)) ?? "",
  );
  const sectionsAt = alignUp(SCHEMA_AT + text.length);
  const changed = new Uint8Array(sectionsAt + bytes.length - file.sectionsAt);
  changed.set(bytes.subarray(0, SCHEMA_AT));
  new DataView(changed.buffer).setUint32(SCHEMA_AT - 4, text.length, true);
  changed.set(text, SCHEMA_AT);
  // Only version 3 may mark dates.
  if (/"dates?":/.test(new TextDecoder().decode(text))) new DataView(changed.buffer).setUint32(SCHEMA_AT - 8, 3, true);
  changed.set(bytes.subarray(file.sectionsAt), sectionsAt);
  return changed;
}

const IN_PLACE: Damage[] = [changeEntry, changeEntry, changeEntry, swapEdges, changeByte];
const LAST: Damage[] = [...IN_PLACE, changeSchema, changeSchema, changeSchema, changeHeader, changeLength];

export function damageSaved(dice: Dice, saved: Uint8Array): Uint8Array {
  const copy = saved.slice();
  const file = splitSaved(copy);
  while (dice.chance(0.25)) dice.pick(IN_PLACE)(dice, copy, file);
  return withChecksum(dice.pick(LAST)(dice, copy, file) ?? copy);
}

/** No damage: the graph as a reader would have made it, had its "t" been dates. */
export function markDates(saved: Uint8Array): Uint8Array {
  const file = splitSaved(saved.slice());
  const { edgeAttributes, nodeTypes } = file.schema;
  for (const attribute of edgeAttributes)
    if (attribute.name === "t") Object.assign(attribute, { dates: attribute.relations });
  for (const attribute of nodeTypes.flatMap(({ attributes }) => attributes))
    if (attribute.name === "t") Object.assign(attribute, { date: "own" });
  return withChecksum(withSchema(saved, file, file.schema));
}

function withChecksum(bytes: Uint8Array): Uint8Array {
  if (bytes.length >= 8)
    bytes.set(hasher.init().update(bytes.subarray(0, -8)).digest("binary").reverse(), bytes.length - 8);
  return bytes;
}
