// The workers of a loader or a pool.
import { newArray } from "../check/arrays.js";
import type { Memory } from "../engine/memory.js";
import { given, type Subject } from "../engine/module.js";
import { copyInPieces } from "../engine/pace.js";
import { share } from "../engine/share.js";
import { WorkerAccount } from "../engine/worker-account.js";
import { HopkitError } from "../errors.js";
import type { PagedAccess } from "../graph/paged-access.js";
import { Store } from "../graph/store.js";
import { graphKernels } from "../kernels.js";
import type { Home, Reply, Spawn, Thread } from "./messages.js";
import type { InputOf, ResultOf, TaskName } from "./tasks.js";

export const MOST_WORKERS = 256;

/** Each runtime's entry point fills this in. */
export const runtime = {} as { spawn: Spawn; countCores(): number };

/** What the jobs to come work on. Workers share the graph or the memory where the runtime lets them. */
export interface Setting {
  readonly graph?: Store | PagedAccess;
  /** With the kernels that will run in it. */
  readonly memory?: [Memory, Subject];
  /** Sent to each worker once. */
  readonly common?: unknown;
}

interface Member {
  readonly thread: Thread;
  /** Only while it works in a shared memory. */
  guest?: { account: WorkerAccount; home: Home } | undefined;
  /** The jobs posted to it, oldest first. */
  readonly waiting: { resolve(result: never): void; reject(reason: unknown): void }[];
}

export function unlessAborted<Result>(result: Promise<Result>, signals: (AbortSignal | undefined)[]): Promise<Result> {
  return new Promise((resolve, reject) => {
    const end = (): void => {
      for (const signal of signals) signal?.removeEventListener("abort", stop);
    };
    const stop = ({ target }: Event): void => {
      end();
      reject((target as AbortSignal).reason);
    };
    for (const signal of signals) signal?.addEventListener("abort", stop);
    result.finally(end).then(resolve, reject);
  });
}

/** Ends the workers of a loader or a pool that was dropped without `close()`. */
const dropped = new FinalizationRegistry<Crew>((crew) => crew.stop());

/** Once stopped, or once any of its workers has died, it runs nothing until `prepare` starts new ones. */
export class Crew {
  readonly #employer: WeakRef<object>;
  #members: Member[] = [];
  #setting: Setting | undefined;
  #prepared: Promise<unknown> = Promise.resolve();
  #stopped: Promise<unknown> = Promise.resolve();
  #reason: unknown;
  readonly #onAbort = (): unknown => this.stop(this.signal?.reason);

  constructor(
    employer: object,
    readonly size: number,
    private readonly signal?: AbortSignal | undefined,
  ) {
    this.#employer = new WeakRef(employer);
  }

  get isBusy(): boolean {
    return this.#members.some(({ waiting }) => waiting.length > 0);
  }

