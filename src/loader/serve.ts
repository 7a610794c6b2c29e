// A worker's side of the conversation.
import { Call } from "../engine/call.js";
import { given } from "../engine/module.js";
import type { Address } from "../engine/records.js";
import { joinMemory } from "../engine/worker-supply.js";
import { place } from "../graph/graph-call.js";
import { Layout } from "../graph/layout.js";
import type { PagedAccess, Reopening } from "../graph/paged-access.js";
import { Store } from "../graph/store.js";
import { HopkitError } from "../index.js";
import type { GraphMessage, Reply, Request } from "./messages.js";
import { type Common, type Job, type JobResult, runJob, runPagedJob } from "./samplers.js";

type Post = (reply: Reply, transfer: ArrayBuffer[]) => void;
type JobHandler = (job: Job, common: Common) => void;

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

function postResult(post: Post, result: JobResult): void {
  post({ result }, largeBuffersIn(result));
}

function postError(post: Post, error: unknown): void {
  if (!(error instanceof HopkitError)) throw error;
  const { code, message, option, settledBy } = error;
  post({ error: { code, message, option, settledBy } }, []);
}

function serveInMemory(message: GraphMessage, post: Post): JobHandler {
  let store: Store | undefined;
  return (job, common) => {
    try {
      // Only now, so that a refusal of memory is this job's error.
      store ??= open(message, post);
      postResult(post, runJob(store, job, common));
    } catch (error) {
      postError(post, error);
    }
  };
}

/** Jobs overlap while they wait for pages, but are answered in order. */
function servePaged(reopening: Reopening, post: Post): JobHandler {
  let opening: Promise<PagedAccess> | undefined;
  let answered: Promise<unknown> = Promise.resolve();
  return (job, common) => {
    opening ??= import("../paged/access.js").then(({ reopen }) => reopen(reopening));
    // What could not be opened for this job may be for the next.
    opening.catch(() => (opening = undefined));
    const running = opening.then((paged) => runPagedJob(paged, job, common));
    answered = Promise.allSettled([running, answered])
      .then(([it]) => (it.status === "fulfilled" ? postResult(post, it.value) : postError(post, it.reason)))
      // A browser tells the loader of an exception, but not of a rejection.
      .catch((error) =>
        queueMicrotask(() => {
          throw error;
        }),
      );
  };
}

/** Returns the handler for requests. Anything that it throws ends the worker, which the loader reports. */
export function serve(post: Post): (request: Request) => void {
  let handle: JobHandler;
  let common: Common;
  return (request) => {
    if ("common" in request) common = request.common;
    else if ("graph" in request) handle = serveInMemory(request.graph, post);
    else if ("job" in request) handle(request.job, common);
    else {
      given.whole = request.module;
      handle = servePaged(request.paged, post);
    }
  };
}
