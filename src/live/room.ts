// Makes room in a live graph. Nothing here changes what the graph holds, so a change reserves all that it needs first,
// and a refusal loses nothing.
import type { FloatArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import { ifGranted } from "../engine/common.js";
import { alignUp } from "../engine/pages.js";
import { ABSENT, type Address } from "../engine/records.js";
import { tableBytes } from "../graph/graph-call.js";
import type { Layout, NodeType, Section } from "../graph/layout.js";
import { liveKernels } from "../kernels.js";
import { Arrays, emptySection, type Mutable, type Plain, type Replacement } from "./arrays.js";

/**
 * Growing copies every edge and strands the old pages, while pages that are never touched cost only addresses. So from
 * this many positions on, a graph at once reserves as many as the next two limits allow.
 */
const MANY_POSITIONS = 2 ** 19;
const MOST_RESERVED_POSITIONS = 2 ** 26;
const MOST_RESERVED_BYTES = 2 ** 30;
/** The empty directory and the empty run, which `Graph` in the kernels describes. */
const FIRST_DIRECTORY = 6;
/** When one type outgrows its ids, the later ones are renumbered. Spare ids of this share of the edges make that rare. */
const SPARE_IDS_PER_EDGE = 1 / 32;

const copyFirst =
  (count: number) =>
  (fresh: Plain, old: Plain): void =>
    fresh.set(old.subarray(0, count));

export class Room {
  readonly graph: Address<"Graph">;
  readonly columns: Address<"Columns">;
  readonly types: Address<"NodeType">;
  /** Has been called with whether positions, and not only global ids, have new arrays. */
  onMove: (hasNewPositions: boolean) => void = () => {};
  readonly #arrays = new Arrays();
  readonly #directories = emptySection(Int32Array);
  readonly #runWords = emptySection(Int32Array);
  readonly #tables = emptySection(Uint8Array);
  readonly #positionArena: Address<"Arena">;
  readonly #directoryArena: Address<"Arena">;
  readonly #attributes: Address<"Values">;

  /** What this allocates must outlast the call. The first `layout.numEdges` positions count as taken. */
  constructor(
    call: Call,
    private readonly layout: Mutable<Layout>,
    readonly relations: Address<"Relation">,
  ) {
    const allocate = <Name>(Type: { bytes: number }, count = 1): Address<Name> =>
      call.allocateBytes(count * Type.bytes) as Address<Name>;
    this.graph = allocate(records.Graph);
    this.columns = allocate(records.Columns);
    this.types = allocate(records.NodeType, layout.types.length);
    this.#attributes = allocate(records.Values, layout.edgeAttributes.size);
    this.#positionArena = call.kernels(liveKernels).createArena(layout.numEdges);
    this.#directoryArena = call.kernels(liveKernels).createArena(FIRST_DIRECTORY);
  }

  reservePositions(call: Call, extra: number): void {
    const { layout } = this;
    const { top } = call.read(records.Arena, this.#positionArena);
    if (top + extra < layout.numPositions) return;
    const sections = [layout.sources, layout.edgeIds, ...this.#edgeAttributes];
    const growTo = (numPositions: number): true => {
      const length = Math.ceil(numPositions);
      this.#arrays.replace(call, [
        ...sections.map((section) => ({ section, length, fill: copyFirst(top) })),
        this.#newTables(layout.numIds, length),
      ]);
      layout.numPositions = length;
      return true;
    };
    const needed = top + extra + 64;
    const bytesEach = sections.reduce((sum, { Type }) => sum + Type.BYTES_PER_ELEMENT, 0);
    const plenty = Math.max(1.5 * needed, Math.min(MOST_RESERVED_POSITIONS, MOST_RESERVED_BYTES / bytesEach));
    if (!ifGranted(() => growTo(needed < MANY_POSITIONS ? 4 * needed : plenty))) growTo(1.125 * needed);
    this.#publish(call);
    this.onMove(true);
  }

  reserveDirectories(call: Call, extraWords: number): void {
    const { top } = call.read(records.Arena, this.#directoryArena);
    if (top + extraWords <= this.#runWords.length) return;
    const fill = (fresh: Plain, old: Plain): void => copyFirst(top)(fresh.fill(0, 0, FIRST_DIRECTORY), old);
    this.#arrays.replace(call, [{ section: this.#runWords, length: 3 * (top + extraWords), fill }]);
    this.#publish(call);
  }

  /** `extra` goes by type. */
  reserveNodes(call: Call, extra: readonly (number | undefined)[]): void {
    const { layout } = this;
    const needOf = ({ index, count }: NodeType): number => count + (extra[index] ?? 0);
    if (layout.numIds > 0 && layout.types.every((type) => needOf(type) <= type.room)) return;

    const fewestSpare = 32 + (SPARE_IDS_PER_EDGE * layout.numEdges) / layout.types.length;
    let numIds = 0;
    const ranges = layout.types.map((type) => {
      const need = needOf(type);
      // A multiple of 32, so that its bits in `removed` are whole words.
      const room =
        layout.numIds > 0 && need <= type.room ? type.room : alignUp(need + Math.max(need / 2, fewestSpare), 32);
      numIds += room;
      return { start: numIds - room, room };
    });
    const shifts = Int32Array.from(layout.types, ({ index, start }) => ranges[index].start - start);
    const shiftsAddress = layout.numIds > 0 && shifts.some(Boolean) ? call.copyIn(shifts) : undefined;
    const byGlobalId = (section: Section<Plain>, idsPerItem: number): Replacement => ({
      section,
      length: numIds / idsPerItem,
      fill(fresh, old) {
        fresh.fill(0);
        for (const { index, start, room } of old.length > 0 ? layout.types : [])
          fresh.set(old.subarray(start / idsPerItem, (start + room) / idsPerItem), ranges[index].start / idsPerItem);
      },
    });
    this.#arrays.replace(call, [
      byGlobalId(this.#directories, 1),
      byGlobalId(layout.removed as Section<Uint8Array>, 8),
      this.#newTables(numIds, layout.numPositions),
      ...layout.types.flatMap(({ index, count, room, attributes }) =>
        ranges[index].room === room && layout.numIds > 0
          ? []
          : [...attributes.values()].map((section) => ({
              section,
              length: ranges[index].room,
              fill: copyFirst(count),
            })),
      ),
    ]);
    for (const type of layout.types) Object.assign(type, ranges[type.index]);
    layout.numIds = numIds;
    this.#publish(call);
    if (shiftsAddress) call.kernels(liveKernels).shiftSources(this.graph, shiftsAddress);
    this.onMove(false);
  }

  /** Makes float32 attributes float64. That can be seen, so it is the last step of a change that may fail. */
  widen(call: Call, sections: readonly Section<FloatArray>[]): void {
    if (sections.length === 0) return;
    const { top } = call.read(records.Arena, this.#positionArena);
    const isOnEdges = (section: Section<FloatArray>): boolean => this.#edgeAttributes.includes(section);
    this.#arrays.replace(
      call,
      sections.map((section) => ({
        section,
        length: section.length,
        Type: Float64Array,
        fill: copyFirst(isOnEdges(section) ? top : section.length),
      })),
    );
    this.#publish(call);
    if (sections.some(isOnEdges)) this.onMove(true);
  }

  get #edgeAttributes(): Section<FloatArray>[] {
    return [...this.layout.edgeAttributes.values()].map(({ values }) => values);
  }

  #newTables(numIds: number, numPositions: number): Replacement {
    return { section: this.#tables, length: tableBytes({ numIds, numPositions }), fill: (fresh) => void fresh.fill(0) };
  }

  /** Tells the kernels where the arrays now are. */
  #publish(call: Call): void {
    const { layout } = this;
    const at = <Kind>({ offset }: Section<Plain>): Address<Kind> => offset as Address<Kind>;
    call.rewrite(records.NodeType, this.types, layout.types);
    call.rewrite(records.Graph, this.graph, [
      {
        numNodes: layout.numIds,
        numEdges: layout.numPositions,
        numTypes: layout.types.length,
        numRelations: layout.relations.length,
        types: this.types,
        relations: this.relations,
        begins: ABSENT,
        ends: ABSENT,
        sources: at(layout.sources),
        edgeIds: at(layout.edgeIds),
        relationOf: ABSENT,
        directories: at(this.#directories),
        runWords: at(this.#runWords),
        nodeTable: at(this.#tables),
        marks: (this.#tables.offset + 4 * layout.numIds) as Address<"Bitset">,
        removed: at(layout.removed as Section<Uint8Array>),
      },
    ]);
    const attributes = this.#edgeAttributes.map((section) => ({
      address: at(section),
      isFloat64: section.Type === Float64Array,
    }));
    call.rewrite(records.Values, this.#attributes, attributes);
    for (const [arena, array] of [
      [this.#positionArena, layout.sources],
      [this.#directoryArena, this.#runWords],
    ] as const)
      call.rewrite(records.Arena, arena, [
        { ...call.read(records.Arena, arena), capacity: array.length, words: at(array) },
      ]);
    call.rewrite(records.Columns, this.columns, [
      {
        graph: this.graph,
        positions: this.#positionArena,
        directories: this.#directoryArena,
        attributes: this.#attributes,
        numAttributes: attributes.length,
      },
    ]);
  }
}
