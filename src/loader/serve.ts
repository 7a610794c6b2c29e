// A worker's side of the conversation.

import { adoptModule } from "../engine/module.js";
import { takeSeat } from "../engine/seats.js";
import { HopkitError } from "../errors.js";
import { Graph, graphOf } from "../graph/graph.js";
import type { Reply, Request } from "./messages.js";
import { runJob } from "./samplers.js";

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.values(value).flatMap(buffersIn)
    : [];
}

/** Returns the handler for requests. Anything that it throws ends the worker, which the loader reports. */
export function serve(post: (reply: Reply, transfer: ArrayBuffer[]) => void): (request: Request) => void {
  let graph: Graph;
  return (request) => {
    if ("ticket" in request) {
      graph = graphOf(takeSeat(request.ticket));
    } else if ("bytes" in request) {
      adoptModule(request.module);
      graph = Graph.fromBytes(request.bytes);
    } else {
      try {
        const sample = runJob(graph, request.job);
        post({ sample }, buffersIn(sample));
      } catch (error) {
        if (!(error instanceof HopkitError)) throw error;
        post({ error: { code: error.code, message: error.message } }, []);
      }
    }
  };
}
