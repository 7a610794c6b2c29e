// Finds edges by their ids, and by their ends.
import { type ArrayType, checkIds, checkLength } from "../check/arrays.js";
import { isRecord } from "../check/values.js";
import { type Address, NONE } from "../engine/records.js";
import { badValue } from "../errors.js";
import { graphKernels } from "../kernels.js";
import type { GraphCall, Index } from "./graph-call.js";
import type { Layout, Relation } from "./layout.js";
import { edgeIdRange, idRange } from "./names.js";
import { ownOutEdges } from "./out-edges.js";
import { plan, type Store } from "./store.js";

export interface Ends {
  src: Int32Array;
  dst: Int32Array;
}

export function idIndex({ index }: Relation): Index<"IdIndex"> {
  return {
    key: `ids ${index}`,
    build: ({ kernels, graph }, keep) => keep(() => kernels(graphKernels).buildIdIndex(graph, index)),
    follow: (live, { graph }, ids, change, keep) => keep(() => live.followIds(graph, ids, change)),
  };
}

/** `prefix` goes before "src" and "dst" in messages. */
export function checkEnds(layout: Layout, relation: Relation, src: unknown, dst: unknown, prefix: string): Ends {
  const ends = {
    src: checkIds(src, `${prefix}src`, idRange(layout, relation.source)),
    dst: checkIds(dst, `${prefix}dst`, idRange(layout, relation.target)),
  };
  checkLength(ends.dst, `${prefix}dst`, ends.src.length, `${prefix}src has length ${ends.src.length}`);
  return ends;
}

/** Writes the ends of the edges with these ids to `src` and `dst`, and returns their positions. */
export function findEndpoints(
  call: GraphCall,
  relation: Relation,
  { ids, name }: { ids: Int32Array; name: string },
  src: Address<Int32Array>,
  dst: Address<Int32Array>,
): Address<Int32Array> {
  const index = call.find(idIndex(relation));
  const positions = call.allocate(Int32Array, ids.length);
  const listed = call.copyIn(ids);
  const bad = call.kernels(graphKernels).findEndpoints(call.graph, index, listed, ids.length, src, dst, positions);
  if (bad === NONE) {
    if (relation.mirror === relation.index) call.kernels(graphKernels).turnByIds(listed, ids.length, src, dst);
    return positions;
  }
  const numEdges = call.view(Int32Array, positions, ids.length)[bad];
  const owner = edgeIdRange(call.layout, relation).name;
  throw badValue(
    `${name}[${bad}]`,
    ids[bad],
    `${owner} has ${numEdges === 0 ? "no edge" : `${numEdges} edges`} with that id`,
  );
}

export function endpoints(store: Store, relation: Relation, given: unknown): Ends {
  const ids = checkIds(given, "ids", edgeIdRange(store.layout, relation));
  return store.use((call) => {
    const [src, dst] = [call.allocate(Int32Array, ids.length), call.allocate(Int32Array, ids.length)];
    findEndpoints(call, relation, { ids, name: "ids" }, src, dst);
    return { src: call.copyOut(Int32Array, src, ids.length), dst: call.copyOut(Int32Array, dst, ids.length) };
  });
}

function answerPairs<T extends Uint8Array | Int32Array>(
  kernel: "hasEdges" | "findEdges",
  Answers: ArrayType<T>,
): (store: Store, relation: Relation, pairs: unknown) => T {
  return (store, relation, pairs) => {
    if (!isRecord(pairs)) throw badValue("pairs", pairs, "must be an object with src and dst");
    const { src, dst } = checkEnds(store.layout, relation, pairs.src, pairs.dst, "");
    return store.run(
      plan(ownOutEdges(store.layout, relation), (call, edges) => {
        const answers = call.allocate(Answers, src.length);
        call
          .kernels(graphKernels)
          [kernel](call.graph, edges, call.copyIn(src), call.copyIn(dst), src.length, answers as never);
        return call.copyOut(Answers, answers, src.length);
      }),
    );
  };
}

export const hasEdges = /* @__PURE__ */ answerPairs("hasEdges", Uint8Array);
export const findEdges = /* @__PURE__ */ answerPairs("findEdges", Int32Array);
