// A graph is one block of bytes, the same in memory and in a file. Its schema decides where everything in it
// lies; docs/format.md describes both.
import type { ArrayType, FloatArray, TypedArray } from "../check/arrays.js";
import { alignUp } from "../engine/pages.js";
import { type Address, NONE } from "../engine/records.js";

export const HEADER_BYTES = 16;
export const CHECKSUM_BYTES = 8;
/** Relation numbers are stored in 16 bits. */
export const MOST_RELATIONS = 65535;

export type FloatKind = "float32" | "float64";
/** A row of a table with no date of its own inherits those of the rows that it refers to. */
export type DateMark = "own" | "inherited";

export interface NodeTypeSchema {
  name: string;
  count: number;
  /** The length of all labels in UTF-8, or null if the type has none. */
  labelBytes: number | null;
  attributes: { name: string; kind: FloatKind; date?: DateMark }[];
}

export interface RelationSchema {
  name: string;
  source: number;
  target: number;
  count: number;
  /** Edge ids are below this. */
  idLimit: number;
  /** The relation that holds these edges turned round: itself if undirected, an earlier one if it is generated. */
  mirror: number | null;
}

export interface Schema {
  heterogeneous: boolean;
  nodeTypes: NodeTypeSchema[];
  relations: RelationSchema[];
  /** `dates` are those of `relations` in which it is a date, and absent if there are none. */
  edgeAttributes: { name: string; kind: FloatKind; relations: number[]; dates?: number[] }[];
  /** Only in a graph with nodes that a live graph removed. */
  hasRemoved?: true;
}

export interface Section<Instance extends TypedArray> {
  readonly Type: ArrayType<Instance>;
  readonly offset: number;
  readonly length: number;
}

export interface NodeType {
  readonly index: number;
  readonly name: string;
  /** The global id of the type's first node. */
  readonly start: number;
  readonly count: number;
  /** Its global ids, of which a live graph has spare ones. */
  readonly room: number;
  /** The edges into the type. */
  readonly numEdges: number;
  /** The one relation that points at this type, or NONE if there are none or several. */
  readonly soleRelation: number;
  readonly labels: { offsets: Section<Int32Array>; text: Section<Uint8Array> } | undefined;
  /** What a live graph has in place of `labels`. */
  readonly labelTable?: Address<"LabelTable"> | undefined;
  readonly attributes: ReadonlyMap<string, Section<FloatArray>>;
  /** The attributes that a reader read as dates. */
  readonly dates: ReadonlySet<string>;
  /** Those of `dates` that came from the rows that this type's rows refer to. */
  readonly inheritedDates: ReadonlySet<string>;
}

export interface Relation {
  readonly index: number;
  /** In full, as in "author:writes:paper". */
  readonly name: string;
  readonly bareName: string;
  readonly source: NodeType;
  readonly target: NodeType;
  readonly count: number;
  readonly idLimit: number;
  readonly mirror: number | null;
}

/** One value for every position, of which only those of `relations` mean anything. */
export interface EdgeAttribute {
  readonly name: string;
  readonly values: Section<FloatArray>;
  readonly relations: ReadonlySet<number>;
  /** Those of `relations` in which a reader read it as a date. */
  readonly dates: ReadonlySet<number>;
}

export function kindOf(values: { BYTES_PER_ELEMENT: number }): FloatKind {
  return values.BYTES_PER_ELEMENT === 4 ? "float32" : "float64";
}

/** The types that have gained nodes, and the relations that have gained edges, in a live graph. Both go by index. */
export interface Growth {
  readonly types: ReadonlySet<number>;
  readonly relations: ReadonlySet<number>;
}

