import { newArray } from "../check/arrays.js";
import type { Shared } from "../engine/memory.js";
import { given } from "../engine/module.js";
import { copyInPieces } from "../engine/pace.js";
import { share } from "../engine/share.js";
import { WorkerAccount } from "../engine/worker-account.js";
import { HopkitError } from "../errors.js";
import type { PagedAccess } from "../graph/paged-access.js";
import { Store } from "../graph/store.js";
import { graphKernels } from "../kernels.js";
import type { Reply, Spawn, Thread } from "./messages.js";
import type { Common, Job, JobResult } from "./samplers.js";

interface Member {
  thread: Thread;
  /** Undefined if it has a copy of the graph, or has opened a paged one. */
  account?: WorkerAccount;
  /** The jobs posted to it, oldest first. */
  waiting: { resolve(result: JobResult): void; reject(reason: unknown): void }[];
}

/** Workers that run jobs on one graph. Once stopped, or once any of them has died, a pool runs nothing more. */
export class Pool {
  /** Resolves once jobs may be posted, or the pool has ended. */
  readonly started: Promise<void>;
  readonly #members: Member[] = [];
  #shared: Shared | undefined;
  #ending: { reason: unknown; stopped: Promise<unknown> } | undefined;
  readonly #onAbort = (): unknown => this.stop(this.signal?.reason);

  constructor(
    private readonly store: Store | PagedAccess,
    private readonly common: Common,
    spawn: Spawn,
    size: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    signal?.addEventListener("abort", this.#onAbort);
    this.started = this.#start(spawn, size).catch((cause) => {
      this.stop(
        cause instanceof HopkitError
          ? cause
          : new HopkitError("WORKER_FAILED", `a worker could not start: ${cause}`, { cause }),
      );
    });
  }

  get isBusy(): boolean {
    return this.#members.some(({ waiting }) => waiting.length > 0);
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  run(job: Job): Promise<JobResult> {
    if (this.#ending) return Promise.reject(this.#ending.reason);
    const { thread, account, waiting } = this.#members.reduce((best, member) =>
      member.waiting.length < best.waiting.length ? member : best,
    );
    return new Promise((resolve, reject) => {
      if (account) this.#wake(thread, account);
      thread.post({ job }, []);
      thread.setBusy(true);
      waiting.push({ resolve, reject });
    });
  }

  /** Rejects every unfinished job with `reason`, and ends the workers. */
  stop(reason: unknown): Promise<unknown> {
    this.signal?.removeEventListener("abort", this.#onAbort);
    this.#ending ??= { reason, stopped: Promise.all(this.#members.map((member) => this.#dismiss(member, reason))) };
    return this.#ending.stopped;
  }

  async #start(spawn: Spawn, size: number): Promise<void> {
    // The threads load while the graph is made ready for them.
    for (let i = 0; i < size; i++) this.#enlist(spawn);
    const { store } = this;
    const own = store instanceof Store ? store.own : undefined;
    this.#shared = own && (await share(own.memory, graphKernels));
    for (const member of this.#members) {
      if (this.#ending) return;
      member.thread.post({ common: this.common }, []);
      if (own && this.#shared) member.account = new WorkerAccount(own.memory.owner);
      else if (store instanceof Store) await this.#postCopy(store, member.thread);
      else {
        const memory = Math.ceil(store.reopening.memory / size);
        member.thread.post({ paged: { ...store.reopening, memory }, module: given.whole }, []);
      }
    }
  }

  #enlist(spawn: Spawn): void {
    const member: Member = {
      thread: spawn(
        (reply) => this.#receive(member, reply),
        (reason) => this.stop(new HopkitError("WORKER_FAILED", `a loader's worker died: ${reason}`)),
      ),
      waiting: [],
    };
    this.#members.push(member);
    member.thread.setBusy(false);
  }

  async #postCopy(store: Store, thread: Thread): Promise<void> {
    const { schema, schemaBytes, bytes: block } = store.layout;
    const bytes = newArray(Uint8Array, block.length, "a worker's copy of the graph");
    await copyInPieces(0, block.length, (start, end) => bytes.set(store.view(block).subarray(start, end), start));
    thread.post({ graph: { schema, schemaBytes, module: given.whole, bytes } }, [bytes.buffer as ArrayBuffer]);
  }

  #wake(thread: Thread, account: WorkerAccount): void {
    if (account.startJob()) {
      const { schema, schemaBytes } = this.store.layout;
      const [shared, block] = [this.#shared as Shared, (this.store as Store).own?.block as number];
      thread.post({ graph: { schema, schemaBytes, shared, block, mailbox: account.mailbox } }, []);
    }
  }

  #receive({ thread, account, waiting }: Member, reply: Reply): void {
    if ("ask" in reply) {
      account?.serve(reply.ask);
      return;
    }
    const job = waiting.shift();
    if (!job) return;
    account?.endJob({ isLast: waiting.length === 0 });
    if (waiting.length === 0) thread.setBusy(false);
    if ("error" in reply) job.reject(new HopkitError(reply.error.code, reply.error.message, reply.error));
    else job.resolve(reply.result);
  }

  async #dismiss({ thread, account, waiting }: Member, reason: unknown): Promise<void> {
    // A worker that has no job will write nothing more.
    const isIdle = waiting.length === 0;
    for (const job of waiting.splice(0)) job.reject(reason);
    account?.close();
    if ((await thread.terminate()) || isIdle) account?.release();
  }
}
