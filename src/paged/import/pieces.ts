// Paged files that each hold some of a graph's edges, and the graph that they make when their edges are taken in order.
import type { ArrayType, TypedArray } from "../../check/arrays.js";
import { refusal, show } from "../../errors.js";
import { checkNumRelations, type NodeTypeBlueprint } from "../../graph/block.js";
import { declareEdgeAttributes } from "../../graph/edge-attributes.js";
import type { NodeType, Relation, RelationSchema, Schema } from "../../graph/layout.js";
import { damaged } from "../faults.js";
import type { PagedLabels, PagedSection } from "../format.js";
import { type PagedHeader, readPagedHeader } from "../header.js";
import { PageReader } from "../pages.js";
import { checkSource, openSource } from "../source.js";

export type Place = string | URL;

export interface Piece extends PagedHeader {
  readonly place: Place;
  readonly name: string;
}

export async function openPiece(place: Place): Promise<Piece> {
  const source = await openSource(checkSource(place), {});
  const header = await readPagedHeader(source).finally(() => source.close());
  const { types, schema } = header.layout.graph;
  if (schema.hasRemoved || types.some(({ attributes }) => attributes.size > 0))
    throw refusal(`${source.name} has node attributes or removed nodes, but a piece must be only an edge list`);
  return { ...header, place, name: source.name };
}

/** Files are open one at a time, since there may be thousands. The salt finds out one that has been replaced. */
export async function withPages<Result>(
  { place, salt }: Pick<Piece, "place" | "salt">,
  use: (pages: PageReader) => Promise<Result>,
): Promise<Result> {
  const source = await openSource(checkSource(place), {});
  try {
    return await use(new PageReader(source, 1, salt, undefined));
  } finally {
    await source.close();
  }
}

export async function readRecords<Values extends TypedArray>(
  pages: PageReader,
  Type: ArrayType<Values>,
  section: PagedSection,
  [first, count] = [0, section.length],
): Promise<Values> {
  if (first + count > section.length || count < 0) throw damaged(pages.source, "its directory does not bound a column");
  return pages.readRanges(Type, section, Float64Array.of(first), Int32Array.of(count));
}

export function readLabels(piece: Piece, typeName: string): Promise<NodeTypeBlueprint["labels"]> {
  const { graph, labels } = piece.layout;
  const sections: PagedLabels | undefined = labels.get(graph.typesByName.get(typeName) as NodeType);
  if (!sections) return Promise.resolve(undefined);
  return withPages(piece, async (pages) => ({
    offsets: await readRecords(pages, Int32Array, sections.offsets),
    text: await readRecords(pages, Uint8Array, sections.text),
  }));
}

export const differentNodes = (a: Piece, b: Piece, type: string): Error =>
  refusal(
    `${a.name} and ${b.name} number the nodes of the type ${show(type)} differently; ` +
      "import every piece with its ids kept as indexes, or with the same node table",
  );

/** The first piece that has each key, in the order in which they are met. */
function firstSeen<Item extends { name: string }>(
  pieces: Piece[],
  itemsOf: (piece: Piece) => Iterable<Item>,
  compare: (item: Item, piece: Piece, first: Item, firstPiece: Piece) => void,
): Map<string, [Item, Piece]> {
  const seen = new Map<string, [Item, Piece]>();
  for (const piece of pieces) {
    for (const item of itemsOf(piece)) {
      const first = seen.get(item.name);
      if (first) compare(item, piece, ...first);
      else seen.set(item.name, [item, piece]);
    }
  }
  return seen;
}

const differIn = (a: Piece, b: Piece, what: string): Error =>
  refusal(`${a.name} and ${b.name} differ in ${what}; import every piece with the same flags`);

export interface Whole {
  schema: Schema;
  pairSums: BigUint64Array;
  /** By node type, the piece whose labels it has. */
  labelled: Map<string, Piece>;
}

/** Types, relations and attributes go by name. They are in the order first met, with generated reverses last. */
export function joinSchemas(pieces: Piece[]): Whole {
  const { heterogeneous } = pieces[0].layout.graph.schema;
  const odd = pieces.find(({ layout }) => layout.graph.schema.heterogeneous !== heterogeneous);
  if (odd) throw differIn(pieces[0], odd, "whether their relations have names");

  const sizeOf = ({ labels, count }: NodeType): string => (labels ? `${count} ${labels.text.length}` : "");
  const types = firstSeen(
    pieces,
    ({ layout }) => layout.graph.types,
    (type, piece, first, firstPiece) => {
      if (sizeOf(type) !== sizeOf(first)) throw differentNodes(firstPiece, piece, type.name);
    },
  );
  const mirrorOf = ({ mirror }: Relation, { layout }: Piece): Relation | undefined =>
    layout.graph.relations[mirror ?? -1];
  const isGenerated = ({ mirror, index }: Relation): number => Number((mirror ?? index) < index);
  const met = firstSeen(
    pieces,
    ({ layout }) => layout.graph.relations,
    (relation, piece, first, firstPiece) => {
      if (mirrorOf(relation, piece)?.name !== mirrorOf(first, firstPiece)?.name)
        throw differIn(firstPiece, piece, `the reverse of ${relation.name}`);
    },
  );
  checkNumRelations(met.size);
  firstSeen(
    pieces,
    ({ layout }) => layout.graph.schema.edgeAttributes,
    ({ name, kind }, piece, first, firstPiece) => {
      if (kind !== first.kind) throw differIn(firstPiece, piece, `the precision of ${show(name)}`);
    },
  );

  const ordered = [...met.values()].sort(([a], [b]) => isGenerated(a) - isGenerated(b));
  const indexOf = new Map(ordered.map(([{ name }], index) => [name, index]));
  const typeNames = [...types.keys()];
  const nodeTypes = [...types.values()].map(([{ index }, { layout }]) => ({ ...layout.graph.schema.nodeTypes[index] }));
  const relations = ordered.map(
    ([relation, piece]): RelationSchema => ({
      name: relation.bareName,
      source: typeNames.indexOf(relation.source.name),
      target: typeNames.indexOf(relation.target.name),
      count: 0,
      idLimit: 0,
      mirror: indexOf.get(mirrorOf(relation, piece)?.name as string) ?? null,
    }),
  );
  const pairSums = new BigUint64Array(2 * relations.length);
  const carried = relations.map(() => ({ attributes: new Map(), dates: new Map() }));
  for (const piece of pieces) {
    const { graph } = piece.layout;
    for (const { name, count } of graph.types) {
      const type = nodeTypes[typeNames.indexOf(name)];
      type.count = Math.max(type.count, count);
    }
    for (const { name, index: own, count, idLimit } of graph.relations) {
      const index = indexOf.get(name) as number;
      relations[index].count += count;
      relations[index].idLimit += idLimit;
      for (const side of [0, 1]) pairSums[2 * index + side] += piece.pairSums[2 * own + side];
      for (const attribute of graph.edgeAttributes.values()) {
        if (attribute.relations.has(own)) carried[index].attributes.set(attribute.name, new attribute.values.Type(0));
        if (attribute.dates.has(own)) carried[index].dates.set(attribute.name, "own");
      }
    }
  }
  return {
    schema: { heterogeneous, nodeTypes, relations, edgeAttributes: declareEdgeAttributes(carried) },
    pairSums,
    labelled: new Map([...types].map(([name, [, piece]]) => [name, piece])),
  };
}
