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

export function plainFarthest(points, { count, dim = 3, stride = dim, start, include = [], minDistance = 0 }) {
  const isSingle = points instanceof Float32Array;
  const rows = validRows(points, dim, stride);
  const nearest = new Float64Array(points.length / stride).fill(Number.POSITIVE_INFINITY);
  const result = { indices: [], distances: [] };
  for (let pick = start ?? rows[0], i = 0; i < (count ?? rows.length); i++) {
    pick = include[i] ?? pick;
    const distance = round(Math.sqrt(nearest[pick]), isSingle);
    if (i >= include.length && distance < minDistance) break;
    result.indices.push(pick);
    result.distances.push(distance);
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

export function plainVoxels(points, { size, dim = 3, stride = dim, offsets = [0, points.length / stride] }) {
  const isSingle = points instanceof Float32Array;
  const pointAt = (row) => [...points.subarray(row * stride, row * stride + dim)];
  const result = { points: [], indices: [], counts: [], cells: range(offsets.at(-1)).fill(-1), offsets: [0] };
  for (let cloud = 0; cloud + 1 < offsets.length; cloud++) {
    const groups = new Map();
    for (let row = offsets[cloud]; row < offsets[cloud + 1]; row++) {
      if (!pointAt(row).every(Number.isFinite)) continue;
      const key = String(pointAt(row).map((value) => Math.floor(value / size)));
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(row);
    }
    for (const rows of groups.values()) {
      const sums = range(dim).map((d) => rows.reduce((sum, row) => sum + points[row * stride + d], 0));
      const mean = sums.map((sum) => round(sum / rows.length, isSingle));
      const distanceOf = (row) => squaredDistance(points, row * stride, mean, 0, dim, false);
      for (const row of rows) result.cells[row] = result.counts.length;
      result.points.push(...mean);
      result.indices.push(rows.reduce((best, row) => (distanceOf(row) < distanceOf(best) ? row : best)));
      result.counts.push(rows.length);
    }
    result.offsets.push(result.counts.length);
  }
  return result;
}

/** Without `queries`, each point asks for the others. */
export function plainEdges(points, options) {
  const { dim = 3, stride = dim, offsets: bounds = [0, points.length / stride], k, radius, queries } = options;
  const queryOffsets = queries ? (options.queryOffsets ?? [0, queries.length / dim]) : bounds;
  const edges = { src: [], dst: [], distances: [], offsets: [0] };
  for (let cloud = 0; cloud + 1 < bounds.length; cloud++) {
    const own = points.subarray(bounds[cloud] * stride, bounds[cloud + 1] * stride);
    for (let i = queryOffsets[cloud]; i < queryOffsets[cloud + 1]; i++) {
      const query = queries?.subarray(i * dim, (i + 1) * dim) ?? points.subarray(i * stride, i * stride + dim);
      const { indices, distances } = plainNearest(own, query, { dim, stride, radius, k: own.length / stride });
      const isOther = (rank) => indices[rank] >= 0 && (queries || bounds[cloud] + indices[rank] !== i);
      for (const rank of query.every(Number.isFinite) ? range(indices.length).filter(isOther).slice(0, k) : []) {
        edges.src.push(bounds[cloud] + indices[rank]);
        edges.dst.push(i);
        edges.distances.push(distances[rank]);
      }
      edges.offsets.push(edges.src.length);
    }
  }
  return edges;
}
