export type ErrorCode = "INVALID_ARGUMENT" | "INVALID_FILE" | "TOO_LARGE" | "UNSUPPORTED" | "WORKER_FAILED";

/** An option that would settle an error or a doubt, with its value where one is known. */
export interface Remedy {
  option: string;
  value?: string | number | boolean | readonly number[];
}

/** What a program needs in order to word an error or a note for its own users. */
export interface Facts {
  /** The argument at fault, as a program spells it, such as `time.until` or `roots[3]`. */
  option: string | undefined;
  /** Any one of these may settle it. */
  settledBy: readonly Remedy[];
}

/** The only error that hopkit throws. Its message names the argument, the value and what was expected. */
export class HopkitError extends Error implements Facts {
  override readonly name = "HopkitError";
  readonly code: ErrorCode;
  readonly option: string | undefined;
  readonly settledBy: readonly Remedy[];

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown } & Partial<Facts>) {
    super(message, options);
    this.code = code;
    this.option = options?.option;
    this.settledBy = options?.settledBy ?? [];
  }
}

const LONGEST_QUOTE = 60;
const MISSING = Symbol();

/** For a check that would give a missing value a default. No check accepts what stands in for it. */
export const required = (value: unknown): unknown => (value === undefined ? MISSING : value);

/** A value as it appears in a message. Never runs the caller's code. */
export function show(value: unknown): string {
  if (value === undefined || value === MISSING) return "missing";
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value);
  }
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = Array.isArray(value) ? "array" : Object.prototype.toString.call(value).slice(8, -1);
  return `${/^[aeio]/i.test(kind) ? "an" : "a"} ${kind === "Object" ? "object" : kind}`;
}

export const give = (option: string, value?: Remedy["value"]): Remedy =>
  value === undefined ? { option } : { option, value };

/** For a message that does not open with the name of an argument. */
export function refusal(message: string, option?: string, ...settledBy: Remedy[]): HopkitError {
  return new HopkitError("INVALID_ARGUMENT", message, { option, settledBy });
}

/** For example: `metapath is empty, but needs at least one relation`. */
export function invalid(option: string, problem: string, ...settledBy: Remedy[]): HopkitError {
  return refusal(`${option} ${problem}`, option, ...settledBy);
}

/** For example: `roots[3] is 9000, but paper has 4019 nodes`. */
export function badValue(option: string, value: unknown, expectation: string, ...settledBy: Remedy[]): HopkitError {
  return invalid(option, `is ${show(value)}, but ${expectation}`, ...settledBy);
}

export function tooLarge(what: string, bytes: number): HopkitError {
  const size = (bytes / 2 ** 30).toFixed(2);
  return new HopkitError(
    "TOO_LARGE",
    `${what} needs ${size} GiB of memory, but WebAssembly has just under 4 GiB in all`,
  );
}

export function outOfMemory(bytes: number, cause: unknown): HopkitError {
  return new HopkitError("TOO_LARGE", `the runtime refused ${Math.ceil(bytes / 2 ** 20)} MiB of memory`, { cause });
}

export function plural(count: number, noun: string): string {
  return `${count} ${count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;
}
