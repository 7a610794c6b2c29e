// The plain algorithms, rounding to the points' precision after every operation.
import { range } from "../support/distribution";

const round = (value, isSingle) => (isSingle ? Math.fround(value) : value);

function squaredDistance(points, at, other, otherAt, dim, isSingle) {
  let sum = 0;
  for (let d = 0; d < dim; d++) {
    const gap = round(points[at + d] - other[otherAt + d], isSingle);
    sum = round(sum + round(gap * gap, isSingle), isSingle);
  }
  return sum;
}

const validRows = (points, dim, stride) =>
  range(points.length / stride).filter((row) =>
    points.subarray(row * stride, row * stride + dim).every(Number.isFinite),
  );

export function plainFarthest(points, { count, dim = 3, stride = dim, start }) {
  const isSingle = points instanceof Float32Array;
  const rows = validRows(points, dim, stride);
  const nearest = new Float64Array(points.length / stride).fill(Number.POSITIVE_INFINITY);
  const result = { indices: [], distances: [] };
  for (let pick = start ?? rows[0]; result.indices.length < count; ) {
    result.indices.push(pick);
    result.distances.push(round(Math.sqrt(nearest[pick]), isSingle));
    nearest[pick] = -1;
    const from = pick * stride;
    pick = rows[0];
    for (const row of rows) {
      nearest[row] = Math.min(nearest[row], squaredDistance(points, row * stride, points, from, dim, isSingle));
      if (nearest[row] > nearest[pick]) pick = row;
    }
  }
  return result;
}

export function plainNearest(
  points,
  queries,
  { k, dim = 3, stride = dim, radius = Number.POSITIVE_INFINITY, order, pad },
) {
  const isSingle = points instanceof Float32Array;
  const rows = validRows(points, dim, stride);
  const found = range(queries.length / dim).flatMap((query) => {
    const inside = rows
      .map((row) => ({ row, squared: squaredDistance(points, row * stride, queries, query * dim, dim, isSingle) }))
      .filter(({ squared }) => round(Math.sqrt(squared), isSingle) <= round(radius, isSingle));
    if (order !== "index") inside.sort((a, b) => a.squared - b.squared);
    const padding = (pad === "first" && inside[0]) || { row: -1, squared: Number.POSITIVE_INFINITY };
    return range(k).map((rank) => inside[rank] ?? padding);
  });
  return {
    indices: found.map(({ row }) => row),
    distances: found.map(({ squared }) => round(Math.sqrt(squared), isSingle)),
  };
}
