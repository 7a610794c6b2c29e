// Turns samples into the arrays that a model takes.
import {
  checkIdsInPlace,
  checkLength,
  type Ids,
  newArray,
  newArrayLike,
  type TypedArray,
  typedArrayName,
} from "./check/arrays.js";
import { checkShaped, type Shaped, sizeOfShape } from "./check/shaped.js";
import { checkInteger, checkOptions, isRecord } from "./check/values.js";
import { badValue, invalid } from "./errors.js";

/** From this width on, copying a row as a whole beats a loop. */
const WIDE_ROW = 32;

/** Sources and then targets: the int64 tensor of shape `[2, E]` that ONNX models take. */
export function toEdgeIndex(edges: { src: Ids; dst: Ids }): BigInt64Array {
  if (!isRecord(edges)) throw badValue("edges", edges, "must be an object with src and dst");
  const src = checkIdsInPlace(edges.src, "src");
  const dst = checkIdsInPlace(edges.dst, "dst");
  checkLength(dst, "dst", src.length, `src has length ${src.length}`);
  const edgeIndex = newArray(BigInt64Array, 2 * src.length, "the edge index");
  // Ids are not negative, so only the low halves need writing.
  const halves = new Int32Array(edgeIndex.buffer);
  for (let i = 0; i < src.length; i++) {
    halves[2 * i] = src[i];
    halves[2 * (src.length + i)] = dst[i];
  }
  return edgeIndex;
}

/** The rows `ids` of a matrix, flat, in the same array type. With `fill`, the id -1 gives a row of that value. */
export function gatherRows<Features extends TypedArray>(
  features: Features | Shaped<Features>,
  width: number,
  ids: Ids,
  options?: { fill?: number | bigint | undefined },
): Features {
  const { fill } = checkOptions(options, "options", ["fill"]);
  const values = checkRowsOf(features, checkInteger(width, "width", 1)) as Features;
  const range = { name: "features", count: values.length / width, noun: "row" };
  if (fill === undefined) return copyRows(values, width, checkIdsInPlace(ids, "ids", range));
  return copyRows(values, width, checkIdsInPlace(ids, "ids", range, -1), checkFill(fill, values));
}

/** Gives the values of a matrix, which must have rows of this width. */
function checkRowsOf(features: unknown, width: number): TypedArray {
  if (typedArrayName(features)) {
    const { length } = features as TypedArray;
    if (length % width === 0) return features as TypedArray;
    throw invalid("features", `has length ${length}, which width ${width} does not divide`);
  }
  const { values, shape } = checkShaped(features, "features");
  if (sizeOfShape(shape.slice(1)) === width) return values;
  throw badValue("width", width, `features has the shape [${shape.join(", ")}]`);
}

/** The value as the array holds it. Only a float may be rounded. */
function checkFill(fill: unknown, model: TypedArray): number {
  const kind = model[Symbol.toStringTag];
  const cell = newArrayLike(model, 1, "fill");
  const isWhole = typeof fill === "bigint" || Number.isInteger(fill);
  if (isWhole || (typeof fill === "number" && kind.startsWith("Float"))) {
    cell[0] = (kind.startsWith("Big") ? BigInt : Number)(fill as number);
    if (kind.startsWith("Float") || BigInt(cell[0]) === BigInt(fill as number)) return cell[0] as number;
  }
  throw badValue("fill", fill, `must be a number that fits ${kind}`);
}

/** @internal For rows that have been checked. */
export function copyRows<Matrix extends TypedArray>(matrix: Matrix, width: number, rows: Int32Array, fill = 0): Matrix {
  const gathered = newArrayLike(matrix, rows.length * width, "the gathered rows");
  // Both are of one type, which the compiler cannot follow through a union.
  const [from, to] = [matrix, gathered] as Int32Array[];
  for (let i = 0; i < rows.length; i++) {
    const start = rows[i] * width;
    if (start < 0) to.fill(fill, i * width, (i + 1) * width);
    else if (width >= WIDE_ROW) to.set(from.subarray(start, start + width), i * width);
    else for (let column = 0; column < width; column++) to[i * width + column] = from[start + column];
  }
  return gathered;
}
