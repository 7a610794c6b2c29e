import { Table } from "../engine/list";
import { Ids, Slice } from "../engine/slice";
import { Graph, Values } from "./graph";

/** The attributes that a call names as times, of which the first that is not NaN counts. NaN is no time. */
@unmanaged
export class Times {
  numNames: i32;
  /** At [relation * numNames + name]. */
  onEdges: Table<Values>;
  /** At [type * numNames + name]. */
  onNodes: Table<Values>;

  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  @inline ofNode(graph: Graph, type: i32, node: i32): f64 {
    return this.first(this.onNodes, type, node - graph.types[type].start);
  }

  @inline ownOfEdge(relation: i32, position: i32): f64 {
    return this.first(this.onEdges, relation, position);
  }

  prefetchOwn(relation: i32, positions: Ids, count: i32): void {
    const values = this.onEdges[relation * this.numNames];
    if (values.exists) values.prefetch(positions, count);
  }

  /** `ofEdge` for consecutive positions. It may write one more. */
  copyTo(out: Slice<f64>, graph: Graph, relation: i32, first: i32, count: i32): void {
    const values = this.onEdges[relation * this.numNames];
    if (values.exists) values.copyTo(out, first, count);
    for (let i = 0; i < count; i++)
      if (!values.exists || isNaN(out[i])) out[i] = this.ofEdge(graph, relation, first + i);
  }

  /** The edge's own time, or else its source's. */
  ofEdge(graph: Graph, relation: i32, position: i32): f64 {
    const own = this.ownOfEdge(relation, position);
    return isNaN(own) ? this.ofNode(graph, graph.relations[relation].sourceType, graph.sources[position]) : own;
  }

  private first(attributes: Table<Values>, owner: i32, index: i32): f64 {
    let time: f64 = NaN;
    for (let name = 0; name < this.numNames && isNaN(time); name++)
      time = attributes[owner * this.numNames + name].atOrNaN(index);
    return time;
  }
}
