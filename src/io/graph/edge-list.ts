import type { Call } from "../../engine/call.js";
import type { Batch } from "../table/rows.js";
import type { TableOptions } from "../table/table.js";
import { AttributeColumns } from "./attribute-columns.js";
import { IdColumn, type NewColumn } from "./column.js";
import { NodeIds } from "./node-ids.js";

/** A name, or a position counting from 0. */
export type ColumnKey = string | number;

export interface FileOptions extends TableOptions {
  columns: readonly ColumnKey[] | undefined;
  attributes: readonly ColumnKey[] | undefined;
  relationColumn: ColumnKey | undefined;
  /** Left out, it is what the file says. */
  undirected: boolean | undefined;
  /** A lone file has one node type unless it says otherwise. */
  hasTwoTypes?: boolean;
}

/** The relation of each edge, coded as a node's label is. */
export interface Relations {
  codes: IdColumn;
  names: NodeIds;
}

/** One file's edges, which the reader of a format fills with the codes that `source` and `target` give. */
export class EdgeList extends AttributeColumns {
  readonly src: IdColumn;
  readonly dst: IdColumn;
  /** Sources that have no edge here, but are nodes all the same. */
  readonly lone: IdColumn;
  /** With `relationColumn`, each edge's relation. */
  readonly relations: Relations | undefined;
  /** The file's column names, and the entries of the `attributes` option that it has. */
  columnNames: readonly string[] = [];
  readonly foundKeys = new Set<ColumnKey>();
  isUndirected: boolean;

  constructor(
    readonly call: Call,
    readonly source: NodeIds,
    readonly target: NodeIds,
    readonly options: FileOptions,
    newColumn: NewColumn,
  ) {
    super(newColumn);
    [this.src, this.dst, this.lone] = [0, 1, 2].map(() => new IdColumn(newColumn));
    this.isUndirected = options.undirected === true;
    if (options.relationColumn === undefined) return;
    this.relations = {
      codes: new IdColumn(newColumn),
      names: new NodeIds(call, "relation", { ids: "label" }, "relation"),
    };
  }

  /** Appends the next rows of the ends and of any relation, given the columns that they are in. */
  addEnds(columns: { src: number; dst: number; relation?: number }, idsOf: (column: number) => Iterable<Batch>): void {
    const add = (column: number, ids: NodeIds, codes: IdColumn): void => {
      for (const { values, blame } of idsOf(column)) ids.addValues(values, blame, codes);
    };
    add(columns.src, this.source, this.src);
    add(columns.dst, this.target, this.dst);
    if (this.relations) add(columns.relation as number, this.relations.names, this.relations.codes);
  }

  override release(): void {
    for (const ids of [this.src, this.dst, this.lone, this.relations?.codes]) ids?.releaseBefore(ids.length);
    super.release();
  }
}

/** Where a reader puts a file's edges. `relation` is left out for a lone file. */
export interface Destination {
  options: FileOptions;
  relation: string | undefined;
  /** Called once, with whatever options the file itself settles. */
  add(shown?: Partial<FileOptions>): EdgeList;
}
