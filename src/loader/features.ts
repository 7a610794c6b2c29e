// A loader's own copy of the features, which its workers share where the runtime lets them.
import { type ArrayType, arrayTypeOf, type TypedArray } from "../check/arrays.js";
import { canShare } from "../engine/share.js";
import { outOfMemory } from "../errors.js";
import { checkFeatures, type FeatureLists, type OpenedMatrices } from "../features/gather.js";
import type { Layout, NodeType } from "../graph/layout.js";
import { byType } from "../graph/names.js";
import type { JobResult } from "./samplers.js";

/** A copy that workers can share. A matrix that is already shared is used where it lies, so that several loaders need only one. */
export function keepMatrix(matrix: TypedArray, isForWorkers = true): TypedArray {
  const Type: ArrayType<TypedArray> = arrayTypeOf(matrix);
  const { buffer, byteOffset, byteLength, length } = matrix;
  if (canShare() && buffer instanceof SharedArrayBuffer) return new Type(buffer, byteOffset, length);
  try {
    const kept = new Type(new (isForWorkers && canShare() ? SharedArrayBuffer : ArrayBuffer)(byteLength), 0, length);
    // Both are of one type, which the compiler cannot follow through a union.
    if (length > 0) (kept as Int32Array).set(matrix as Int32Array);
    return kept;
  } catch (cause) {
    throw outOfMemory(byteLength, cause);
  }
}

export interface KeptFeatures {
  readonly lists: FeatureLists;
  /** Undefined if there are none. */
  readonly opened: OpenedMatrices | undefined;
}

/** Checks the `features` option and copies it, so that later changes to the caller's arrays reach no batch. */
export function keepFeatures(layout: Layout, features: unknown, isForWorkers: boolean): KeptFeatures {
  const opened: OpenedMatrices = layout.types.map(() => new Map());
  const lists = checkFeatures(layout, features, opened);
  // A generated reverse has its original's matrices, which are copied only once.
  const kept = new Map<TypedArray, TypedArray>();
  for (const matrices of [...lists.nodes, ...lists.edges]) {
    for (const [name, matrix] of matrices) {
      const copy = kept.get(matrix) ?? keepMatrix(matrix, isForWorkers);
      kept.set(matrix, copy);
      matrices.set(name, copy);
    }
  }
  return { lists, opened: opened.some(({ size }) => size > 0) ? opened : undefined };
}

/** On the calling thread, wherever the batch was sampled, so that each array has one cache. */
export async function addOpenedRows(layout: Layout, opened: OpenedMatrices, batch: JobResult): Promise<JobResult> {
  const partOf = <Part>(whole: unknown, { name }: NodeType): Part => {
    const { nodes } = whole as { nodes: Part & Record<string, Part> };
    return layout.schema.heterogeneous ? nodes[name] : nodes;
  };
  const rows = await Promise.all(
    layout.types.map((type) =>
      Promise.all(
        Array.from(opened[type.index], async ([name, matrix]) => [
          name,
          await matrix.gather(partOf(batch.sample, type)),
        ]),
      ),
    ),
  );
  const nodes = byType.write(layout, (type) => ({
    ...partOf<object>(batch.features, type),
    ...Object.fromEntries(rows[type.index]),
  }));
  return { ...batch, features: { ...(batch.features as object), nodes } };
}
