// Checks on single values and option objects. Each takes the argument's name for its message.
import { badValue, invalid, show } from "../errors.js";
import { suggest } from "./suggest.js";

export const INT32_MAX = 2 ** 31 - 1;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && Object.prototype.toString.call(value) === "[object Object]";
}

/** An object's own entries, leaving out those that are undefined. A missing object has none. */
export function entriesOf(value: unknown, name: string, expected = "an object"): [string, unknown][] {
  if (value === undefined) return [];
  if (!isRecord(value)) throw badValue(name, value, `must be ${expected}`);
  return Object.entries(value).filter(([, entry]) => entry !== undefined);
}

/** Reads each option once, from an object with no keys but the known ones. A missing object is an empty one. */
export function checkOptions<Key extends string>(
  value: unknown,
  name: string,
  known: readonly Key[],
): Partial<Record<Key, unknown>> {
  if (value === undefined) return {};
  if (!isRecord(value)) throw badValue(name, value, "must be an object");
  for (const key of Object.keys(value)) {
    if (!known.includes(key as Key)) throw invalid(name, `has the unknown option ${show(key)}; ${suggest(key, known)}`);
  }
  const options: Partial<Record<Key, unknown>> = {};
  for (const key of known) options[key] = value[key];
  return options;
}

export function checkInteger(value: unknown, name: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value + 0;
  const isBounded = most < Number.MAX_SAFE_INTEGER || (typeof value === "number" && value > most);
  throw badValue(name, value, `must be an integer ${isBounded ? `from ${least} to ${most}` : `of at least ${least}`}`);
}

/** A count of which only as many as exist are taken, so any size, Infinity too, is cut to what a kernel holds. */
export function checkLimit(value: unknown, name: string, least = 0): number {
  return value === Number.POSITIVE_INFINITY ? INT32_MAX : Math.min(checkInteger(value, name, least), INT32_MAX);
}

export function checkNumber(value: unknown, name: string): number {
  if (typeof value === "number" && !Number.isNaN(value)) return value;
  throw badValue(name, value, "must be a number");
}

export function checkProbability(value: unknown, name: string): number {
  if (typeof value === "number" && value >= 0 && value <= 1) return value;
  throw badValue(name, value, "must be a probability from 0 to 1");
}

export function checkFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === "boolean") return value === true;
  throw badValue(name, value, "must be true or false");
}

/** The first choice is the default. */
export function checkChoice<Choice extends string>(value: unknown, name: string, choices: readonly Choice[]): Choice {
  if (value === undefined) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  throw badValue(name, value, `must be one of ${choices.map(show).join(", ")}`);
}

export function checkString(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw badValue(name, value, "must be a string");
}

export function checkSeed(value: unknown): number {
  if (value === undefined) return Math.floor(Math.random() * 2 ** 53);
  if (Number.isSafeInteger(value)) return value as number;
  throw badValue("seed", value, "must be a safe integer");
}

export function checkSignal(signal: unknown): AbortSignal | undefined {
  if (signal === undefined || signal instanceof AbortSignal) return signal;
  throw badValue("signal", signal, "must be an AbortSignal");
}

export function checkFunction<Callback>(value: unknown, name: string): Callback | undefined {
  if (value === undefined || typeof value === "function") return value as Callback | undefined;
  throw badValue(name, value, "must be a function");
}

/** A short list such as counts per hop, with each item checked. */
export function checkList<Item>(
  value: unknown,
  name: string,
  checkItem: (item: unknown, name: string) => Item,
): Item[] {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value))
    throw badValue(name, value, "must be an array");
  const list = value as ArrayLike<unknown>;
  const items: Item[] = [];
  for (let i = 0; i < list.length; i++) items.push(checkItem(list[i], `${name}[${i}]`));
  return items;
}
