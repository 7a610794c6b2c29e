// Turns the text of flags into values. Ranges are left to the API, which knows them.
import { InvalidArgumentError } from "commander";
import { HopkitError } from "../index.js";

export function usageError(message: string): HopkitError {
  return new HopkitError("INVALID_ARGUMENT", message);
}

export function parseNumber(text: string): number {
  if (text.trim() !== "" && !Number.isNaN(Number(text))) return Number(text);
  throw new InvalidArgumentError(`${JSON.stringify(text)} is not a number.`);
}

export function parsePositiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be an integer of at least 1.");
}

export function parseBytes(text: string): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?(?:([KMG])i?)?B?$/i.exec(text) ?? [];
  const bytes = Math.round(Number(count) * 1024 ** (unit ? 1 + "KMG".indexOf(unit.toUpperCase()) : 0));
  if (bytes >= 1) return bytes;
  throw new InvalidArgumentError("It must be a size, such as 256M or 2G.");
}

export const parseNames = (text: string): string[] => text.split(",");
export const parseNumbers = (text: string): number[] => parseNames(text).map(parseNumber);

/** A name, or a position counted from 0. */
export const parseColumn = (text: string): string | number => (/^\d+$/.test(text) ? Number(text) : text);
export const parseColumns = (text: string): (string | number)[] =>
  text === "" ? [] : parseNames(text).map(parseColumn);

export function givenOnly(options: object): object {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function parseShard(text: string): { index: number; count: number } {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < count) return { index, count };
  throw new InvalidArgumentError("It must be i/n, with i from 0 to n - 1.");
}

/** A flag that is given once as `value`, or once per type or relation as `name=value`. */
export type Keyed<Value> = { all: Value } | { each: Map<string, Value> };

export function parseKeyed<Value>(
  parseValue: (text: string) => Value,
): (text: string, before: Keyed<Value> | undefined) => Keyed<Value> {
  return (text, before) => {
    const [, name, value] = /^([^=/]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined && !before) return { all: parseValue(text) };
    const each = before && "each" in before ? before.each : new Map<string, Value>();
    if (name === undefined || (before && "all" in before) || each.has(name)) {
      throw new InvalidArgumentError("Give it once for everything, or once for each name as name=value.");
    }
    return { each: each.set(name, parseValue(value)) };
  };
}

export function unkey<Value>(keyed: Keyed<Value>): Value | Record<string, Value> {
  return "all" in keyed ? keyed.all : Object.fromEntries(keyed.each);
}
