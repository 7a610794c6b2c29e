// The readers advise options. The page has controls.
import type { Problem, SettingName } from "../protocol.js";
import type { Setting } from "./settings.js";

export interface Advice {
  text: string;
  /** The controls that settle it. */
  settings: SettingName[];
}

/** Any other option has a control of its own name. */
const CONTROLS_FOR: Record<string, SettingName[] | undefined> = {
  columns: ["from", "to"],
  undirected: ["direction"],
  source: ["types"],
};

/** A clause's advice to a program, with the condition that leads up to it. Quoted text is a file's, and is passed over. */
const ADVICE = /"(?:[^"\\]|\\.)*"|(?:; (?:(?:if|to) [^;]*?, )?|, or )(?:give|set|name the relation)\b.*/g;

export const sentence = (text: string): string =>
  text.replace(/^[a-z]+\b(?![.\d:-])/, (word) => word[0].toUpperCase() + word.slice(1)) +
  (/[.?]$/.test(text) ? "" : ".");

export function adviceFor({ text, option, settledBy = [] }: Problem, fileName: string, controls: Setting[]): Advice {
  const controlsFor = (option: string): Setting[] =>
    controls.filter(({ name }) => (CONTROLS_FOR[option] ?? [option]).includes(name));
  const labels = (way: Setting[], joint: string): string => way.map(({ label }) => `“${label}”`).join(joint);

  let bare = text.startsWith(`${fileName}: `) ? text.slice(fileName.length + 2) : text;
  // The message about a bad value starts with its option.
  const atFault = option && text === bare && text.startsWith(`${option} `) ? controlsFor(option.split(/\W/)[0]) : [];
  if (atFault.length > 0) bare = labels(atFault, " or ") + bare.slice(option?.length);
  if (settledBy.length > 0) bare = bare.replace(ADVICE, (found) => (found.startsWith('"') ? found : ""));

  const ways = [...new Set(settledBy.map(({ option }) => option))].map(controlsFor).filter((way) => way.length > 0);
  const advice = ways.map((way) => labels(way, " and ")).join(", or ");
  return {
    text: sentence(bare) + (advice && ` To change that, set ${advice}.`),
    settings: [...atFault, ...ways.flat()].map(({ name }) => name),
  };
}
