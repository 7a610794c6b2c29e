// Reorders a cloud so that each bucket, and each group of buckets, is a cell of a k-d tree (Bentley, 1975).
// Any order gives correct results; a better one only gives tighter boxes.
import { Compact } from "../core/compact";
import { Ids, Slice } from "../engine/slice";
import { BUCKET, Cloud, FEWEST_SCANS_TO_SORT, groupsOf, MOST_SORTED_DIMENSIONS } from "./cloud";
import { laneBits } from "./vectors";

/** Points looked at to choose a dimension, and to choose a pivot. */
const EXTENT_SAMPLE: i32 = 16;
const PIVOT_SAMPLE: i32 = 8;
const MOST_PARTITIONS: i32 = 20;
const NO_DIMENSION: i32 = -1;

/** Readies a cloud that is not empty for `numScans` queries. Returns false if squared distances overflow. */
export function sortAndIndex<T extends number>(cloud: Cloud<T>, numScans: i32): bool {
  if (cloud.dim <= MOST_SORTED_DIMENSIONS && numScans >= FEWEST_SCANS_TO_SORT)
    sortIntoBuckets<T>(cloud, 0, cloud.count);
  return cloud.index();
}

function sortIntoBuckets<T extends number>(cloud: Cloud<T>, begin: i32, end: i32): void {
  const numBuckets = groupsOf(end - begin, BUCKET);
  if (numBuckets < 2) return;
  // A power of two on the left keeps the groups of the box tree whole.
  const middle = begin + (BUCKET << (31 - clz<i32>(numBuckets - 1)));
  let widest = NO_DIMENSION;
  // A sample can miss the few points that differ.
  for (let numSeen = EXTENT_SAMPLE; widest === NO_DIMENSION; numSeen = end - begin) {
    widest = widestDimension<T>(cloud, begin, end, numSeen);
    if (widest === NO_DIMENSION && numSeen > EXTENT_SAMPLE) {
      if (cloud.lowestRows.exists) sortDuplicatesByRow<T>(cloud, begin, end);
      return;
    }
  }
  let keys = cloud.coordinates.from(widest * cloud.dimStride);

  // Hoare's selection, stopped once the points still in doubt are few: they all lie close to the cut.
  // A search meets each box many times, and so is worth a cleaner cut.
  const mostInDoubt = cloud.lowestRows.exists ? PIVOT_SAMPLE : 2 * PIVOT_SAMPLE + ((end - begin) >> 7);
  let low = begin;
  let high = end;
  for (let round = 0; round < MOST_PARTITIONS && low < middle && middle < high; round++) {
    if (high - low <= mostInDoubt) break;
    const pivot = pivotFor<T>(keys, low, high, middle);
    let cut = partition<T>(cloud, keys, low, high, pivot);
    if (cut === low) cut = partition<T>(cloud, keys, low, high, justAbove<T>(pivot));
    if (cut === high) {
      // The points in doubt all tie. Cutting them along another dimension keeps equal points together.
      widest = widestDimension<T>(cloud, low, high, EXTENT_SAMPLE);
      if (widest === NO_DIMENSION) break;
      keys = cloud.coordinates.from(widest * cloud.dimStride);
    } else if (cut < middle) low = cut;
    else high = cut;
  }
  sortIntoBuckets<T>(cloud, begin, middle);
  sortIntoBuckets<T>(cloud, middle, end);
}

/** A search wants the lowest rows of equal points, so it should find them in one bucket. Rows stand in as coordinates. */
function sortDuplicatesByRow<T extends number>(cloud: Cloud<T>, begin: i32, end: i32): void {
  const values = cloud.coordinates;
  const shared = values[begin];
  for (let i = begin; i < end; i++) values[i] = standIn<T>(cloud.rows[i]);
  sortIntoBuckets<T>(cloud, begin, end);
  for (let i = begin; i < end; i++) values[i] = shared;
}

/** Distinct for each row, and in their order. A float32 could not hold every row's value, but it can hold its bits. */
function standIn<T extends number>(row: i32): T {
  return <T>reinterpret<f32>(row + reinterpret<i32>(<f32>1e-9));
}

