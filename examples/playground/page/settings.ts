// The controls that stand in for the readers' options.
import type { SettingName } from "../protocol.js";

export interface Setting {
  name: SettingName;
  label: string;
  /** Labels by value. Without them, a value is typed. */
  choices?: Record<string, string>;
  /** Shown from the start, and not under "More". */
  isMain?: boolean;
  /** Typed as a column's name, or its position from 0. */
  isColumn?: boolean;
  /** Hidden for a file that turns out to have no columns to choose. */
  needsTable?: boolean;
}

const header: Setting = { name: "header", label: "First row", choices: { true: "Header", false: "Data" } };

const FOR_TEXT: Setting[] = [
  {
    name: "delimiter",
    label: "Separator",
    choices: { ",": "Commas", "\t": "Tabs", ";": "Semicolons", "|": "Bars", " ": "Spaces" },
  },
  { name: "decimal", label: "Decimal mark", choices: { ".": "Point", ",": "Comma" } },
  {
    name: "encoding",
    label: "Encoding",
    choices: {
      "utf-8": "UTF-8",
      "utf-16le": "UTF-16",
      "windows-1252": "Western (Windows)",
      "windows-1251": "Cyrillic (Windows)",
      shift_jis: "Japanese (Shift JIS)",
      gb18030: "Chinese (GB 18030)",
    },
  },
];

export const GRAPH_SETTINGS: Setting[] = [
  { ...header, isMain: true, needsTable: true },
  { name: "from", label: "From column", isMain: true, isColumn: true, needsTable: true },
  { name: "to", label: "To column", isMain: true, isColumn: true, needsTable: true },
  { name: "types", label: "Node types", choices: { one: "One", two: "Two" }, isMain: true },
  { name: "direction", label: "Direction", choices: { one: "One way", both: "Both ways" }, isMain: true },
  { name: "relationColumn", label: "Relation column", isColumn: true, needsTable: true },
  { name: "ids", label: "Ids", choices: { label: "Labels", index: "Positions from 0" } },
  { name: "attributes", label: "Other columns", choices: { none: "Leave them out" } },
  ...FOR_TEXT,
  { name: "format", label: "Format", choices: { text: "An edge on each line", adjlist: "A node and its neighbours" } },
];

export const CLOUD_SETTINGS: Setting[] = [
  header,
  { name: "dim", label: "Coordinates", choices: { 2: "Two", 3: "Three" } },
  ...FOR_TEXT,
  { name: "format", label: "Format", choices: { csv: "Text", kitti: "Raw float32 rows" } },
  { name: "stride", label: "Floats in a raw row" },
];
