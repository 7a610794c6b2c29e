import { checkIds, type FloatArray, type Ids, type Numbers } from "../check/arrays.js";
import { compileAhead } from "../engine/module.js";
import { NONE } from "../engine/records.js";
import { badValue } from "../errors.js";
import { checkLabel, checkLabelList, labelList } from "../graph/labels.js";
import { findNodeAttribute, findRelation, findType, idRange } from "../graph/names.js";
import { type PagedAccess, pagedGraphs } from "../graph/paged-access.js";
import type { Inferring, RelationName, Shape, SomeTypes } from "../graph/shape.js";
import { graphKernels, linkKernels, pagedKernels, subgraphKernels } from "../kernels.js";
import type { LinkOptions, LinkSampleFor, LinkSamplerName, Pairs } from "../links/sample-links.js";
import type { NeighborOptions, NeighborSampleFor } from "../neighbors/neighbors.js";
import type { HgtOptions, HgtSample } from "../subgraphs/hgt.js";
import { accessTo, pinSource } from "./access.js";
import { findLabels, readLabels, readNodeIds, readValues } from "./nodes.js";
import { PAGED_SAMPLERS } from "./samplers.js";
import { checkOpenOptions, checkSource, type OpenOptions, openSource } from "./source.js";
import { PagedStore } from "./store.js";

/** Pairs of nodes, which need not be edges. */
export interface PagedLinks<S extends Shape = Shape> {
  relation?: RelationName<S> | undefined;
  src: Ids;
  dst: Ids;
  times?: Numbers | undefined;
}

function copyLabels(labels: unknown): string[] {
  const list = labelList(checkLabelList(labels, "labels"), "labels");
  return Array.from({ length: list.length }, (_, i) => checkLabel(list, i));
}

/** A graph that stays in its file. Its calls may overlap. */
export class PagedGraph<S extends Shape = Shape> {
  /** Whether calls take and give records keyed by node type or relation, in place of bare values. */
  readonly isHeterogeneous: S["heterogeneous"];
  readonly nodeTypes: readonly S["nodeType"][];
  readonly relations: readonly S["relation"][];
  readonly #store: PagedStore;

  /** @internal */
  constructor(store: PagedStore, access: PagedAccess) {
    pagedGraphs.set(this, access);
    this.#store = store;
    this.isHeterogeneous = store.layout.schema.heterogeneous;
    this.nodeTypes = Object.freeze(store.layout.types.map(({ name }) => name));
    this.relations = Object.freeze(store.layout.relations.map(({ name }) => name));
    Object.freeze(this);
  }

  /** What has been read from the source since the graph was opened. */
  get stats(): { reads: number; bytesRead: number } {
    return { ...this.#store.pages.source.stats };
  }

  /** The nodes of a type, or of all types. */
  numNodes(type?: S["nodeType"]): number {
    const { layout } = this.#store;
    return type === undefined ? layout.numNodes : findType(layout, type).count;
  }

  /** The stored edges of a relation, or of all relations. Both directions of an undirected edge count. */
  numEdges(relation?: RelationName<S>): number {
    const { layout } = this.#store;
    return relation === undefined ? layout.numEdges : findRelation(layout, relation).count;
  }

  /** The ids of a type's nodes, rising, but for those that a live graph had removed. */
  async nodeIds(type?: S["nodeType"]): Promise<Int32Array> {
    return readNodeIds(this.#store, findType(this.#store.layout, type));
  }

  /** As `idsOf`, with -1 for an unknown label. */
  async findIds(labels: readonly string[], type?: S["nodeType"]): Promise<Int32Array> {
    this.#store.pages.checkOpen();
    return findLabels(this.#store, findType(this.#store.layout, type), copyLabels(labels));
  }

  async idsOf(labels: readonly string[], type?: S["nodeType"]): Promise<Int32Array> {
    const { layout, pages } = this.#store;
    pages.checkOpen();
    const found = findType(layout, type);
    const wanted = copyLabels(labels);
    const ids = await findLabels(this.#store, found, wanted);
    const missing = ids.indexOf(NONE);
    if (missing < 0) return ids;
    throw badValue(`labels[${missing}]`, wanted[missing], `${idRange(layout, found).name} has no node with that label`);
  }

  /** Without labels, a node's label is its id. */
  async labelsOf(ids: Ids, type?: S["nodeType"]): Promise<string[]> {
    const { layout, pages } = this.#store;
    pages.checkOpen();
    const found = findType(layout, type);
    return readLabels(this.#store, found, checkIds(ids, "ids", idRange(layout, found)));
  }

  /** An attribute's values for these nodes. */
  async nodeAttribute(name: string, ids: Ids, type?: S["nodeType"]): Promise<FloatArray> {
    const { layout } = this.#store;
    const found = findType(layout, type);
    return readValues(
      this.#store,
      findNodeAttribute(layout, found, name),
      checkIds(ids, "ids", idRange(layout, found)),
    );
  }

  /** For one seed, it gives the same bytes as `sampleNeighbors` does in memory. */
  sampleNeighbors<const Given = unknown>(
    roots: SomeTypes<S, Ids>,
    options: Inferring<Given, NeighborOptions<S>>,
  ): Promise<NeighborSampleFor<S, Given>> {
    return PAGED_SAMPLERS.neighbors(this.#store, roots, options) as never;
  }

  sampleHgt<const Given = unknown>(
    roots: SomeTypes<S, Ids>,
    options: Inferring<Given, HgtOptions<S>>,
  ): Promise<Given extends { time: object } ? Required<HgtSample<S>> : HgtSample<S>> {
    return PAGED_SAMPLERS.hgt(this.#store, roots, options) as never;
  }

  /** It takes every option of `sampleLinks` but `negatives.weights`. */
  sampleLinks<Name extends LinkSamplerName, const Given = unknown>(
    links: PagedLinks<S>,
    options: Inferring<Given, LinkOptions<S, Name>>,
  ): Promise<{ sample: LinkSampleFor<S, Name, Given>; pairs: Pairs }> {
    return PAGED_SAMPLERS.links(this.#store, links, options) as never;
  }

  /** Closes the source. Calls that still have to read reject. */
  close(): Promise<void> {
    return this.#store.pages.close();
  }
}

/** Opens a file that `importGraph` wrote, by reading only its header. Name the shape, as in `openGraph<Homogeneous>(path)`, if you know it. */
export async function openGraph<S extends Shape = Shape>(
  source: string | URL | Blob,
  options?: OpenOptions,
): Promise<PagedGraph<S>> {
  const { memory, headers, signal } = checkOpenOptions(options);
  const place = checkSource(source);
  const origin = { source: pinSource(place), headers, memory };
  await Promise.all([graphKernels, subgraphKernels, linkKernels, pagedKernels].map(compileAhead));
  const store = await PagedStore.open(await openSource(place, { headers, signal }), memory, signal);
  return new PagedGraph(store, accessTo(store, origin));
}
