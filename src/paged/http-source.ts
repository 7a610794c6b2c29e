// Reads a URL by range requests (RFC 9110, section 14), and holds each reply against the first.
import { Requester, Setback } from "./http-request.js";
import type { RangeSource, SourceOptions } from "./source.js";

/** The first request brings this much, which is the whole header of a graph with a few hundred relations. */
const HEAD_BYTES = 2 ** 15;
const CHANGED = "it was changed while it was open";

/** What tells one version of a file from another. A server may leave any of it out, and CORS may hide it. */
interface Version {
  etag: string | undefined;
  modified: string | undefined;
  byteLength: number | undefined;
}

function contentRange({ headers }: Response): { first: number; last: number; total: number | undefined } | undefined {
  const found = /^bytes (\d{1,15})-(\d{1,15})\/(?:(\d{1,15})|\*)$/i.exec(headers.get("content-range") ?? "");
  return found ? { first: +found[1], last: +found[2], total: found[3] ? +found[3] : undefined } : undefined;
}

const versionOf = (response: Response): Version => ({
  etag: response.headers.get("etag")?.replace(/^W\//, ""),
  modified: response.headers.get("last-modified") ?? undefined,
  byteLength: contentRange(response)?.total,
});

function contentLength({ headers }: Response): number | undefined {
  const text = headers.get("content-length") ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

class HttpSource implements RangeSource {
  readonly name: string;
  readonly stats: RangeSource["stats"];
  readonly costs = { gapBytes: 2 ** 15, spareBytes: 6 * 2 ** 20, mostBytes: 2 ** 22 };
  byteLength = 0;
  #head = new Uint8Array(0);
  #version: Version | undefined;

  constructor(private readonly requester: Requester) {
    this.name = requester.name;
    this.stats = requester.stats;
  }

  async open(): Promise<void> {
    const head = new Uint8Array(HEAD_BYTES);
    this.#head = head.subarray(0, await this.#readSome(0, head));
    if (this.#head.length > 0) this.byteLength = this.#version?.byteLength ?? (await this.#askLength());
  }

  async read(start: number, into: Uint8Array): Promise<void> {
    const held = this.#head.subarray(start, start + into.length);
    into.set(held);
    // A server may give less than was asked for.
    for (let filled = held.length; filled < into.length; )
      filled += await this.#readSome(start + filled, into.subarray(filled));
  }

  async close(): Promise<void> {
    this.requester.close();
  }

  /** For where CORS hides Content-Range: the length of a reply that would have all of the file. */
  #askLength(): Promise<number> {
    return this.requester.get("0-", async (response) => {
      // Some servers answer this range as if there were none.
      if (response.status === 200) this.#checkVersion(response);
      else this.#check(response);
      const length = contentLength(response);
      if (length !== undefined) return length;
      throw this.requester.failure("the server does not say how long it is in Content-Range", "UNSUPPORTED");
    });
  }

  /** Gives how many bytes came, which is 0 only for an empty file. */
  #readSome(start: number, into: Uint8Array): Promise<number> {
    const { requester } = this;
    return requester.get(`${start}-${start + into.length - 1}`, async (response, onBytes) => {
      const isEmpty = response.status === 416 || (response.status === 200 && contentLength(response) === 0);
      if (isEmpty && !this.#version) return 0;
      this.#check(response);
      const range = contentRange(response);
      const length = range ? range.last - range.first + 1 : (contentLength(response) ?? into.length);
      const isPlaced = range ? range.first === start : response.type === "cors";
      const misplaced = () => requester.failure("the server sends other bytes than were asked for", "UNSUPPORTED");
      if (!isPlaced || length < 1 || length > into.length) throw misplaced();

      const reader = (response.body as ReadableStream<Uint8Array>).getReader();
      let filled = 0;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        onBytes(chunk.value.length);
        if (filled + chunk.value.length > length) throw misplaced();
        into.set(chunk.value, filled);
        filled += chunk.value.length;
      }
      if (filled < length) throw new Setback("the reply was cut short");
      return length;
    });
  }

  #check(response: Response): void {
    const { requester } = this;
    if (response.status === 416) throw requester.failure(CHANGED);
    if (!response.ok) throw requester.failure(`the server answered ${response.status}`);
    if (!/^(identity)?$/i.test(response.headers.get("content-encoding") ?? ""))
      throw requester.failure("the server sends a compressed copy; serve it without Content-Encoding", "UNSUPPORTED");
    this.#checkVersion(response);
    if (response.status !== 206)
      throw requester.failure(
        "the server ignores Range; serve it from one that does not, or download it",
        "UNSUPPORTED",
      );
  }

  /** If-Match would have the server do this, but costs a browser a preflight request. */
  #checkVersion(response: Response): void {
    const now = versionOf(response);
    this.#version ??= now;
    const first = this.#version;
    const differs = (key: keyof Version): boolean =>
      first[key] !== undefined && now[key] !== undefined && first[key] !== now[key];
    // Copies of one file on several servers share an ETag, but not always a time.
    if (differs("byteLength") || differs(first.etag && now.etag ? "etag" : "modified"))
      throw this.requester.failure(CHANGED);
  }
}

export async function openUrl(url: URL, options: SourceOptions): Promise<RangeSource> {
  const source = new HttpSource(new Requester(url, options));
  await source.open();
  return source;
}
