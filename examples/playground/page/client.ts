// The page's side of a sampling worker. Only the latest call counts: an earlier one is dropped, and never settles.
import type { Calls, Reply, Request } from "../protocol.js";

/** A dropped call is left this long to end, or as long as opening the data again would take, before its worker is ended. */
const LEAST_PATIENCE_MS = 1000;

type Result<Name extends keyof Calls> = Promise<Awaited<ReturnType<Calls[Name]>>>;

export class SamplerClient {
  #worker: Worker | undefined;
  #wanted: { request: Request; settle(reply: Reply): void } | undefined;
  #running: { request: Request; since: number } | undefined;
  /** What a new worker must do first. */
  #opening: Request | undefined;
  /** Undefined until this worker has opened the data. */
  #openingMs: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** As `call`, in a new worker, which frees the last data's memory. It is repeated whenever the worker is replaced. */
  open<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Result<Name> {
    this.stop();
    this.#opening = { name, args };
    return this.#ask(this.#opening) as Result<Name>;
  }

  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Result<Name> {
    return this.#ask({ name, args }) as Result<Name>;
  }

  stop(): void {
    this.#wanted = undefined;
    this.#endWorker();
  }

  #ask(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#wanted = { request, settle: ({ result, error }) => (error ? reject(error) : resolve(result)) };
      this.#advance();
    });
  }

  #advance(): void {
    clearTimeout(this.#timer);
    if (!this.#wanted) return;
    if (!this.#running) {
      const request = (this.#openingMs === undefined && this.#opening) || this.#wanted.request;
      this.#running = { request, since: performance.now() };
      this.#worker ??= this.#startWorker();
      this.#worker.postMessage(request);
    } else if (this.#running.request !== this.#opening) {
      const deadline = this.#running.since + Math.max(LEAST_PATIENCE_MS, this.#openingMs ?? 0);
      this.#timer = setTimeout(() => this.#endWorker(), deadline - performance.now());
    }
  }

  #receive(reply: Reply): void {
    const [running, wanted] = [this.#running, this.#wanted];
    const wasOpening = running && running.request === this.#opening;
    this.#running = undefined;
    if (wasOpening && !reply.error) this.#openingMs = performance.now() - running.since;
    if (running?.request === wanted?.request || (wasOpening && reply.error)) {
      this.#wanted = undefined;
      wanted?.settle(reply);
    }
    this.#advance();
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("sampler-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = () => {
      this.#wanted?.settle({ error: { text: "the sampler could not be downloaded, or it stopped" } });
      this.stop();
    };
    return worker;
  }

  /** Nothing else interrupts a call into wasm. */
  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = this.#running = this.#openingMs = undefined;
    this.#advance();
  }
}
