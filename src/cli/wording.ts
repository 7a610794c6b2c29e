// Words the facts of errors and notes for people who have flags in place of options.
import type { Command } from "commander";
import { HopkitError, type Remedy } from "../index.js";

/** The flag that stands for an option, if any does. */
export type FlagFor = (option: string) => string | undefined;

/** Options whose flags are not just their names in kebab case. */
const RENAMED = new Map([
  ["time.until", "until"],
  ["time.ignore", "ignoreDates"],
  ["time.window", "window"],
  ["time.shared", "shared"],
  ["negatives.weights", "negativesWeights"],
  ["labels", "nodes"],
]);

/** For a file that went to the wrong reader. */
const OTHER_COMMANDS = "hopkit info takes any file, and fps and voxels take points";

let running: Command | undefined;

export function setRunningCommand(command: Command): void {
  running = command;
}

/** `time` for `time.until`, and `roots` for `roots[3]`. */
const headOf = (option: string): string => option.split(/[.[]/, 1)[0];

export const commandFlag: FlagFor = (option) => {
  const name = RENAMED.get(option) ?? RENAMED.get(headOf(option)) ?? headOf(option);
  return running?.options.find((flag) => flag.attributeName() === name)?.long;
};

/** For a call to which only these of the command's flags apply. */
export function onlyFlags(flags: Record<string, string>): FlagFor {
  const byOption = new Map(Object.entries(flags));
  return (option) => byOption.get(headOf(option));
}

function spell({ option, value }: Remedy, flagFor: FlagFor): string | undefined {
  const flag = flagFor(option);
  if (flag === undefined || value === undefined || value === true) return flag;
  if (value === false) return `--no-${flag.slice(2)}`;
  // A column's name may have spaces in it.
  return `${flag} ${/^[\w.,+-]+$/.test(`${value}`) ? value : JSON.stringify(value)}`;
}

export function withAdvice(text: string, settledBy: readonly Remedy[], flagFor: FlagFor): string {
  const flags = settledBy.flatMap((remedy) => spell(remedy, flagFor) ?? []);
  if (flags.length > 0) return `${text} (${flags.join(" or ")})`;
  // Left unsaid, a user would try the flag of the same name.
  const isForOtherFiles = settledBy.some(({ option }) => commandFlag(option));
  return isForOtherFiles ? `${text} (no flag does that for this file)` : text;
}

export function wordError({ code, message, option, settledBy }: HopkitError, flagFor = commandFlag): string {
  if (code === "INVALID_FILE" && option === "source") return `${message} (${OTHER_COMMANDS})`;
  // A file's message opens with the file's name, which may happen to be an option's.
  const flag = option === undefined || code === "INVALID_FILE" ? undefined : flagFor(option);
  if (option === undefined || flag === undefined) return withAdvice(message, settledBy, flagFor);
  // A part of an option, as in `time.attribute`, has no spelling as a flag.
  if (!option.includes(".") && message.startsWith(`${option} `))
    return withAdvice(flag + message.slice(headOf(option).length), settledBy, flagFor);
  return withAdvice(message, settledBy.length > 0 ? settledBy : [{ option }], flagFor);
}

/** An error that is already in the command's words, and has no facts left to word. */
export function worded(error: unknown, flagFor: FlagFor): unknown {
  if (!(error instanceof HopkitError)) return error;
  return new HopkitError(error.code, wordError(error, flagFor), { cause: error });
}

/** For a call whose arguments come from flags of other names. */
export function withFlags<Result>(flags: Record<string, string>, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw worded(error, onlyFlags(flags));
  }
}
