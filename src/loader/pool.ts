import { plainModule } from "../engine/module.js";
import { bookSeat, releaseSeat, type Seat } from "../engine/seats.js";
import type { Store } from "../engine/store.js";
import { HopkitError } from "../errors.js";
import { saveBlock } from "../graph/file.js";
import type { Reply, Spawn, Thread } from "./messages.js";
import type { Job } from "./samplers.js";

interface Member {
  thread: Thread;
  seat: Seat | undefined;
  hasAnswered: boolean;
  /** The jobs posted to it, oldest first. */
  waiting: { resolve(sample: unknown): void; reject(reason: unknown): void }[];
}

/** Workers that run jobs on one graph. Once stopped, or once any of them has died, a pool runs nothing more. */
export class Pool {
  readonly #members: Member[] = [];
  #ending: { reason: unknown; stopped: Promise<unknown> } | undefined;
  readonly #onAbort = (): unknown => this.stop(this.signal?.reason);

  constructor(
    private readonly store: Store,
    spawn: Spawn,
    size: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    signal?.addEventListener("abort", this.#onAbort);
    try {
      for (let i = 0; i < size; i++) this.#enlist(spawn);
    } catch (cause) {
      this.stop(
        cause instanceof HopkitError
          ? cause
          : new HopkitError("WORKER_FAILED", `a worker could not start: ${cause}`, { cause }),
      );
    }
  }

  get isBusy(): boolean {
    return this.#members.some(({ waiting }) => waiting.length > 0);
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  run(job: Job): Promise<unknown> {
    if (this.#ending) return Promise.reject(this.#ending.reason);
    const { thread, waiting } = this.#members.reduce((best, member) =>
      member.waiting.length < best.waiting.length ? member : best,
    );
    return new Promise((resolve, reject) => {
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

  #enlist(spawn: Spawn): void {
    const ticket = bookSeat(this.store);
    const member: Member = {
      thread: spawn(
        (reply) => this.#receive(member, reply),
        (reason) => this.stop(new HopkitError("WORKER_FAILED", `a loader's worker died: ${reason}`)),
      ),
      seat: ticket?.seat,
      hasAnswered: false,
      waiting: [],
    };
    this.#members.push(member);
    member.thread.setBusy(false);
    if (ticket) {
      member.thread.post({ ticket }, []);
    } else {
      const bytes = saveBlock(this.store);
      member.thread.post({ bytes, module: plainModule() }, [bytes.buffer as ArrayBuffer]);
    }
  }

  #receive(member: Member, reply: Reply): void {
    const { thread, waiting } = member;
    const job = waiting.shift();
    if (!job) return;
    member.hasAnswered = true;
    if (waiting.length === 0) thread.setBusy(false);
    if ("error" in reply) job.reject(new HopkitError(reply.error.code, reply.error.message));
    else job.resolve(reply.sample);
  }

  async #dismiss({ thread, seat, hasAnswered, waiting }: Member, reason: unknown): Promise<void> {
    // A worker that has answered, and has no job, will write nothing more.
    const isIdle = waiting.length === 0 && hasAnswered;
    for (const job of waiting.splice(0)) job.reject(reason);
    if (((await thread.terminate()) || isIdle) && seat) releaseSeat(this.store, seat);
  }
}
