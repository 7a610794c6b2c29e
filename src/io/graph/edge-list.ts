import type { Call } from "../../engine/call.js";
import type { TableOptions } from "../table/table.js";
import { Column, IdColumn } from "./column.js";
import { NodeIds } from "./node-ids.js";

/** A name, or a position counting from 0. */
export type ColumnKey = string | number;

export interface FileOptions extends TableOptions {
  columns: readonly ColumnKey[] | undefined;
  attributes: readonly ColumnKey[] | undefined;
  relationColumn: ColumnKey | undefined;
  /** Left out, it is what the file says. */
  undirected: boolean | undefined;
}

/** A column of few distinct names, such as relations. */
export class Categories {
  readonly codes = new IdColumn();
  readonly names: NodeIds;

  constructor(call: Call, noun: string) {
    this.names = new NodeIds(call, noun, { ids: "label" }, noun);
  }
}

/** One file's edges, which the reader of a format fills with the codes that `source` and `target` give. */
export class EdgeList {
  readonly src = new IdColumn();
  readonly dst = new IdColumn();
  /** Sources that have no edge here, but are nodes all the same. */
  readonly lone = new IdColumn();
  readonly attributes: Map<string, Column<Float64Array>> = new Map();
  /** With `relationColumn`, each edge's relation. */
  readonly relations: Categories | undefined;
  /** The file's column names, and the entries of the `attributes` option that it has. */
  columnNames: readonly string[] = [];
  readonly foundKeys = new Set<ColumnKey>();
  isUndirected: boolean;

  constructor(
    readonly call: Call,
    readonly source: NodeIds,
    readonly target: NodeIds,
    readonly options: FileOptions,
  ) {
    this.isUndirected = options.undirected === true;
    this.relations = options.relationColumn === undefined ? undefined : new Categories(call, "relation");
  }

  addAttribute(name: string): Column<Float64Array> {
    const column = new Column(Float64Array);
    this.attributes.set(name, column);
    return column;
  }

  dropAttribute(name: string): void {
    this.attributes.get(name)?.release();
    this.attributes.delete(name);
  }

  release(): void {
    for (const ids of [this.src, this.dst, this.lone, this.relations?.codes]) ids?.releaseBefore(ids.length);
    for (const column of this.attributes.values()) column.release();
  }
}
