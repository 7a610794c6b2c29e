// The readers' messages advise options and flags, as in "give header: false (--no-header)". The page has controls.
import type { SettingName } from "../protocol.js";
import type { Setting } from "./settings.js";

export interface Advice {
  text: string;
  /** The controls that settle it. */
  settings: SettingName[];
}

const OPTION =
  "header|columns|relationColumn|undirected|ids|numNodes|attributes|delimiter|decimal|encoding|format|dim|stride";
/** An option, any values of it, and its flags. */
const MENTION = new RegExp(`(?:the )?\\b(${OPTION})(?:(?::|, such as| mark) [^();]*?)? \\(--[^)]*\\)`, "g");
const CONTROLS_FOR: Record<string, SettingName[] | undefined> = {
  columns: ["from", "to"],
  undirected: ["direction"],
  numNodes: ["ids"],
};
/** Advice that is not in the usual form, and what stands for it here. */
const REWORDINGS: [RegExp, string][] = [
  [/; read it with readPoints.*/, ""],
  [/; if they are two node types, name the relation.*/, "; if they are two, set “Node types”"],
  [/numNodes \(--num-nodes\) or (.*), or else ids: "label"/, "$1"],
];

export function adviceFor(message: string, fileName: string, controls: Setting[]): Advice {
  const bare = message.startsWith(`${fileName}: `) ? message.slice(fileName.length + 2) : message;
  const text = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), bare)
    .replace(MENTION, (mention, option: SettingName) => {
      const named = controls.filter(({ name }) => (CONTROLS_FOR[option] ?? [option]).includes(name));
      return named.map(({ label }) => `“${label}”`).join(" and ") || mention;
    })
    .replaceAll("give “", "set “");
  return {
    text: `${text.replace(/^[a-z]+\b(?![.\d])/, (word) => word[0].toUpperCase() + word.slice(1))}.`,
    settings: controls.filter(({ label }) => text.includes(`“${label}”`)).map(({ name }) => name),
  };
}
