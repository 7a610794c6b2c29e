// Draws uniformly among the nodes of a type that have not been removed. Where nearly all have been, it lists the others.
import { Random } from "../core/random";
import { List, list } from "../engine/list";
import { record } from "../engine/slice";
import { Graph, NONE, NodeType } from "../graph/graph";

/** Passing over this many removed ids costs about one draw. */
const IDS_PER_DRAW: i32 = 512;
const MISSES_PER_HIT: i32 = 4;
const BITS_PER_VECTOR: i32 = 128;

@unmanaged
export class PresentNodes {
  private graph: Graph;
  private nodes: NodeType;
  private missesLeft: i64;
  private isListed: bool;
  private listed: List<i32>;

  static create(graph: Graph, type: i32): PresentNodes {
    const present = record<PresentNodes>();
    present.graph = graph;
    present.nodes = graph.types[type];
    present.missesLeft = present.nodes.count / IDS_PER_DRAW;
    return present;
  }

  /** `at` gives every node that is present below this, and perhaps some that are not. */
  @inline get length(): i32 {
    return this.isListed ? this.listed.length : this.nodes.count;
  }

  /** An id within the type. */
  @inline at(index: i32): i32 {
    return this.isListed ? this.listed.data[index] : index;
  }

  /** NONE if there is none. */
  draw(random: Random): i32 {
    while (!this.isListed) {
      const id = random.below(this.nodes.count);
      if (!this.graph.isRemoved(this.nodes.start + id)) {
        this.missesLeft += MISSES_PER_HIT;
        return id;
      }
      if (--this.missesLeft < 0) this.listAll();
    }
    return this.listed.length > 0 ? this.listed.data[random.below(this.listed.length)] : NONE;
  }

  private listAll(): void {
    const removed = this.graph.removed;
    const start = this.nodes.start;
    const end = this.nodes.end;
    this.listed = list<i32>();
    this.isListed = true;
    for (let node = start; node < end; ) {
      const isWhole = node % BITS_PER_VECTOR === 0 && end - node >= BITS_PER_VECTOR;
      if (isWhole && !v128.any_true(v128.not(v128.load(changetype<usize>(removed) + (node >> 3))))) {
        node += BITS_PER_VECTOR;
        continue;
      }
      const next = min(end - 1, node | 31) + 1;
      for (let bits = ~removed.wordFrom(node) & (-1 >>> (32 - (next - node))); bits !== 0; bits &= bits - 1)
        this.listed.push(node + ctz(bits) - start);
      node = next;
    }
  }
}
