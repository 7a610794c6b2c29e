// The nodes that a change adds to one type. They are numbered and given room first, and enter the graph only once
// nothing can fail.
import { checkIds, type FloatArray, newArray } from "../check/arrays.js";
import { suggest } from "../check/suggest.js";
import * as records from "../engine/boundary.js";
import { NONE } from "../engine/records.js";
import { badValue, invalid, show } from "../errors.js";
import type { Attributes } from "../graph/block.js";
import type { GraphCall } from "../graph/graph-call.js";
import { HASH_SEED, type LabelList, LabelTable } from "../graph/labels.js";
import type { NodeType, Section } from "../graph/layout.js";
import { idRange } from "../graph/names.js";
import { isRemovedIn } from "../graph/removed.js";
import { graphKernels, liveKernels } from "../kernels.js";
import type { Mutable } from "./arrays.js";
import type { LiveStore } from "./live-store.js";

/** Refuses an attribute that the graph lacks, and lists the sections that must widen to hold the rest exactly. */
export function findTooNarrow(
  given: Attributes,
  sections: ReadonlyMap<string, Section<FloatArray>>,
  owner: string,
): Section<FloatArray>[] {
  return [...given].flatMap(([name, values]) => {
    const section = sections.get(name);
    if (!section)
      throw invalid(
        "attributes",
        `has ${show(name)}, but ${owner} has no such attribute; ${suggest(name, [...sections.keys()])}`,
      );
    const fits =
      section.Type === Float64Array ||
      values instanceof Float32Array ||
      values.every((value) => Object.is(Math.fround(value), value));
    return fits ? [] : [section];
  });
}

export class NewNodes {
  count = 0;
  /** Their labels, in order. */
  #labels: LabelTable | undefined;

  constructor(
    private readonly store: LiveStore,
    private readonly call: GraphCall,
    readonly type: Mutable<NodeType>,
  ) {}

  get #name(): string {
    return idRange(this.store.layout, this.type).name;
  }

  addUnlabelled(count: number): void {
    if (this.type.labelTable && this.type.count > 0)
      throw badValue("nodes", count, `${this.#name} has labels, so it takes an array of them`);
    this.count = count;
  }

  /** The ids of the labels. One that is unknown becomes a new node. */
  number(list: LabelList): Int32Array {
    const { call, type } = this;
    const ids = newArray(Int32Array, list.length, "the ids").fill(NONE);
    if (type.labelTable)
      new LabelTable(call, type.labelTable).find(list, { addsMissing: false }, (found, first) => ids.set(found, first));
    else if (type.count > 0 && list.length > 0)
      throw badValue(list.nameOf(0), list.at(0), `${this.#name} has no labels, so it takes numbers`);

    const unknown: number[] = [];
    for (let at = ids.indexOf(NONE); at >= 0; at = ids.indexOf(NONE, at + 1)) unknown.push(at);
    if (unknown.length === 0) return ids;
    this.#labels ??= LabelTable.create(call);
    this.#labels.find(
      { length: unknown.length, at: (i) => list.at(unknown[i]), nameOf: (i) => list.nameOf(unknown[i]) },
      { addsMissing: true },
      (found, first) => {
        for (let i = 0; i < found.length; i++) ids[unknown[first + i]] = type.count + found[i];
      },
    );
    this.count = this.#labels.count;
    return ids;
  }

  /** Ids that an edge may have as its ends. */
  checkPresent(ids: Int32Array, name: string): Int32Array {
    checkIds(ids, name, idRange(this.store.layout, this.type));
    const removed = ids.findIndex(isRemovedIn(this.store, this.type));
    if (removed >= 0) throw badValue(`${name}[${removed}]`, ids[removed], "that node has been removed");
    return ids;
  }

  /** Does all that can fail, once the type has room for their ids. The function that it gives adds the nodes. */
  prepare(attributes?: Attributes): () => void {
    const { store, call, type, count } = this;
    if (count === 0) return () => {};
    const { kernels } = call;
    let table = this.#labels && type.labelTable;
    let addLabels = (): void => {};
    if (this.#labels) {
      const { offsets, text } = this.#labels.encode();
      const target = table ?? store.growLabels(call, () => kernels(graphKernels).createLabelTable(HASH_SEED));
      store.growLabels(call, () => kernels(liveKernels).reserveLabels(target, count, text.length));
      const staged = [kernels(graphKernels).createLabelBatch(count), call.copyIn(offsets), call.copyIn(text)] as const;
      addLabels = () => kernels(liveKernels).addLabels(target, ...staged, count);
      table = target;
    }
    return () => {
      addLabels();
      for (const [name, section] of type.attributes) {
        const values = call.viewOf(section).subarray(type.count, type.count + count);
        const given = attributes?.get(name);
        if (given) values.set(given);
        else values.fill(Number.NaN);
      }
      type.labelTable = table;
      type.count += count;
      store.layout.numNodes += count;
      store.noteGrowth("types", type.index);
      call.rewrite(records.NodeType, store.room.types, [type], type.index);
    };
  }
}
