// A call on a paged graph. It reads a window of the graph for each step, on which the samplers' facades and kernels work as
// they do on a whole graph: see assembly/paged/window.ts.
import type { TypedArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { HopkitError } from "../errors.js";
import { GraphCall, type Index } from "../graph/graph-call.js";
import type { NodeType, Relation, Section } from "../graph/layout.js";
import { pairSums } from "../graph/reverses.js";
import { pagedKernels } from "../kernels.js";
import { checkFault } from "./faults.js";
import type { PagedSection } from "./format.js";
import type { PagedStore } from "./store.js";

/** The edges that a call treats as absent. */
export interface Absent {
  /** Pairs of a relation and an edge id. */
  excluded?: Address<"PairSet"> | undefined;
  /** Pairs of global ids, the relations that hide them, and how many of the first nodes met are among them. */
  hidden?: { pairs: Address<"PairSet">; relations: ReadonlySet<number>; numNodes: number } | undefined;
}

export interface WindowPlan extends Absent {
  /** One of `records.Need`. `totals` has, by relation, how many edges the wanted nodes have. */
  need(relation: Relation, totals: Float64Array): number;
  /** One of `records.Keep`. */
  keep?: number;
  /** The edge attributes to read, of which any that are unknown are passed over. */
  attributes?: readonly string[];
}

export class PagedCall extends GraphCall {
  declare graph: Address<"Graph">;
  readonly window: Address<"Window">;
  readonly #reads: Address<"Reads">;
  /** Those of the window at hand. */
  readonly #indexes = new Map<string, Address>();
  /** Where the attributes that have been read lie. */
  readonly #lists = new Map<Section<TypedArray>, { data: Address; length: number }>();
  readonly #nodeColumns = new Map<PagedSection, Address<"NodeColumn">>();

  constructor(readonly store: PagedStore) {
    super({ memory: store.pages.memory, layout: store.layout, block: ABSENT, graph: ABSENT });
    const kernels = this.kernels(pagedKernels);
    this.#reads = this.step(() => kernels.createReads(store.pages.cache));
    this.window = this.step(() => kernels.createWindow(store.file, this.#reads, store.marks));
    this.graph = this.read(records.Window, this.window).graph;
  }

  static run<Result>(store: PagedStore, body: (call: PagedCall) => Promise<Result>): Promise<Result> {
    return store.pages.use(new PagedCall(store), body);
  }

  override step<Result>(body: (call: this) => Result): Result {
    try {
      return super.step(body);
    } catch (error) {
      // A kernel that was refused memory has not cleared what it marked.
      if (error instanceof HopkitError && error.code === "TOO_LARGE")
        this.view(Uint8Array, this.store.marks, this.store.marksBytes).fill(0);
      throw error;
    }
  }

  override find<Kind>(index: Index<Kind> | undefined): Address<Kind> {
    if (!index) return ABSENT;
    if (index.key === pairSums.key) return this.store.pairSums as Address as Address<Kind>;
    if (!this.#indexes.has(index.key))
      this.#indexes.set(
        index.key,
        index.build(this, (allocate) => allocate()),
      );
    return this.#indexes.get(index.key) as Address<Kind>;
  }

  override addressOf<Instance extends TypedArray>(section: Section<Instance> | undefined): Address<Instance> {
    return ((section && this.#lists.get(section)?.data) ?? ABSENT) as Address<Instance>;
  }

  override viewOf<Instance extends TypedArray>(section: Section<Instance>): Instance {
    return this.view(section.Type, this.addressOf(section), this.#lists.get(section)?.length ?? 0);
  }

  /** Runs a step that asks for parts of the file, and waits until they have come. */
  async fetch<Result>(ask: () => Result, readsAhead = false): Promise<Result> {
    const result = this.step(ask);
    await this.store.pages.deliver(this, this.#reads, readsAhead);
    return result;
  }

  /** Takes one of `records.PagedFault`. */
  check(fault: number): void {
    checkFault(this.store.pages.source, fault);
  }

  /** Turns ids within a type into the window's numbers, in place. */
  meet(type: Pick<NodeType, "start">, ids: Address<Int32Array>, count: number): Address<Int32Array> {
    this.kernels(pagedKernels).meetNodes(this.window, ids, count, type.start);
    return ids;
  }

  /** Adds nodes, by their numbers, to those whose runs the next window has. */
  want(nodes: Address<Int32Array>, count: number): void {
    this.kernels(pagedKernels).wantNodes(this.window, nodes, count);
  }

  /** Makes `graph` hold the wanted nodes' runs, in place of what it held. */
  async readWindow({ need, keep, attributes = [], excluded, hidden }: WindowPlan): Promise<void> {
    const { window, layout } = this;
    const kernels = this.kernels(pagedKernels);
    const wanted = [...layout.edgeAttributes.values()].filter(({ name }) => attributes.includes(name));
    await this.fetch(() => kernels.wantDirectory(window));
    // A column's edges follow its run heads.
    await this.fetch(() => this.check(kernels.wantRunHeads(window)), true);
    const columns = this.step(() => {
      this.check(kernels.listFileRuns(window));
      const search = this.read(records.ColumnSearch, this.read(records.Window, window).search);
      const totals = this.copyOut(Float64Array, search.totals, layout.relations.length);
      const table = this.writeTable(
        records.EdgeColumn,
        wanted.map((attribute) => ({
          offset: this.store.sections.offsetOf.get(attribute) as number,
          numWords: attribute.values.Type.BYTES_PER_ELEMENT / 4,
          words: undefined,
        })),
      );
      const plan = this.write(records.WindowPlan, {
        needs: this.copyIn(Uint8Array.from(layout.relations, (relation) => need(relation, totals))),
        keep: keep ?? records.Keep.Allowed,
        excluded,
        hidden: hidden?.pairs,
        isHiding: hidden && this.copyIn(Uint8Array.from(layout.relations, ({ index }) => +hidden.relations.has(index))),
        numLinkNodes: hidden?.numNodes ?? 0,
        attributes: table,
        numAttributes: wanted.length,
      });
      kernels.startReading(window, plan);
      return table;
    });
    while (await this.fetch(() => kernels.wantEdgeChunk(window)))
      this.step(() => this.check(kernels.takeEdgeChunk(window)));
    this.step(() => this.check(kernels.finishReading(window)));
    this.#indexes.clear();
    for (const [i, { values }] of wanted.entries())
      this.#place(values, this.read(records.EdgeColumn, columns, i).words, 4);
  }

  /** Reads these node attributes for every node that has been met. */
  async readNodeValues(names: readonly string[]): Promise<void> {
    const wanted = this.layout.types.flatMap((type) =>
      [...new Set(names)].flatMap((name) => type.attributes.get(name) ?? []).map((values) => ({ type, values })),
    );
    const { nodeValues } = this.store.sections;
    const lists = await this.fetch(() =>
      wanted.map(({ type, values }) => this.#wantByNode(nodeValues.get(values) as PagedSection, type.start)),
    );
    for (const [i, { values }] of wanted.entries()) this.#place(values, lists[i], 1);
  }

  /** A byte for every node that has been met. Absent if the graph has no removed nodes. */
  async readRemoved(): Promise<Address<Uint8Array>> {
    const { removed } = this.store.sections;
    if (!removed) return ABSENT;
    return this.read(records.List, await this.fetch(() => this.#wantByNode(removed, 0))).data as Address<Uint8Array>;
  }

  #wantByNode(section: PagedSection, firstNode: number): Address<never> {
    const kernels = this.kernels(pagedKernels);
    const column =
      this.#nodeColumns.get(section) ??
      kernels.createNodeColumn(this.write(records.PagedSection, section), firstNode, section.length);
    this.#nodeColumns.set(section, column);
    kernels.wantNodeValues(this.window, column);
    return this.read(records.NodeColumn, column).bytes as Address<never>;
  }

  #place(section: Section<TypedArray>, list: Address, itemBytes: number): void {
    const { data, length } = this.read(records.List, list as Address<never>);
    this.#lists.set(section, { data, length: (length * itemBytes) / section.Type.BYTES_PER_ELEMENT });
  }
}
