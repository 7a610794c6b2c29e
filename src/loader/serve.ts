// A worker's side of the conversation.
import { Call } from "../engine/call.js";
import { given } from "../engine/module.js";
import type { Address } from "../engine/records.js";
import { joinMemory } from "../engine/worker-supply.js";
import { place } from "../graph/graph-call.js";
import { Layout } from "../graph/layout.js";
import { Store } from "../graph/store.js";
import { HopkitError } from "../index.js";
import type { GraphMessage, Reply, Request } from "./messages.js";
import { type Common, runJob } from "./samplers.js";

type Post = (reply: Reply, transfer: ArrayBuffer[]) => void;

/** Smaller arrays are copied, since a list of buffers to transfer costs the square of its length. */
const SMALLEST_TRANSFERRED_BYTES = 2 ** 15;

function largeBuffersIn(value: unknown, found: ArrayBuffer[] = []): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= SMALLEST_TRANSFERRED_BYTES) found.push(value.buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    for (const part of Object.values(value)) largeBuffersIn(part, found);
  }
  return found;
}

function open(graph: GraphMessage, post: Post): Store {
  const layout = new Layout(graph.schema, graph.schemaBytes);
  if ("bytes" in graph) {
    given.whole = graph.module;
    return Store.of(layout, graph.bytes);
  }
  const memory = joinMemory(graph.shared, graph.mailbox, (ask) => post({ ask }, []));
  const block = graph.block as Address<Uint8Array>;
  return new Store(
    layout,
    new Call(memory).run((call) => call.keep(() => place(call, layout, block))),
  );
}

/** Returns the handler for requests. Anything that it throws ends the worker, which the loader reports. */
export function serve(post: Post): (request: Request) => void {
  let graph: GraphMessage | Store;
  let common: Common;
  return (request) => {
    if ("common" in request) {
      common = request.common;
      return;
    }
    if ("graph" in request) {
      graph = request.graph;
      return;
    }
    try {
      // Only now, so that a refusal of memory is this job's error.
      if (!(graph instanceof Store)) graph = open(graph, post);
      const result = runJob(graph, request.job, common);
      post({ result }, largeBuffersIn(result));
    } catch (error) {
      if (!(error instanceof HopkitError)) throw error;
      const { code, message, option, settledBy } = error;
      post({ error: { code, message, option, settledBy } }, []);
    }
  };
}
