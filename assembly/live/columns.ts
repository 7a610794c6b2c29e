// A live graph's columns. Each run has room of its own, and moves when that is full, so a change to one moves no other.
import { Table } from "../engine/list";
import { Graph, StoredRun, Values, WORDS_PER_STORED_RUN } from "../graph/graph";
import { Arena, roomFor } from "./arena";

/** The eighth that is added keeps a run that gains and loses edges from moving each time. */
export function roomForRun(length: i32): i32 {
  return roomFor(length + (length >> 3));
}

export function roomForDirectory(numRuns: i32): i32 {
  return roomFor(1 + WORDS_PER_STORED_RUN * numRuns);
}

@unmanaged
export class Columns {
  graph: Graph;
  /** Over `graph.sources`, and so over every array that goes by position. */
  positions: Arena;
  /** Over `graph.runWords`. */
  directories: Arena;
  attributes: Table<Values>;
  numAttributes: i32;

  /** The node's run, which is added if it has none. It stays where it is until the node gains another. */
  ensureRun(node: i32, relation: i32): StoredRun {
    const graph = this.graph;
    const existing = graph.storedRun(node, relation);
    if (existing !== graph.noRun) return existing;

    const words = graph.runWords;
    const old = graph.directories[node];
    const count = words[old];
    if (count === 0 || roomForDirectory(count) < roomForDirectory(count + 1)) {
      graph.directories[node] = this.directories.take(roomForDirectory(count + 1));
      words.from(graph.directories[node]).copyFrom(words.from(old), 1 + WORDS_PER_STORED_RUN * count);
      if (count > 0) this.directories.give(old, old + roomForDirectory(count));
    }
    const runs = graph.storedRuns(node);
    let place = count;
    while (place > 0 && runs[place - 1].relation > relation) place--;
    const address = changetype<usize>(runs[place]);
    memory.copy(address + offsetof<StoredRun>(), address, (count - place) * offsetof<StoredRun>());
    words[graph.directories[node]] = count + 1;
    runs[place].relation = relation;
    runs[place].settle(0, 0, 0);
    return runs[place];
  }

  /** Gives the node's directory back if all its runs are empty. */
  tidy(node: i32): void {
    const graph = this.graph;
    const count = graph.numStoredRuns(node);
    for (let i = 0; i < count; i++) if (graph.storedRuns(node)[i].length > 0) return;
    if (count > 0) this.directories.give(graph.directories[node], graph.directories[node] + roomForDirectory(count));
    graph.directories[node] = 0;
  }

  /** The two ranges may overlap. */
  copyEdges(to: i32, from: i32, count: i32): void {
    if (to === from || count === 0) return;
    const graph = this.graph;
    graph.sources.from(to).copyFrom(graph.sources.from(from), count);
    graph.edgeIds.from(to).copyFrom(graph.edgeIds.from(from), count);
    for (let i = 0; i < this.numAttributes; i++) {
      const address = this.attributes[i].address;
      const shift: usize = this.attributes[i].isFloat64 ? 3 : 2;
      memory.copy(address + ((<usize>to) << shift), address + ((<usize>from) << shift), (<usize>count) << shift);
    }
  }
}
