// Sends GET requests for one URL, and tries again when they fail. No error has a header, a query or a runtime's own
// words, which may quote either.
import { isRecord } from "../check/values.js";
import { HopkitError, invalid } from "../errors.js";
import type { SourceOptions } from "./source.js";

const MOST_TRIES = 5;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 10_000;
/** A connection that brings nothing for this long counts as dropped. */
const STALL_MS = 30_000;
const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

export function checkHeaders(headers: unknown): Record<string, string> | undefined {
  if (headers === undefined) return undefined;
  if (!isRecord(headers)) throw invalid("headers", "must be a plain object of names and values");
  const entries = Object.entries(headers);
  for (const [name, value] of entries) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw invalid("headers", "has a name that HTTP does not allow");
    if (/^(range|accept-encoding)$/i.test(name)) throw invalid("headers", `may not set ${name}, which hopkit does`);
    if (typeof value !== "string" || !/^[\t -~\x80-\xff]*$/.test(value.trim()))
      throw invalid(`headers.${name}`, "must be a string of one line, in Latin-1");
  }
  return Object.fromEntries(entries.map(([name, value]) => [name, (value as string).trim()]));
}

/** A failure that another try may not meet. */
export class Setback extends Error {
  constructor(
    reason: string,
    readonly delayMs = 0,
  ) {
    super(reason);
  }
}

function setbackOf(error: unknown): Setback {
  if (error instanceof Setback) return error;
  const { code } = ((error as Error).cause ?? error) as { code?: unknown };
  const hint = "origin" in globalThis ? ", or the server's CORS settings do not allow this page" : "";
  return new Setback(`the connection failed${typeof code === "string" ? ` (${code})` : hint}`);
}

function retryAfterMs({ headers }: Response): number {
  const text = headers.get("retry-after") ?? "";
  return (/^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now()) || 0;
}

const isFetchable = (url: URL): boolean => /^https?:$/.test(url.protocol) && !url.username && !url.password;

interface Target {
  url: URL;
  headers: SourceOptions["headers"];
  redirect: "manual" | "follow";
}

/** Reads a response. It calls `onBytes` as its body comes. */
type Take<Result> = (response: Response, onBytes: (count: number) => void) => Promise<Result>;

export class Requester {
  readonly name: string;
  readonly stats = { reads: 0, bytesRead: 0 };
  readonly #given: Target;
  /** Where the redirects last led. */
  #target: Target;
  readonly #signal: AbortSignal | undefined;
  readonly #underWay = new Set<AbortController>();
  #isClosed = false;

  constructor(url: URL, { headers, signal }: SourceOptions) {
    if (!isFetchable(url)) {
      const problem = /^https?:$/.test(url.protocol)
        ? "may not hold a user name or a password; give an Authorization in headers"
        : `starts with ${url.protocol}, but a URL must be http:, https: or file:. For a bucket, presign one`;
      throw invalid("source", problem);
    }
    this.name = url.origin + url.pathname;
    this.#target = this.#given = { url, headers, redirect: "manual" };
    this.#signal = signal;
  }

  failure(reason: string, code: "INVALID_FILE" | "UNSUPPORTED" = "INVALID_FILE"): HopkitError {
    return new HopkitError(code, `${this.name} cannot be read: ${reason}`);
  }

  /** Whatever `take` leaves of the body is not downloaded. */
  async get<Result>(range: string, take: Take<Result>): Promise<Result> {
    for (let numTries = 1; ; numTries++) {
      try {
        return await this.#abortably((request) => this.#tryOnce(range, take, request));
      } catch (error) {
        this.#checkOpen();
        if (error instanceof HopkitError) throw error;
        const { message, delayMs } = setbackOf(error);
        if (numTries === MOST_TRIES) throw this.failure(`${message}, at the last of ${MOST_TRIES} tries`);
        // The random part keeps reads that failed together from coming back together.
        const backoff = FIRST_DELAY_MS * 2 ** (numTries - 1) * (1 + Math.random() / 2);
        await this.#sleep(Math.min(Math.max(delayMs, backoff), LONGEST_DELAY_MS));
      }
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#abortAll();
  }

  async #tryOnce<Result>(range: string, take: Take<Result>, request: AbortController): Promise<Result> {
    const watch = () => setTimeout(() => request.abort(new Setback("the server stopped answering")), STALL_MS);
    let timer = watch();
    try {
      const response = await this.#follow(range, request.signal);
      const { status } = response;
      if (status === 408 || status === 429 || status >= 500)
        throw new Setback(`the server answered ${status}`, retryAfterMs(response));
      return await take(response, (count) => {
        this.stats.bytesRead += count;
        clearTimeout(timer);
        timer = watch();
      });
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }

  /** `fetch` would send all but a few well-known headers on to wherever a redirect leads. */
  async #follow(range: string, signal: AbortSignal): Promise<Response> {
    let target = this.#target;
    for (let numRedirects = 0; numRedirects <= MOST_REDIRECTS; numRedirects++) {
      const { url, headers, redirect } = target;
      this.stats.reads++;
      // A browser's cache would make requests for one URL wait for each other.
      const init = { headers: { ...headers, range: `bytes=${range}` }, redirect, signal, cache: "no-store" as const };
      const response = await fetch(url, init);
      const location = REDIRECTS.includes(response.status) ? response.headers.get("location") : null;
      if (response.type === "opaqueredirect") {
        if (Object.keys(headers ?? {}).length > 0)
          throw this.failure(
            "it redirects, and a browser hides where headers would go; give the last URL",
            "UNSUPPORTED",
          );
        target = { ...target, redirect: "follow" };
      } else if (location !== null) {
        const next = this.#resolve(location, url);
        target = { url: next, headers: next.origin === url.origin ? headers : undefined, redirect };
      } else if (numRedirects === 0 && target !== this.#given && !response.ok) {
        // A signed URL that a redirect gave may have expired.
        target = this.#given;
      } else {
        this.#target = target;
        return response;
      }
      await response.body?.cancel();
    }
    throw this.failure(`it redirects more than ${MOST_REDIRECTS} times`);
  }

  #resolve(location: string, base: URL): URL {
    try {
      const url = new URL(location, base);
      if (isFetchable(url)) return url;
    } catch {}
    throw this.failure("it redirects to something other than a plain http: or https: URL");
  }

  #sleep(ms: number): Promise<void> {
    return this.#abortably(
      ({ signal }) =>
        new Promise((resolve) => {
          const timer = setTimeout(resolve, ms);
          signal.onabort = () => resolve(clearTimeout(timer));
        }),
    );
  }

  /** The caller's signal has one listener, and only while there is work, so that it keeps no dropped source alive. */
  async #abortably<Result>(run: (controller: AbortController) => Promise<Result>): Promise<Result> {
    this.#checkOpen();
    const controller = new AbortController();
    if (this.#underWay.size === 0) this.#signal?.addEventListener("abort", this.#abortAll);
    this.#underWay.add(controller);
    try {
      return await run(controller);
    } finally {
      this.#underWay.delete(controller);
      if (this.#underWay.size === 0) this.#signal?.removeEventListener("abort", this.#abortAll);
    }
  }

  readonly #abortAll = (): void => {
    for (const controller of this.#underWay) controller.abort();
  };

  #checkOpen(): void {
    this.#signal?.throwIfAborted();
    if (this.#isClosed) throw this.failure("it is closed");
  }
}
