import { Bitset } from "../core/bitset";
import { prefetch } from "../core/staging";
import { Table } from "../engine/list";
import { Ids, Slice } from "../engine/slice";

export const NONE: i32 = -1;

@unmanaged
export class NodeType {
  /** The global id of the type's first node. */
  start: i32;
  count: i32;
  /** The ids that the type has, spare ones included. */
  room: i32;
  /** The edges into the type. */
  numEdges: i32;
  /** The one relation that points at this type, or NONE if there are none or several. */
  soleRelation: i32;

  @inline get end(): i32 {
    return this.start + this.count;
  }

  @inline has(node: i32): bool {
    return <u32>(node - this.start) < <u32>this.count;
  }
}

@unmanaged
export class Relation {
  sourceType: i32;
  targetType: i32;
  /** The relation with the same edges turned round (itself, if undirected), or NONE. */
  mirror: i32;
  /** The relation whose runs are this one's out-edges: the mirror or, in a live graph, a hidden one. */
  transposed: i32;
  numEdges: i32;
  /** Edge ids are below this. */
  idLimit: i32;
}

export const WORDS_PER_STORED_RUN: i32 = 5;

/** A run of a live graph, which lies in room of its own. */
@unmanaged
export class StoredRun {
  relation: i32;
  begin: i32;
  end: i32;
  roomBegin: i32;
  roomEnd: i32;

  @inline get length(): i32 {
    return this.end - this.begin;
  }

  settle(begin: i32, length: i32, room: i32): void {
    this.begin = begin;
    this.end = begin + length;
    this.roomBegin = begin;
    this.roomEnd = begin + room;
  }
}

/** One thread's view of a graph. docs/architecture.md defines the words that kernels use for its parts. */
@unmanaged
export class Graph {
  // Global ids and positions are below these. A live graph has spare ones.
  numNodes: i32;
  numEdges: i32;
  numTypes: i32;
  numRelations: i32;
  types: Table<NodeType>;
  /** A live graph's hidden relations follow the `numRelations` that users see. */
  relations: Table<Relation>;
  /** Node v's column is the positions [begins[v], ends[v]), grouped by relation and otherwise in input order. */
  begins: Ids;
  ends: Ids;
  sources: Ids;
  edgeIds: Ids;
  /** Absent when there is at most one relation. */
  relationOf: Slice<u16>;
  /**
   * What a live graph has in place of those bounds and `relationOf`. At `directories[v]` in `runWords` is the number of
   * v's runs, and then the runs, in order of relation. At 0 is a directory with none, and then an empty run.
   */
  directories: Ids;
  runWords: Ids;
  /** A word per node in place of a hash map. All zero between calls: a kernel clears what it touched. */
  nodeTable: Ids;
  /** A bit per node or edge, likewise. */
  marks: Bitset;
  /** By node. Absent if none has been removed. */
  removed: Bitset;

  /** Only this class and runs.ts ask. Other kernels find runs through them, and so serve both kinds. */
  @inline get isLive(): bool {
    return this.directories.exists;
  }

  @inline numStoredRuns(node: i32): i32 {
    return this.runWords[this.directories[node]];
  }

  @inline storedRuns(node: i32): Table<StoredRun> {
    return changetype<Table<StoredRun>>(this.runWords.from(this.directories[node] + 1));
  }

  @inline get noRun(): StoredRun {
    return changetype<StoredRun>(this.runWords.from(1));
  }

  /** `noRun` if the node has none. */
  storedRun(node: i32, relation: i32): StoredRun {
    const runs = this.storedRuns(node);
    for (let i = this.numStoredRuns(node) - 1; i >= 0; i--) if (runs[i].relation === relation) return runs[i];
    return this.noRun;
  }

  @inline isRemoved(node: i32): bool {
    return changetype<usize>(this.removed) !== 0 && this.removed.at(node) !== 0;
  }

  /** The first position in [begin, end), part of one column, whose relation is `relation` or later. */
  @inline lowerBound(begin: i32, end: i32, relation: i32): i32 {
    const relationOf = this.relationOf;
    let size = end - begin;
    while (size > 1) {
      const half = size >> 1;
      begin += half & -i32(<i32>relationOf[begin + half - 1] < relation);
      size -= half;
    }
    return size > 0 ? begin + i32(<i32>relationOf[begin] < relation) : begin;
  }

