export type ErrorCode = "INVALID_ARGUMENT" | "INVALID_FILE" | "TOO_LARGE" | "UNSUPPORTED" | "WORKER_FAILED";

/** The only error that hopkit throws. Its message names the argument, the value and what was expected. */
export class HopkitError extends Error {
  override readonly name = "HopkitError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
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

/** The argument that an error is about, such as `roots[3]`, and any other option that settles it. */
export interface Blame {
  argument: string;
  settledBy?: string | undefined;
}

/** For the command, which has flags in place of options. Kept beside the errors, since it is not public. */
export const blames = new WeakMap<HopkitError, Blame>();

/** A message opens with the name of the argument at fault. */
export function invalid(message: string, settledBy?: string): HopkitError {
  const error = new HopkitError("INVALID_ARGUMENT", message);
  blames.set(error, { argument: message.split(" ", 1)[0], settledBy });
  return error;
}

/** For example: `roots[3] is 9000, but paper has 4019 nodes`. */
export function badValue(name: string, value: unknown, expectation: string, settledBy?: string): HopkitError {
  return invalid(`${name} is ${show(value)}, but ${expectation}`, settledBy);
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