/** A live graph has one too. Its counts and sections change, and its offsets are addresses: see live/room.ts. */
export class Layout {
  readonly isLive: boolean = false;
  /** Snapshots, and the graphs made from them, share it, so it is replaced and never changed. Files do not keep it. */
  grown: Growth = { types: new Set(), relations: new Set() };
  readonly numNodes: number;
  readonly numEdges: number;
  // Global ids and positions are below these.
  readonly numIds: number;
  readonly numPositions: number;
  readonly offsets: Section<Int32Array>;
  readonly sources: Section<Int32Array>;
  readonly edgeIds: Section<Int32Array>;
  readonly relationOf: Section<Uint16Array> | undefined;
  /** A bit for each global id. */
  readonly removed: Section<Uint8Array> | undefined;
  readonly types: readonly NodeType[];
  readonly relations: readonly Relation[];
  readonly typesByName: ReadonlyMap<unknown, NodeType>;
  /** Under their full names, and under their bare ones where no relation has that in full. */
  readonly relationsByName = new Map<unknown, Relation[]>();
  readonly edgeAttributes = new Map<string, EdgeAttribute>();
  /** The whole block. */
  readonly bytes: Section<Uint8Array>;

  constructor(
    readonly schema: Schema,
    readonly schemaBytes: number,
  ) {
    let end = alignUp(HEADER_BYTES + schemaBytes);
    const next = <Instance extends TypedArray>(Type: ArrayType<Instance>, length: number): Section<Instance> => {
      const offset = end;
      end = alignUp(offset + length * Type.BYTES_PER_ELEMENT);
      return { Type, offset, length };
    };
    const nextFloats = (kind: FloatKind, length: number): Section<FloatArray> =>
      next<FloatArray>(kind === "float32" ? Float32Array : Float64Array, length);

    this.numNodes = schema.nodeTypes.reduce((sum, { count }) => sum + count, 0);
    this.numEdges = schema.relations.reduce((sum, { count }) => sum + count, 0);
    this.numIds = this.numNodes;
    this.numPositions = this.numEdges;
    this.offsets = next<Int32Array>(Int32Array, this.numNodes + 1);
    this.sources = next<Int32Array>(Int32Array, this.numEdges);
    this.edgeIds = next<Int32Array>(Int32Array, this.numEdges);
    this.relationOf = schema.relations.length > 1 ? next<Uint16Array>(Uint16Array, this.numEdges) : undefined;
    for (const { name, kind, relations, dates } of schema.edgeAttributes) {
      const values = nextFloats(kind, this.numEdges);
      this.edgeAttributes.set(name, { name, values, relations: new Set(relations), dates: new Set(dates) });
    }

    const soleRelations = new Map<number, number>();
    const edgesInto = schema.nodeTypes.map(() => 0);
    for (const [index, { target, count }] of schema.relations.entries()) {
      soleRelations.set(target, soleRelations.has(target) ? NONE : index);
      edgesInto[target] += count;
    }
    let nextStart = 0;
    this.types = schema.nodeTypes.map(({ name, count, labelBytes, attributes }, index) => {
      const start = nextStart;
      nextStart += count;
      return {
        index,
        name,
        start,
        count,
        room: count,
        numEdges: edgesInto[index],
        soleRelation: soleRelations.get(index) ?? NONE,
        attributes: new Map(attributes.map(({ name, kind }) => [name, nextFloats(kind, count)])),
        dates: new Set(attributes.filter(({ date }) => date).map(({ name }) => name)),
        inheritedDates: new Set(attributes.filter(({ date }) => date === "inherited").map(({ name }) => name)),
        labels:
          labelBytes === null
            ? undefined
            : { offsets: next<Int32Array>(Int32Array, count + 1), text: next<Uint8Array>(Uint8Array, labelBytes) },
      };
    });
    this.removed = schema.hasRemoved && next<Uint8Array>(Uint8Array, Math.ceil(this.numNodes / 8));
    this.relations = schema.relations.map((relation, index) => {
      const [source, target] = [this.types[relation.source], this.types[relation.target]];
      return {
        ...relation,
        index,
        name: `${source.name}:${relation.name}:${target.name}`,
        bareName: relation.name,
        source,
        target,
      };
    });
    this.typesByName = new Map(this.types.map((type) => [type.name, type]));
    for (const relation of this.relations) {
      const namesakes = this.relationsByName.get(relation.bareName);
      if (namesakes) namesakes.push(relation);
      else this.relationsByName.set(relation.bareName, [relation]);
    }
    for (const relation of this.relations) this.relationsByName.set(relation.name, [relation]);
    this.bytes = { Type: Uint8Array, offset: 0, length: end + CHECKSUM_BYTES };
  }
}
