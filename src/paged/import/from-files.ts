// What the readers take from files, as the input of a paged file.
import type { Blueprint } from "../../graph/block.js";
import { planFromEdges, planFromRelations } from "../../graph/from-relations.js";
import { CHUNK } from "../../graph/id-chunks.js";
import type { EdgesInput } from "../../index.js";
import { Assembly, edgesInput } from "../../io/graph/assemble.js";
import type { IdColumn, NewColumn, Values } from "../../io/graph/column.js";
import type { EdgeList } from "../../io/graph/edge-list.js";
import type { SpillFile } from "./spill.js";
import { SpilledColumn } from "./spilled-column.js";
import type { EdgeChunk, PagedInput } from "./write.js";

/** `lists` are the relations in order, unless one file names each edge's own. */
function* chunksOf(lists: EdgeList[]): Generator<EdgeChunk> {
  for (const [index, list] of lists.entries()) {
    const { src, dst, relations, attributes } = list;
    for (let first = 0; first < src.length; first += CHUNK) {
      const last = first + CHUNK;
      yield {
        relation: relations?.codes.subarray(first, last) ?? index,
        src: src.subarray(first, last),
        dst: dst.subarray(first, last),
        attributes: new Map(Array.from(attributes, ([name, values]) => [name, values.subarray(first, last)])),
      };
      for (const ids of [src, dst, relations?.codes]) ids?.releaseBefore(last);
    }
    list.release();
  }
}

/**
 * Keeps the edges in the temporary file, and builds a `PagedInput`. The builders plan the graph from relations without
 * edges, which is enough for them to check the names, add the reverses and declare the attributes.
 */
export class PagedAssembly extends Assembly {
  readonly #lists: EdgeList[] = [];
  /** The rows of each relation that is not a generated reverse. */
  readonly #counts: number[] = [];
  /** Those of the file that is being read. */
  readonly #columns: SpilledColumn<Values>[] = [];

  constructor(
    private readonly spill: SpillFile,
    ...parts: ConstructorParameters<typeof Assembly>
  ) {
    super(...parts);
  }

  protected override readonly newColumn: NewColumn = (Type) => {
    const column = new SpilledColumn(Type, this.spill);
    this.#columns.push(column);
    return column;
  };

  protected override readonly builders = {
    fromEdges: (edges: unknown, options: unknown) => this.#inputOf(planFromEdges(edges, options).blueprint),
    fromRelations: (edges: unknown, options: unknown) => this.#inputOf(planFromRelations(edges, options).blueprint),
  };

  override add(...file: Parameters<Assembly["add"]>): EdgeList {
    for (const column of this.#columns.splice(0)) column.rest();
    return super.add(...file);
  }

  /** The edges are still to be sorted, and go with the temporary file. */
  override release(): void {}

  protected override toInput(edges: EdgeList): EdgesInput {
    return this.split(edges, undefined, [edges.src.length])[0];
  }

  protected override split(edges: EdgeList, _codes: IdColumn | undefined, counts: number[]): EdgesInput[] {
    this.#lists.push(edges);
    for (const count of counts) this.#counts.push(count);
    const empty = edgesInput(edges, [], [], () => new Float64Array(0));
    return counts.map(() => empty);
  }

  #inputOf(blueprint: Blueprint): PagedInput {
    const relations = blueprint.relations.map((relation, index) => {
      const idLimit = this.#counts[Math.min(index, relation.mirror ?? index)];
      return { ...relation, idLimit, count: relation.mirror === index ? 2 * idLimit : idLimit };
    });
    return { blueprint: { ...blueprint, relations }, chunks: chunksOf(this.#lists) };
  }
}
