// Translates the edge types of a fused CSC into relations. A bare name becomes one for each pair of types that it joins.
import { checkIdsInPlace, type FloatArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { ABSENT, type Address } from "../engine/records.js";
import { badValue, plural, refusal, show } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { type Attributes, checkNumRelations } from "./block.js";
import { isFloat64 } from "./graph-call.js";
import { type BorrowedIds, CHUNK, copyIdChunk } from "./id-chunks.js";
import { MOST_RELATIONS, type RelationSchema } from "./layout.js";

/** An entry of `edgeTypes`, and the relations that it stands for. */
export interface EdgeType {
  given: string;
  isBare: boolean;
  relations: RelationSchema[];
}

/** The arguments of `fromCSC`, checked but for the ids in their long arrays. */
export interface CscParts {
  offsets: Int32Array;
  sources: BorrowedIds;
  edgeIds: BorrowedIds | undefined;
  typePerEdge: Int32Array | undefined;
  attributes: Attributes;
  typeNames: string[];
  /** Where each type's ids begin, and then the number of nodes. */
  typeStarts: number[];
  edgeTypes: EdgeType[];
}

export function newRelation(name: string, source: number, target: number): RelationSchema {
  return { name, source, target, count: 0, idLimit: 0, mirror: null };
}

/** Streams the edges through the kernel that finds their relations. Those are numbered as they become known. */
export class Classifier {
  readonly #known = new Map<RelationSchema, Address<"CscRelation">>();
  readonly #chunk: records.CscChunk;
  readonly #address: Address<"CscChunk">;
  readonly #capacity: number;

  constructor(
    private readonly call: Call,
    private readonly csc: CscParts,
  ) {
    const capacity = Math.min(CHUNK, csc.sources.ids.length);
    this.#capacity = capacity;
    this.#chunk = {
      relations: call.writeAddresses(csc.edgeTypes.map(() => ABSENT)),
      numEdgeTypes: csc.edgeTypes.length,
      sources: call.allocate(Int32Array, capacity),
      edgeTypes: csc.typePerEdge ? call.allocate(Int32Array, capacity) : ABSENT,
      edgeIds: csc.edgeIds ? call.allocate(Int32Array, capacity) : ABSENT,
      relationOf: call.allocate(Uint16Array, capacity),
    };
    this.#address = call.write(records.CscChunk, this.#chunk);
    checkNumRelations(csc.edgeTypes.reduce((sum, { relations }) => sum + relations.length, 0));
    for (const [edgeType, { relations }] of csc.edgeTypes.entries())
      for (const relation of relations) this.#register(edgeType, relation);
  }

  /** Finds and counts every relation, and returns those that have a value other than NaN, by attribute. */
  survey(): Map<string, Set<RelationSchema>> {
    const { call, csc } = this;
    const attributes = [...csc.attributes].map(([name, values]) => {
      const hasValue = call.copyIn(new Uint8Array(MOST_RELATIONS));
      const address = call.allocateBytes(this.#capacity * values.BYTES_PER_ELEMENT) as Address<FloatArray>;
      return {
        name,
        values,
        hasValue,
        address,
        record: call.write(records.Values, { address, isFloat64: isFloat64(values) }),
      };
    });
    this.classify((relationOf, first) => {
      for (const { values, hasValue, address, record } of attributes) {
        call.copyTo(address, values.subarray(first, first + relationOf.length));
        call.kernels(graphKernels).markValued(this.#address, record, relationOf.length, hasValue);
      }
    });
    for (const [relation, address] of this.#known) {
      const { numEdges, idLimit } = call.read(records.CscRelation, address);
      relation.count = numEdges;
      relation.idLimit = csc.edgeIds || numEdges === 0 ? idLimit : csc.sources.ids.length;
    }
    return new Map(
      attributes.map(({ name, hasValue }) => {
        const flags = call.view(Uint8Array, hasValue, MOST_RELATIONS);
        return [name, new Set([...this.#known.keys()].filter((_, index) => flags[index]))];
      }),
    );
  }

  /** Hands `take` the edges' relation numbers, chunk by chunk. */
  classify(take: (relationOf: Uint16Array, first: number) => void): void {
    const { call } = this;
    const { offsets, sources, edgeIds, typePerEdge, typeStarts } = this.csc;
    const chunk = this.#chunk;
    for (let first = 0, target = 0; first < sources.ids.length; first += CHUNK) {
      const count = copyIdChunk(call, sources, first, chunk.sources);
      if (edgeIds) copyIdChunk(call, edgeIds, first, chunk.edgeIds);
      if (typePerEdge) call.copyTo(chunk.edgeTypes, typePerEdge.subarray(first, first + count));
      for (let edge = 0; edge < count; ) {
        while (offsets[typeStarts[target + 1]] <= first + edge) target++;
        const last = Math.min(count, offsets[typeStarts[target + 1]] - first);
        edge = call.kernels(graphKernels).classifyEdges(this.#address, target, edge, last);
        if (edge < last) this.#addRelationOf(first + edge, target);
      }
      take(call.view(Uint16Array, chunk.relationOf, count), first);
    }
  }

  #addRelationOf(at: number, target: number): void {
    const { sources, typePerEdge, edgeTypes, typeNames, typeStarts } = this.csc;
    const index = typePerEdge ? typePerEdge[at] : 0;
    const edgeType = edgeTypes[index];
    if (!edgeType) {
      checkIdsInPlace(typePerEdge, "typePerEdge");
      throw badValue(`typePerEdge[${at}]`, index, `edgeTypes has ${plural(edgeTypes.length, "entry")}`);
    }
    const source = typeStarts.findIndex((start) => start > sources.ids[at]) - 1;
    if (!edgeType.isBare) {
      throw refusal(
        `the edge at indices[${at}] goes from ${typeNames[source]} to ${typeNames[target]}, but its type is ${show(edgeType.given)}`,
        `indices[${at}]`,
      );
    }
    checkNumRelations(this.#known.size + 1);
    const relation = newRelation(edgeType.given, source, target);
    edgeType.relations.push(relation);
    this.#register(index, relation);
  }

  #register(edgeType: number, relation: RelationSchema): void {
    const { call, csc } = this;
    const firstRelations = (): Uint32Array => call.view(Uint32Array, this.#chunk.relations, csc.edgeTypes.length);
    const address = call.write(records.CscRelation, {
      index: this.#known.size,
      sourceStart: csc.typeStarts[relation.source],
      numSources: csc.typeStarts[relation.source + 1] - csc.typeStarts[relation.source],
      targetType: relation.target,
      next: firstRelations()[edgeType] as Address<"CscRelation">,
      numEdges: 0,
      idLimit: 0,
    });
    firstRelations()[edgeType] = address;
    this.#known.set(relation, address);
  }
}
