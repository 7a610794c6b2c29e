// A loader's own copy of the features, which its workers share where the runtime lets them.
import { type ArrayType, arrayTypeOf, type TypedArray } from "../check/arrays.js";
import { canShare } from "../engine/share.js";
import { outOfMemory } from "../errors.js";
import { checkFeatures, type FeatureLists } from "../features/gather.js";
import type { Layout } from "../graph/layout.js";

/** A matrix that is already in shared memory is used where it lies, so that several loaders need only one. */
function keepMatrix(matrix: TypedArray, isForWorkers: boolean): TypedArray {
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

/** Checks the `features` option and copies it, so that later changes to the caller's arrays reach no batch. */
export function keepFeatures(layout: Layout, features: unknown, isForWorkers: boolean): FeatureLists {
  const lists = checkFeatures(layout, features);
  // A generated reverse has its original's matrices, which are copied only once.
  const kept = new Map<TypedArray, TypedArray>();
  for (const matrices of [...lists.nodes, ...lists.edges]) {
    for (const [name, matrix] of matrices) {
      const copy = kept.get(matrix) ?? keepMatrix(matrix, isForWorkers);
      kept.set(matrix, copy);
      matrices.set(name, copy);
    }
  }
  return lists;
}
