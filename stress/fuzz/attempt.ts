// Makes one call on both builds, and holds it to the rules that every call shares.

import assert from "node:assert/strict";
import { inspect, isDeepStrictEqual } from "node:util";
import type { HopkitError } from "hopkit";
import { seededRandom } from "../../src/bench/random.js";
import { type Build, checked, monitor, PerBuild, release } from "./builds.js";
import type { Case } from "./case.js";
import type { Dice } from "./dice.js";
import { isPlainRecord, isTypedArray, typedArrayOf } from "./inputs/arrays.js";
import { mutateArguments } from "./mutate.js";
import { count } from "./tally.js";

/** Some seconds' worth. A valid call that passes it counts as a hang. */
const MOST_ACCESSES = 2e8;
const MOST_ACCESSES_IF_MUTATED = 2e7;
const MOST_MUTANTS = 3;

/** A `Graph` in a result is replaced by its saved bytes. */
export type Outcome = { result: unknown } | { error: HopkitError };

/** Copies arrays and plain objects, holes and all, and hands everything else to `change`. */
function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => (typeof item === "object" ? mapLeaves(item, change) : item));
  if (!isPlainRecord(value)) return change(value);
  const copy = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(value));
}

/** A detached array becomes an empty one. */
function snapshot(args: unknown[]): unknown[] {
  return mapLeaves(args, (leaf) => {
    if (!isTypedArray(leaf)) return leaf;
    return leaf[0] !== undefined ? leaf.slice() : typedArrayOf(leaf[Symbol.toStringTag], []);
  }) as unknown[];
}

function callByName({ exports }: Build, name: string, args: unknown[]): unknown {
  const [, isStatic, method] = /^Graph(?:(\.)|#)(\w+)$/.exec(name) ?? [];
  if (!method) return Reflect.apply(Reflect.get(exports, name), undefined, args);
  if (isStatic) return Reflect.apply(Reflect.get(exports.Graph, method), exports.Graph, args);
  return Reflect.apply(Reflect.get(exports.Graph.prototype, method), args[0], args.slice(1));
}

async function outcomeOn(build: Build, fuzzCase: Case, args: unknown[]): Promise<Outcome> {
  const { Graph, HopkitError } = build.exports;
  const { random } = Math;
  // Calls without a seed draw one from here, and so they too can be repeated and compared.
  Math.random = seededRandom(1);
  try {
    const own = mapLeaves(args, (leaf) => (leaf instanceof PerBuild ? leaf.makeFor(build) : leaf)) as unknown[];
    const before = snapshot(own);
    try {
      const result = await (fuzzCase.call ? fuzzCase.call(build, own) : callByName(build, fuzzCase.name, own));
      return { result: mapLeaves(result, (leaf) => (leaf instanceof Graph ? leaf.toBytes() : leaf)) };
    } finally {
      assert(isDeepStrictEqual(snapshot(own), before), "the call changed its arguments");
    }
  } catch (error) {
    if (monitor.fault) throw monitor.fault;
    if (error instanceof HopkitError || monitor.isOverBudget) return { error: error as HopkitError };
    throw error;
  } finally {
    Math.random = random;
  }
}

/** The sizes in a `TOO_LARGE` message depend on what else is in memory. */
function comparable(outcome: Outcome): unknown {
  if ("result" in outcome) return outcome;
  const { code, message } = outcome.error;
  return code === "TOO_LARGE" ? code : `${code}: ${message}`;
}

async function judge(fuzzCase: Case, args: unknown[], isMutated: boolean): Promise<Outcome | undefined> {
  const mayBeRefused = isMutated || fuzzCase.mayBeRefused?.(args);
  const mostAccesses = monitor.accesses + (isMutated ? MOST_ACCESSES_IF_MUTATED : MOST_ACCESSES);
  Object.assign(monitor, { mostAccesses, fault: undefined, isOverBudget: false });
  // The checked build goes first, since it can stop a call that would take too long.
  const outcome = await outcomeOn(checked, fuzzCase, args);
  monitor.mostAccesses = Number.POSITIVE_INFINITY;
  if (monitor.fault) throw monitor.fault;
  if (monitor.isOverBudget) {
    assert(mayBeRefused, "a call of bounded size hung, or took too much memory");
    return undefined;
  }
  const released = await outcomeOn(release, fuzzCase, args);
  assert.deepEqual(comparable(outcome), comparable(released));

  if ("result" in outcome) fuzzCase.verify(outcome.result, snapshot(args));
  else if (!mayBeRefused) throw new Error("a valid call was refused", { cause: outcome.error });
  else assert.notEqual(outcome.error.code, "WORKER_FAILED", outcome.error.message);
  return outcome;
}

/** Gives nothing for a call that was stopped as too costly. */
export async function attempt(fuzzCase: Case, args: unknown[], isMutated = false): Promise<Outcome | undefined> {
  try {
    const outcome = await judge(fuzzCase, args, isMutated);
    count(fuzzCase.name, outcome ? ("result" in outcome ? "results" : "errors") : "too costly");
    return outcome;
  } catch (cause) {
    const shown = inspect(args, { depth: 6, maxArrayLength: 40, breakLength: 120, compact: 6 });
    throw new Error(`${fuzzCase.name} failed on these ${isMutated ? "mutated" : "valid"} arguments: ${shown}`, {
      cause,
    });
  }
}

/** The valid call, and then a few spoilt ones. */
export async function attemptWithMutants(dice: Dice, fuzzCase: Case, args: unknown[]): Promise<void> {
  await attempt(fuzzCase, args);
  for (let left = dice.below(MOST_MUTANTS + 1); left > 0; left--) {
    const own = dice.bulk();
    let mutant = mutateArguments(own, args);
    if (own.chance(0.15)) mutant = mutateArguments(own, mutant);
    if (fuzzCase.mayBeMade?.(mutant) ?? true) await attempt(fuzzCase, mutant, true);
  }
}
