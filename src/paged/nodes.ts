// A paged graph's labels and node attributes, each of which is read where it lies in the file.
import { type FloatArray, newArray } from "../check/arrays.js";
import { NONE } from "../engine/records.js";
import type { NodeType, Section } from "../graph/layout.js";
import { damaged } from "./faults.js";
import { labelHash, type PagedLabels, type PagedSection } from "./format.js";
import type { PagedStore } from "./store.js";

/** In a table that is half empty, nearly every search ends within these. */
const PLACES_AT_A_TIME = 16;

const each = (ids: ArrayLike<number>, count: number): [Float64Array, Int32Array] => [
  Float64Array.from(ids),
  new Int32Array(ids.length).fill(count),
];

export function readValues(store: PagedStore, values: Section<FloatArray>, ids: Int32Array): Promise<FloatArray> {
  return store.pages.readRanges(values.Type, store.sections.nodeValues.get(values) as PagedSection, ...each(ids, 1));
}

async function areRemoved({ pages, sections }: PagedStore, { start }: NodeType, ids: Int32Array): Promise<Uint8Array> {
  const globals = ids.map((id) => start + id);
  return sections.removed
    ? pages.readRanges(Uint8Array, sections.removed, ...each(globals, 1))
    : new Uint8Array(ids.length);
}

export async function readNodeIds({ pages, sections }: PagedStore, { start, count }: NodeType): Promise<Int32Array> {
  pages.checkOpen();
  const ids = newArray(Int32Array, count, "the nodes' ids").map((_, id) => id);
  if (!sections.removed) return ids;
  const isRemoved = await pages.readRanges(Uint8Array, sections.removed, ...each([start], count));
  return ids.filter((id) => !isRemoved[id]);
}

async function readTexts({ pages }: PagedStore, { offsets, text }: PagedLabels, ids: Int32Array): Promise<string[]> {
  const bounds = await pages.readRanges(Int32Array, offsets, ...each(ids, 2));
  const firsts = Float64Array.from(ids, (_, i) => bounds[2 * i]);
  const lengths = ids.map((_, i) => bounds[2 * i + 1] - bounds[2 * i]);
  if (lengths.some((length, i) => firsts[i] < 0 || length < 0 || firsts[i] + length > text.length))
    throw damaged(pages.source, "the offsets of its labels are out of order");
  const bytes = await pages.readRanges(Uint8Array, text, firsts, lengths);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let end = 0;
  return Array.from(lengths, (length) => {
    end += length;
    return decoder.decode(bytes.subarray(end - length, end));
  });
}

export async function readLabels(store: PagedStore, type: NodeType, ids: Int32Array): Promise<string[]> {
  const labels = store.sections.labels.get(type);
  const texts = labels ? await readTexts(store, labels, ids) : Array.from(ids, String);
  const isRemoved = await areRemoved(store, type, ids);
  return texts.map((text, i) => (isRemoved[i] ? "" : text));
}

/** The ids that share each label's hash, as pairs of the label's place in `wanted` and an id. */
async function findCandidates(
  store: PagedStore,
  type: NodeType,
  table: PagedSection,
  wanted: readonly string[],
): Promise<[number, number][]> {
  const encoder = new TextEncoder();
  const seed = Number(BigInt.asIntN(32, store.header.salt));
  let searches = wanted.map((label, index) => {
    const bytes = encoder.encode(label);
    const hash = labelHash(bytes, 0, bytes.length, seed);
    return { index, hash, place: hash % table.length, numPassed: 0 };
  });
  const candidates: [number, number][] = [];
  while (searches.length > 0) {
    const counts = Int32Array.from(searches, ({ place }) => Math.min(PLACES_AT_A_TIME, table.length - place));
    const words = await store.pages.readRanges(
      Uint32Array,
      table,
      Float64Array.from(searches, ({ place }) => place),
      counts,
    );
    let end = 0;
    searches = searches.filter((search, i) => {
      end += 2 * counts[i];
      for (let at = end - 2 * counts[i]; at < end; at += 2) {
        if (words[at + 1] === 0) return false;
        if (words[at + 1] > type.count || ++search.numPassed > type.count)
          throw damaged(store.pages.source, "its table of labels has ids that it cannot have");
        if (words[at] === search.hash) candidates.push([search.index, words[at + 1] - 1]);
      }
      search.place = (search.place + counts[i]) % table.length;
      return true;
    });
  }
  return candidates;
}

/** NONE for a label that no node has. */
export async function findLabels(store: PagedStore, type: NodeType, wanted: readonly string[]): Promise<Int32Array> {
  const table = store.sections.labels.get(type)?.table;
  const candidates = table
    ? await findCandidates(store, type, table, wanted)
    : wanted.map((label, index) => [index, Number(label)]).filter(([, id]) => id >>> 0 === id && id < type.count);
  const candidateIds = Int32Array.from(candidates, ([, id]) => id);
  const [labels, isRemoved] = [
    await readLabels(store, type, candidateIds),
    await areRemoved(store, type, candidateIds),
  ];
  const ids = new Int32Array(wanted.length).fill(NONE);
  for (const [i, [index, id]] of candidates.entries())
    if (labels[i] === wanted[index] && !isRemoved[i]) ids[index] = id;
  return ids;
}
