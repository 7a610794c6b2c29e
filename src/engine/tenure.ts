// Decides which common memory a small graph is copied to, and for how long. A lasting memory cannot tell which of its
// graphs are gone, so one survivor would pin all of it. Now and then they are all let go, and what is still in use returns.
import { type CommonMemory, lastingMemory, passing } from "./common.js";

/** A graph of this size is too dear to copy and index a second time. A smaller one must first show that it is reused. */
const SMALLEST_LASTING_BYTES = 2 ** 20;
/** Until the passing memory holds this much it takes any graph, so a program or worker with few needs no second memory. */
const NEARLY_EMPTY_BYTES = 16 * 2 ** 20;
/** The lasting memories are let go once newcomers outweigh the graphs that returned by this much. */
const MOST_UNPROVEN_BYTES = 48 * 2 ** 20;

/** The kind of memory that each graph was last copied to. */
const history = new WeakMap<object, "passing" | "lasting">();
/** Nothing else holds a full lasting memory. */
let homes = new WeakMap<object, CommonMemory>();
let unprovenBytes = 0;

/** The memory that has a copy of `graph`, or else the one that is to get it. */
export function commonMemoryFor(graph: object, bytes: number): CommonMemory {
  const home = homes.get(graph) ?? passing;
  if (home.copies.has(graph)) return home;
  const earlier = history.get(graph);
  if (!earlier && (bytes < SMALLEST_LASTING_BYTES || passing.memory.owner.takenBytes < NEARLY_EMPTY_BYTES)) {
    history.set(graph, "passing");
    return passing;
  }

  if (!homes.has(graph)) unprovenBytes += earlier === "lasting" ? -bytes : bytes;
  if (unprovenBytes > MOST_UNPROVEN_BYTES) {
    homes = new WeakMap();
    unprovenBytes = 0;
  }
  const lasting = lastingMemory();
  history.set(graph, "lasting");
  homes.set(graph, lasting);
  return lasting;
}
