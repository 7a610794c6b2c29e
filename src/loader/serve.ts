// A worker's side of the conversation.
import { Call } from "../engine/call.js";
import { Memory } from "../engine/memory.js";
import { given } from "../engine/module.js";
import type { Address } from "../engine/records.js";
import { joinMemory } from "../engine/worker-supply.js";
import { HopkitError } from "../errors.js";
import { place } from "../graph/graph-call.js";
import { Layout } from "../graph/layout.js";
import type { PagedAccess } from "../graph/paged-access.js";
import { Store } from "../graph/store.js";
import type { Home, Reply, Request } from "./messages.js";
import { TASKS, type Workplace } from "./tasks.js";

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

/** It opens things only when a job needs them, so that a refusal is that job's error, and the next may try again. */
function settleIn({ module, shared, graph, paged }: Home, post: Post): Omit<Workplace, "common"> {
  given.whole = module;
  let memory: Memory | undefined;
  let store: Store | undefined;
  let opening: Promise<PagedAccess> | undefined;
  const openMemory = (): Memory => {
    memory ??= shared ? joinMemory(shared.memory, shared.mailbox, (ask) => post({ ask }, [])) : Memory.create(0);
    return memory;
  };
  const openStore = (sent: NonNullable<Home["graph"]>): Store => {
    const layout = new Layout(sent.schema, sent.schemaBytes);
    if ("bytes" in sent) return Store.of(layout, sent.bytes);
    const block = sent.block as Address<Uint8Array>;
    return new Store(
      layout,
      new Call(openMemory()).run((call) => call.keep(() => place(call, layout, block))),
    );
  };
  return {
    memory: openMemory,
    store() {
      store ??= openStore(graph as NonNullable<Home["graph"]>);
      return store;
    },
    paged:
      paged &&
      (() => {
        opening ??= import("../paged/access.js").then(({ reopen }) => reopen(paged));
        opening.catch(() => (opening = undefined));
        return opening;
      }),
  };
}

function answer(post: Post, outcome: PromiseSettledResult<unknown>): void {
  if (outcome.status === "fulfilled") post({ result: outcome.value }, largeBuffersIn(outcome.value));
  else if (outcome.reason instanceof HopkitError) {
    const { code, message, option, settledBy } = outcome.reason;
    post({ error: { code, message, option, settledBy } }, []);
  } else throw outcome.reason;
}

/** Returns the handler for requests. Anything but a `HopkitError` ends the worker, which the crew reports. */
export function serve(post: Post): (request: Request) => void {
  let home: Omit<Workplace, "common">;
  let common: unknown;
  let answered: Promise<unknown> = Promise.resolve();
  return (request) => {
    if ("common" in request) common = request.common;
    else if ("home" in request) home = settleIn(request.home, post);
    else {
      const running = (async () => TASKS[request.task]({ ...home, common } as never, request.input as never))();
      // Jobs overlap while they wait for pages, but are answered in order.
      answered = Promise.allSettled([running, answered])
        .then(([outcome]) => answer(post, outcome))
        // A browser tells the crew of an exception, but not of a rejection.
        .catch((error) =>
          queueMicrotask(() => {
            throw error;
          }),
        );
    }
  };
}
