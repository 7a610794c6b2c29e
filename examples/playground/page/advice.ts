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

export function adviceFor({ text, settledBy = [] }: Problem, fileName: string, controls: Setting[]): Advice {
  const bare = text.startsWith(`${fileName}: `) ? text.slice(fileName.length + 2) : text;
  const sentence = `${bare.replace(/^[a-z]+\b(?![.\d])/, (word) => word[0].toUpperCase() + word.slice(1))}.`;
  const ways = [...new Set(settledBy.map(({ option }) => option))]
    .map((option) => controls.filter(({ name }) => (CONTROLS_FOR[option] ?? [option]).includes(name)))
    .filter((way) => way.length > 0);
  const labels = ways.map((way) => way.map(({ label }) => `“${label}”`).join(" and ")).join(", or ");
  return {
    text: labels ? `${sentence} Here, set ${labels}.` : sentence,
    settings: ways.flat().map(({ name }) => name),
  };
}