  /** Resolves once jobs may be run, or the crew has stopped. The setting may change only while no job is under way. */
  prepare(setting: Setting): Promise<unknown> {
    const last = this.#setting;
    this.#setting = setting;
    // Only while it has workers: an error's stack holds the employer, which a registered crew would then keep for ever.
    this.#reason = undefined;
    if (!last) dropped.register(this.#employer.deref() as object, this, this);
    if (setting !== last)
      this.#prepared = this.#settle(setting, last).catch((cause) => {
        const isOwn = cause instanceof HopkitError;
        this.stop(isOwn ? cause : new HopkitError("WORKER_FAILED", `a worker could not start: ${cause}`, { cause }));
      });
    return this.#prepared;
  }

  run<Task extends TaskName>(task: Task, input: InputOf<Task>, transfer: ArrayBuffer[] = []): Promise<ResultOf<Task>> {
    if (this.#members.length === 0) return Promise.reject(this.#reason);
    const { thread, guest, waiting } = this.#members.reduce((best, member) =>
      member.waiting.length < best.waiting.length ? member : best,
    );
    return new Promise((resolve, reject) => {
      if (guest?.account.startJob()) thread.post({ home: guest.home }, []);
      thread.post({ task, input }, transfer);
      thread.setBusy(true);
      waiting.push({ resolve, reject });
    });
  }

  /** Rejects every unfinished job with `reason`, and ends the workers. */
  stop(reason?: unknown): Promise<unknown> {
    if (!this.#setting) return this.#stopped;
    dropped.unregister(this);
    this.signal?.removeEventListener("abort", this.#onAbort);
    this.#stopped = Promise.all([this.#stopped, ...this.#members.map((member) => dismiss(member, reason))]).then(
      () => {},
    );
    [this.#members, this.#setting, this.#reason] = [[], undefined, reason];
    return this.#stopped;
  }

  async #settle(setting: Setting, last: Setting | undefined): Promise<void> {
    const members = this.#members;
    const hasStopped = (): boolean => members !== this.#members;
    this.signal?.addEventListener("abort", this.#onAbort);
    // The last workers' pages are free once they have stopped.
    await this.#stopped;
    if (hasStopped()) return;
    // The threads load while the graph is made ready for them.
    while (members.length < this.size) this.#enlist();
    for (const { thread } of members) thread.post({ common: setting.common }, []);
    const { graph } = setting;
    if (last && graph === last.graph && setting.memory === last.memory) return;

    const store = graph instanceof Store ? graph : undefined;
    const [memory, subject] = setting.memory ?? [store?.own?.memory, graphKernels];
    const shared = memory && (await share(memory, subject));
    for (const member of members) {
      if (hasStopped()) return;
      member.guest?.account.close();
      member.guest?.account.release();
      member.guest = undefined;
      const home: Home = { module: given.whole };
      if (memory && shared) {
        const account = new WorkerAccount(memory.owner);
        home.shared = { memory: shared, mailbox: account.mailbox };
        home.graph = store?.own && { ...schemaOf(store), block: store.own.block };
        member.guest = { account, home };
      } else if (store) {
        const bytes = await copyOf(store);
        member.thread.post({ home: { ...home, graph: { ...schemaOf(store), bytes } } }, [bytes.buffer as ArrayBuffer]);
      } else {
        const reopening = (graph as PagedAccess | undefined)?.reopening;
        home.paged = reopening && { ...reopening, memory: Math.ceil(reopening.memory / this.size) };
        member.thread.post({ home }, []);
      }
    }
  }

  #enlist(): void {
    const member: Member = {
      thread: runtime.spawn(
        (reply) => receive(member, reply),
        (reason) => {
          if (this.#members.includes(member)) this.stop(new HopkitError("WORKER_FAILED", `a worker died: ${reason}`));
        },
      ),
      waiting: [],
    };
    this.#members.push(member);
    member.thread.setBusy(false);
  }
}

const schemaOf = ({ layout: { schema, schemaBytes } }: Store) => ({ schema, schemaBytes });

async function copyOf(store: Store): Promise<Uint8Array> {
  const block = store.layout.bytes;
  const bytes = newArray(Uint8Array, block.length, "a worker's copy of the graph");
  await copyInPieces(0, block.length, (start, end) => bytes.set(store.view(block).subarray(start, end), start));
  return bytes;
}

function receive({ thread, guest, waiting }: Member, reply: Reply): void {
  if ("ask" in reply) {
    guest?.account.serve(reply.ask);
    return;
  }
  const job = waiting.shift();
  if (!job) return;
  guest?.account.endJob({ isLast: waiting.length === 0 });
  if (waiting.length === 0) thread.setBusy(false);
  if ("error" in reply) job.reject(new HopkitError(reply.error.code, reply.error.message, reply.error));
  else job.resolve(reply.result as never);
}

async function dismiss({ thread, guest, waiting }: Member, reason: unknown): Promise<void> {
  // A worker that has no job will write nothing more.
  const isIdle = waiting.length === 0;
  for (const job of waiting.splice(0)) job.reject(reason);
  guest?.account.close();
  if ((await thread.terminate()) || isIdle) guest?.account.release();
}
