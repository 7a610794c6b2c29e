import { Table } from "../engine/list";
import { Ids, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE, Values } from "./graph";
import { Runs } from "./runs";

enum Precision {
  Double = 0,
  Single = 1,
  /** Some times are float32 and some float64, so a cut-off errs towards the past. */
  Mixed = 2,
}

/** The attributes that give one relation's edges, or one type's nodes, their times. NaN is no time. */
@unmanaged
export class Clock {
  /** The first of the `numOwn` that is not NaN counts, or else the latest of the others, which are inherited. */
  attributes: Table<Values>;
  numOwn: i32;
  count: i32;
  precision: Precision;

  at(index: i32): f64 {
    let time: f64 = NaN;
    for (let i = 0; i < this.numOwn && isNaN(time); i++) time = this.attributes[i].at(index);
    if (!isNaN(time)) return time;
    for (let i = this.numOwn; i < this.count; i++) {
      const inherited = this.attributes[i].at(index);
      if (inherited > time || isNaN(time)) time = inherited;
    }
    return time;
  }

  /** The earliest stored time that may stand for `moment`. With `isSingle`, the moment was itself rounded to float32. */
  earliestAt(moment: f64, isSingle: bool = false): f64 {
    if (this.precision === Precision.Single) return <f32>moment;
    if (isSingle) return moment - halfStep(moment);
    return this.precision === Precision.Mixed ? min<f64>(moment, <f32>moment) : moment;
  }

  @inline latestAt(moment: f64, isSingle: bool): f64 {
    return -this.earliestAt(-moment, isSingle);
  }
}

/** Half the distance from a float32 to the next: its power of two, over 2^24. */
function halfStep(value: f64): f64 {
  return isFinite(value) ? <f64>reinterpret<f32>(reinterpret<i32>(<f32>value) & 0x7f800000) / 16777216 : 0;
}

/** The attributes that a call names as times. */
@unmanaged
export class Times {
  relations: Table<Clock>;
  types: Table<Clock>;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  @inline ofNode(graph: Graph, type: i32, node: i32): f64 {
    return this.types[type].at(node - graph.types[type].start);
  }

  @inline ownOfEdge(relation: i32, position: i32): f64 {
    return this.relations[relation].at(position);
  }

  /** The edge's own time, or else its source's. */
  ofEdge(graph: Graph, relation: i32, position: i32): f64 {
    const own = this.ownOfEdge(relation, position);
    return isNaN(own) ? this.ofNode(graph, graph.relations[relation].sourceType, graph.sources[position]) : own;
  }

  prefetchOwn(relation: i32, positions: Ids, count: i32): void {
    if (this.relations[relation].count > 0) this.relations[relation].attributes[0].prefetch(positions, count);
  }

  /** `ofEdge` for consecutive positions. It may write one more. */
  copyTo(out: Slice<f64>, graph: Graph, relation: i32, first: i32, count: i32): void {
    const hasOwn = this.relations[relation].count > 0;
    if (hasOwn) this.relations[relation].attributes[0].copyTo(out, first, count);
    for (let i = 0; i < count; i++) if (!hasOwn || isNaN(out[i])) out[i] = this.ofEdge(graph, relation, first + i);
  }

  /** Raises `ids[relation]` to the id of each edge in [begin, end) that has no time. */
  noteUntimed(graph: Graph, relation: i32, begin: i32, end: i32, ids: Ids): void {
    for (let at = begin; at < end; at++)
      if (isNaN(this.ofEdge(graph, relation, at))) ids[relation] = max(ids[relation], graph.edgeIds[at]);
  }
}

export function allocateUntimedIds(graph: Graph): Ids {
  const ids = uninitialized<i32>(graph.numRelations);
  for (let relation = 0; relation < graph.numRelations; relation++) ids[relation] = NONE;
  return ids;
}

/** Fills a lazy index that has, by relation, the highest id of an edge with no time, or NONE. */
export function findUntimedIds(graph: Graph, times: Times, ids: Ids): void {
  const runs = Runs.create();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    findUntimedStretch(graph, times, ids, runs, first, min(first + STRETCH, graph.numNodes));
}

function findUntimedStretch(graph: Graph, times: Times, ids: Ids, runs: Runs, first: i32, last: i32): void {
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) times.noteUntimed(graph, runs[i].row, runs[i].begin, runs[i].end, ids);
  }
}
