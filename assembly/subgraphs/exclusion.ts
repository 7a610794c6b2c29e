// The edges that a sample treats as absent. They are gathered here, and `Eligibility` then keeps them from the pickers.
import { List, list, Table } from "../engine/list";
import { record } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { positionOfId } from "../graph/id-index";

const WORDS_PER_EDGE: i32 = 3;

@unmanaged
export class ExcludedEdge {
  relation: i32;
  target: i32;
  position: i32;
}

@unmanaged
export class Exclusion {
  private words: List<i32>;

  static create(): Exclusion {
    const exclusion = record<Exclusion>();
    exclusion.words = list<i32>();
    return exclusion;
  }

  /** An edge may be listed more than once. */
  @inline get edges(): Table<ExcludedEdge> {
    return changetype<Table<ExcludedEdge>>(this.words.data);
  }

  @inline get length(): i32 {
    return this.words.length / WORDS_PER_EDGE;
  }

  /** Adds an edge, and its reverse if the relation has a mirror. */
  add(graph: Graph, relation: i32, target: i32, position: i32): void {
    this.push(relation, target, position);
    const mirror = graph.relations[relation].mirror;
    const source = graph.sources[position];
    if (mirror !== NONE) this.push(mirror, source, positionOfId(graph, mirror, source, graph.edgeIds[position]));
  }

  private push(relation: i32, target: i32, position: i32): void {
    this.words.reserve(WORDS_PER_EDGE);
    const edge = this.edges[this.length];
    edge.relation = relation;
    edge.target = target;
    edge.position = position;
    this.words.length += WORDS_PER_EDGE;
  }
}
