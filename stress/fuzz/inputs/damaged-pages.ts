// Changes a paged file: as a disk or a network might, or behind repaired checksums.
import type { Dice } from "../dice.js";
import { PAGE, type PagedFile, seal, splitPaged, sumsAt } from "../oracle/read-paged.js";

const WORDS = [0, 1, -1, 65535, 65536, 2 ** 31 - 1, -(2 ** 31), 0x7fc00000];

/** A flipped bit, a cut, or one page in the place of another. */
export function corruptPaged(dice: Dice, file: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(file);
  const somePage = (): number => PAGE * dice.below(bytes.length / PAGE);
  if (dice.chance(0.15)) return bytes.slice(0, dice.chance() ? somePage() : dice.below(bytes.length));
  const from = somePage();
  if (dice.chance(0.15)) return bytes.copyWithin(somePage(), from, from + PAGE);
  // Most of a small graph's page is padding.
  bytes[from + dice.below(dice.pick([40, 400, PAGE]))] ^= 1 << dice.below(8);
  return bytes;
}

function changeRecord(dice: Dice, { directory, columns, nodeTypes, removed }: PagedFile): void {
  const ofNodes = nodeTypes.flatMap(({ attributes, labels }) => [...attributes, ...Object.values(labels ?? {})]);
  const section = dice.pick([directory, directory, columns, columns, columns, dice.pick([...ofNodes, removed])]);
  if (!section?.length) return;
  const [record, other] = [0, 1].map(() => section.at(dice.below(section.length)));
  if (record.byteLength === 1) record.setUint8(0, dice.below(256));
  else {
    const at = 4 * dice.below(dice.chance(0.8) ? Math.min(2, record.byteLength / 4) : record.byteLength / 4);
    const word = record.getInt32(at, true);
    const near = word + dice.pick([1, -1, 65536, -65536]);
    record.setInt32(at, dice.pick([near, near, other.getInt32(at, true), dice.pick(WORDS)]), true);
  }
}

function changeSchema(dice: Dice, bytes: Uint8Array, { schema, sums, headerBytes }: PagedFile): void {
  const { nodeTypes, relations } = schema;
  const [from, to] = [dice.below(relations.length), dice.below(relations.length)];
  const [relation = {}, other = {}] = [relations[from], relations[to]] as object[];
  const count = dice.pick([0, 1, relations[from]?.count + 1, 2 ** 31 - 1, 2 ** 40]);
  dice.pick([
    () => [Object.assign(relation, { mirror: to }), Object.assign(other, { mirror: from })],
    () => Object.assign(relation, { [dice.pick(["source", "target"])]: dice.below(nodeTypes.length) }),
    () => Object.assign(relation, { [dice.pick(["count", "idLimit"])]: count }),
    () => Object.assign(dice.pick(nodeTypes), { [dice.pick(["count", "labelBytes"])]: count }),
    () => [dice.pick(nodeTypes).count++, dice.pick(nodeTypes).count--],
    // Relations then pass for each other's reverses.
    () => bytes.fill(0, sums.byteOffset, sums.byteOffset + sums.byteLength),
  ])();
  const text = new TextEncoder().encode(JSON.stringify(schema));
  const kept = bytes.slice(sums.byteOffset, sums.byteOffset + sums.byteLength);
  if (sumsAt(text.length) + kept.length + 8 > headerBytes) return;
  new DataView(bytes.buffer).setUint32(12, text.length, true);
  bytes.fill(0, 32, headerBytes).set(text, 32);
  bytes.set(kept, sumsAt(text.length));
}

/** Every checksum is right, so a reader has to find the change by itself. */
export function forgePaged(dice: Dice, file: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(file);
  const parts = splitPaged(bytes);
  while (dice.chance(0.25)) changeRecord(dice, parts);
  if (dice.chance(0.7)) changeRecord(dice, parts);
  else if (dice.chance(0.8)) changeSchema(dice, bytes, parts);
  else {
    // The version, the schema's length, or either half of the number of records.
    const [words, at] = [new Int32Array(bytes.buffer), dice.pick([2, 3, 6, 7])];
    words[at] = dice.chance() ? words[at] + dice.between(-3, 3) : dice.pick(WORDS);
  }
  return seal(bytes, parts.headerBytes);
}