function justAbove<T extends number>(value: T): T {
  return <T>(
    (value + abs<f64>(value) * (sizeof<T>() === 8 ? f64.EPSILON : <f64>f32.EPSILON) + <f64>f32.MIN_NORMAL_VALUE)
  );
}

function widestDimension<T extends number>(cloud: Cloud<T>, begin: i32, end: i32, numSeen: i32): i32 {
  const step = (end - begin) / numSeen;
  let widest = NO_DIMENSION;
  let widestExtent = <T>0;
  for (let d = 0; d < cloud.dim; d++) {
    const values = cloud.coordinates.from(d * cloud.dimStride + begin);
    let low = v128.load_splat<T>(values.address(0));
    let high = low;
    for (let i = 1; i < numSeen; i++) {
      const value = v128.load_splat<T>(values.address(i * step));
      low = v128.pmin<T>(low, value);
      high = v128.pmax<T>(high, value);
    }
    const extent = v128.extract_lane<T>(v128.sub<T>(high, low), 0);
    if (extent > widestExtent) {
      widest = d;
      widestExtent = extent;
    }
  }
  return widest;
}

/** The key of a sample whose rank in it best matches that of `target` in [low, high). */
function pivotFor<T extends number>(keys: Slice<T>, low: i32, high: i32, target: i32): T {
  const step = (high - low) / PIVOT_SAMPLE;
  const sample = keys.from(low + (step >> 1));
  const wanted = <i32>((<i64>(target - low) * PIVOT_SAMPLE) / (high - low));
  let best = 0;
  let bestRank = -1;
  for (let i = 0; i < PIVOT_SAMPLE; i++) {
    const key = sample[i * step];
    let rank = 0;
    for (let j = 0; j < PIVOT_SAMPLE; j++) rank += i32(sample[j * step] < key);
    const isBetter = i32(rank <= wanted) & i32(rank > bestRank);
    best = select<i32>(i, best, isBetter);
    bestRank = select<i32>(rank, bestRank, isBetter);
  }
  return sample[best * step];
}

/**
 * Moves the points with keys below `pivot` to the front, and returns where the others start. Misplaced points are
 * listed first and swapped after, as in Edelkamp and Weiss's BlockQuicksort, so that no branch depends on a key.
 */
function partition<T extends number>(cloud: Cloud<T>, keys: Slice<T>, low: i32, high: i32, pivot: T): i32 {
  const lanes = <i32>(16 / sizeof<T>());
  const pivots = v128.splat<T>(pivot);
  let cut = low;
  let i = low;
  for (; i + lanes <= high; i += lanes)
    cut += <i32>popcnt<u64>(laneBits<T>(v128.lt<T>(v128.load(keys.address(i)), pivots)));
  for (; i < high; i++) cut += i32(keys[i] < pivot);

  const misplaced = changetype<Ids>(cloud.distances);
  const numPairs = listWhere<T>(keys, low, cut, pivots, 0, misplaced);
  listWhere<T>(keys, cut, high, pivots, 1, misplaced.from(numPairs));
  for (let d = 0; d < cloud.dim; d++) swapPairs<T>(cloud.coordinates.from(d * cloud.dimStride), misplaced, numPairs);
  swapPairs<i32>(cloud.rows, misplaced, numPairs);
  return cut;
}

/** Lists the positions whose keys are below the pivot, or else those whose keys are not. */
function listWhere<T extends number>(keys: Slice<T>, low: i32, high: i32, pivots: v128, isBelow: i32, out: Ids): i32 {
  const lanes = <i32>(16 / sizeof<T>());
  const flip = isBelow ? 0 : (1 << lanes) - 1;
  let count = 0;
  for (let i = low; i < high; i += lanes) {
    const inRange = (1 << min(high - i, lanes)) - 1;
    const bits = (<i32>laneBits<T>(v128.lt<T>(v128.load(keys.address(i)), pivots)) ^ flip) & inRange;
    count += Compact.list(bits, i, out.from(count));
  }
  return count;
}

function swapPairs<Value>(values: Slice<Value>, positions: Ids, numPairs: i32): void {
  const partners = positions.from(numPairs);
  for (let i = 0; i < numPairs; i++) {
    const left = values.from(positions[i]);
    const right = values.from(partners[i]);
    const value = left[0];
    left[0] = right[0];
    right[0] = value;
  }
}
