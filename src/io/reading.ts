// What every reader takes, and how it tells its caller what it did.
import { normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { checkFunction, checkSignal } from "../check/values.js";
import { badValue, type Facts, type Remedy } from "../errors.js";
import { sessions } from "../loader/session.js";
import { factsOfDoubt } from "./errors.js";
import { printable } from "./printable.js";

/** Counts the source's own bytes, before gzip is undone. */
export type OnProgress = (progress: { bytesRead: number; totalBytes: number | undefined }) => void;

/** A remark on how a file was read. */
export interface Note extends Facts {
  text: string;
  isWarning: boolean;
  /** Only on the note that says which of a table's columns are the ends of edges. `names` is the header, if any. */
  columns?: { names: string[] | undefined; source: number; target: number };
}

/** What a note may have beside its text. */
export type Details = Partial<Pick<Note, "settledBy" | "columns">>;

export interface ReadOptions {
  /** Told how the file was read. Without it, warnings go to `console.warn`. */
  onNote?: ((note: Note) => void) | undefined;
  signal?: AbortSignal | undefined;
  /** A WHATWG label such as "windows-1252", for text with no byte-order mark. UTF-8 by default. */
  encoding?: string | undefined;
}

export const READ_KEYS = ["onNote", "signal", "encoding"] as const;

/** The checked options of one call, for all the files that it reads. */
export class Reading {
  readonly signal: AbortSignal | undefined;
  /** By its standard name. */
  readonly encoding: string;
  readonly onProgress: OnProgress | undefined;
  /** @internal Takes a turn at the pool, if one was given. */
  readonly onPool: ReturnType<typeof sessions.get>;
  readonly #onNote: ReadOptions["onNote"];

  constructor(given: Partial<Record<(typeof READ_KEYS)[number] | "onProgress" | "pool", unknown>> = {}) {
    this.signal = checkSignal(given.signal);
    this.encoding = checkEncoding(given.encoding ?? "utf-8");
    this.onProgress = checkFunction(given.onProgress, "onProgress");
    this.#onNote = checkFunction(given.onNote, "onNote");
    this.onPool = sessions.get(given.pool as object);
    if (given.pool !== undefined && !this.onPool)
      throw badValue("pool", given.pool, "must be a Pool from hopkit/loader");
  }

  /** Says how something was read. */
  note(text: string, details: Details = {}): void {
    this.#onNote?.({ text, isWarning: false, ...factsOfDoubt(details.settledBy ?? []), ...details });
  }

  /** Says that something was read in one of several possible ways, and how to choose another. */
  warn(text: string, ...settledBy: Remedy[]): void {
    if (this.#onNote) this.#onNote({ text, isWarning: true, ...factsOfDoubt(settledBy) });
    else console.warn(`hopkit: ${printable(text)}`);
  }
}

function checkEncoding(label: unknown): string {
  const encoding = typeof label === "string" ? normalizeEncoding(label) : null;
  if (encoding && encoding !== "replacement") return encoding;
  throw badValue("encoding", label, 'must be a WHATWG label, such as "windows-1252"');
}
