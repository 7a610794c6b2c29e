// In many dimensions no box rules anything out. But distances to the picks only fall, so a stale one is an upper
// bound, and a point need meet the newer picks only when it seems the farthest. Most never do. This is Minoux's
// lazy greedy rule, from "Accelerated Greedy Algorithms for Maximizing Submodular Set Functions" (1978).
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Cloud, newCloud } from "./cloud";

@unmanaged
export class DeferredPicks<T extends number> {
  cloud: Cloud<T>;
  picks: Cloud<T>;
  /** By position: how many of `picks` its distance accounts for. */
  met: Ids;
  measured: Slice<T>;

  reset(): void {
    this.picks.count = 0;
    this.met.clear(this.cloud.count);
  }

  add(position: i32): void {
    const from = this.cloud.pointAt(position);
    const to = this.picks.pointAt(this.picks.count++);
    for (let d = 0; d < this.cloud.dim; d++) to[d * this.picks.dimStride] = from[d * this.cloud.dimStride];
  }

  /** Measures a point against the picks it has not met, until one lowers its distance. Returns whether one did. */
  lowers(position: i32): bool {
    const picks = this.picks;
    const distances = this.cloud.distances;
    const before = distances[position];
    const width = <i32>(64 / sizeof<T>());
    picks.setQuery(this.cloud.pointAt(position), this.cloud.dimStride);
    let next = this.met[position];
    while (next < picks.count && distances[position] === before) {
      const first = next & -width;
      picks.measureLine(first, this.measured);
      for (const end = min(first + width, picks.count); next < end; next++) {
        if (this.measured[next - first] < distances[position]) distances[position] = this.measured[next - first];
      }
    }
    this.met[position] = next;
    return distances[position] < before;
  }
}

export function newDeferredPicks<T extends number>(cloud: Cloud<T>, mostPicks: i32): DeferredPicks<T> {
  const deferred = record<DeferredPicks<T>>();
  deferred.cloud = cloud;
  deferred.picks = changetype<Cloud<T>>(newCloud(mostPicks, cloud.dim, sizeof<T>()));
  deferred.met = uninitialized<i32>(cloud.capacity);
  deferred.measured = uninitialized<T>(16);
  return deferred;
}
