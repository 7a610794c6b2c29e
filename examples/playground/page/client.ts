// The page's side of a sampling worker.
import type { Calls, Reply, Request } from "../protocol.js";

export class SamplerClient {
  readonly #worker = new Worker(new URL("sampler-worker.js", import.meta.url), { type: "module" });
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #nextId = 0;
  #failure: string | undefined;

  constructor() {
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => this.#settle(data));
    this.#worker.addEventListener("error", () => this.close("the sampler could not be downloaded, or it stopped"));
  }

  /** Ends the worker with whatever it is doing. Calls that wait, and later ones, fail with the reason. */
  close(reason = "something else was opened"): void {
    this.#worker.terminate();
    this.#failure = reason;
    for (const id of this.#waiting.keys()) this.#settle({ id, error: { text: reason } });
  }

  #settle(reply: Reply): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
  }

  async call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.#failure) throw new Error(this.#failure);
    const request: Request = { id: this.#nextId++, name, args };
    const { result, error } = await new Promise<Reply>((resolve) => {
      this.#waiting.set(request.id, resolve);
      this.#worker.postMessage(request);
    });
    if (error !== undefined) throw Object.assign(new Error(error.text), error);
    return result as Awaited<ReturnType<Calls[Name]>>;
  }
}