  /** Where the in-edges of `node` in `relation` begin. */
  runBegin(node: i32, relation: i32): i32 {
    if (this.isLive) return this.storedRun(node, relation).begin;
    return this.relationOf.exists ? this.lowerBound(this.begins[node], this.ends[node], relation) : this.begins[node];
  }

  runEnd(node: i32, relation: i32): i32 {
    if (this.isLive) return this.storedRun(node, relation).end;
    return this.relationOf.exists ? this.lowerBound(this.begins[node], this.ends[node], relation + 1) : this.ends[node];
  }

  /** Brings into the cache what `runBegin` reads first for these nodes. */
  @inline prefetchBounds(nodes: Ids, count: i32): void {
    prefetch(this.isLive ? this.directories : this.begins, nodes, count);
  }

  /** Brings into the cache `values[source]` for the edges into the nodes [first, last), if those lie together. */
  prefetchBySource(values: Ids, first: i32, last: i32): void {
    if (!this.isLive) prefetch(values, this.sources.from(this.begins[first]), this.ends[last - 1] - this.begins[first]);
  }

  /** Whether a run of this type's nodes is found only by searching its column, so that an index may pay. */
  searchesColumns(type: i32): bool {
    return !this.isLive && this.types[type].soleRelation === NONE;
  }

  /** Whether `begins` and `ends` bound the relation's runs. */
  fillsColumns(relation: i32): bool {
    return !this.isLive && this.targetsOf(relation).soleRelation === relation;
  }

  @inline relationAt(position: i32): i32 {
    return this.relationOf.exists ? <i32>this.relationOf[position] : 0;
  }

  /** The end of the run that begins at `begin`, in a column that ends at `columnEnd`. */
  @inline endOfRun(begin: i32, columnEnd: i32): i32 {
    const relation = this.relationAt(begin);
    return this.relationAt(columnEnd - 1) === relation ? columnEnd : this.lowerBound(begin, columnEnd, relation + 1);
  }

  @inline sourcesOf(relation: i32): NodeType {
    return this.types[this.relations[relation].sourceType];
  }

  @inline targetsOf(relation: i32): NodeType {
    return this.types[this.relations[relation].targetType];
  }

  /** The last type that starts at or before `node`. */
  typeOf(node: i32): i32 {
    let type = 0;
    for (let size = this.numTypes; size > 1; size -= size >> 1)
      if (this.types[type + (size >> 1)].start <= node) type += size >> 1;
    return type;
  }

  /** Whether the relation is the reverse that `addReverse` made of another. */
  @inline isGenerated(relation: i32): bool {
    return <u32>this.relations[relation].mirror < <u32>relation;
  }

  /** Whether the two nodes are of the types that the relation joins. */
  mayJoin(relation: i32, source: i32, target: i32): bool {
    return this.sourcesOf(relation).has(source) && this.targetsOf(relation).has(target);
  }
}

/** An attribute's values, by position for edges and by id within the type for nodes. */
@unmanaged
export class Values {
  isFloat64: bool;
  /** 0 where a type or relation lacks the attribute. */
  address: usize;

  @inline get exists(): bool {
    return this.address !== 0;
  }

  @inline at(index: i32): f64 {
    return this.isFloat64
      ? changetype<Slice<f64>>(this.address)[index]
      : <f64>changetype<Slice<f32>>(this.address)[index];
  }

  @inline set(index: i32, value: f64): void {
    if (this.isFloat64) changetype<Slice<f64>>(this.address)[index] = value;
    else changetype<Slice<f32>>(this.address)[index] = <f32>value;
  }

  /** `at` for consecutive indices. It may write one more. */
  copyTo(out: Slice<f64>, first: i32, count: i32): void {
    const doubles = changetype<Slice<f64>>(this.address).from(first);
    const singles = changetype<Slice<f32>>(this.address).from(first);
    if (this.isFloat64) for (let i = 0; i < count; i += 2) v128.store(out.address(i), v128.load(doubles.address(i)));
    else
      for (let i = 0; i < count; i += 2)
        v128.store(out.address(i), f64x2.promote_low_f32x4(v128.load64_zero(singles.address(i))));
  }

  prefetch(indices: Ids, count: i32): void {
    if (this.isFloat64) prefetch(changetype<Slice<i64>>(this.address), indices, count);
    else prefetch(changetype<Ids>(this.address), indices, count);
  }

  @inline atOrNaN(index: i32): f64 {
    return this.exists ? this.at(index) : NaN;
  }
}
