// A graph in memory, as the input of a paged file.
import { blueprintOf } from "../../graph/block.js";
import { CHUNK } from "../../graph/id-chunks.js";
import type { Store } from "../../graph/store.js";
import type { EdgeChunk, PagedInput } from "./write.js";

/** Copies, since the graph's memory may move while the import awaits. */
function* chunksOf(store: Store): Generator<EdgeChunk> {
  const { offsets, sources, edgeIds, relationOf, edgeAttributes, numEdges } = store.layout;
  for (let first = 0, node = 0; first < numEdges; first += CHUNK) {
    const last = Math.min(first + CHUNK, numEdges);
    const [bounds, dst] = [store.view(offsets), new Int32Array(last - first)];
    for (; bounds[node] < last; node++)
      dst.fill(node, Math.max(bounds[node] - first, 0), Math.max(bounds[node + 1] - first, 0));
    node--;
    yield {
      relation: relationOf ? store.view(relationOf).slice(first, last) : 0,
      src: store.view(sources).slice(first, last),
      dst,
      ids: store.view(edgeIds).slice(first, last),
      attributes: new Map(
        [...edgeAttributes].map(([name, { values }]) => [name, store.view(values).slice(first, last)]),
      ),
    };
  }
}

export function inputOfGraph(store: Store): PagedInput {
  const { nodeTypes, removed, ...rest } = blueprintOf(store);
  const copies = nodeTypes.map(({ attributes, labels, ...type }) => ({
    ...type,
    attributes: new Map([...attributes].map(([name, values]) => [name, values.slice()])),
    labels: labels && { offsets: labels.offsets.slice(), text: labels.text.slice() },
  }));
  return { blueprint: { ...rest, nodeTypes: copies, removed: removed?.slice() }, chunks: chunksOf(store) };
}
