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
  /** Hidden unless the reading comes to a value for this setting, as it does for `from` only in a table. */
  needs?: SettingName;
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
  { ...header, isMain: true, needs: "from" },
  { name: "from", label: "From column", isMain: true, isColumn: true, needs: "from" },
  { name: "to", label: "To column", isMain: true, isColumn: true, needs: "from" },
  { name: "types", label: "Node types", choices: { one: "One", two: "Two" }, isMain: true },
  { name: "fromType", label: "From type", isMain: true, needs: "fromType" },
  { name: "toType", label: "To type", isMain: true, needs: "toType" },
  { name: "direction", label: "Direction", choices: { one: "One way", both: "Both ways" }, isMain: true },
  { name: "relationColumn", label: "Relation column", isColumn: true, needs: "from" },
  { name: "ids", label: "Ids", choices: { label: "Labels", index: "Positions from 0" } },
  { name: "attributes", label: "Other columns", choices: { none: "Leave them out" } },
  ...FOR_TEXT,
  {
    name: "quoting",
    label: "Quotes",
    choices: { double: "Doubled", backslash: "After a backslash", none: "None", postgres: "PostgreSQL's text" },
  },
  {
    name: "format",
    label: "Format",
    choices: { text: "An edge on each line", jsonl: "JSON Lines", adjlist: "A node and its neighbours" },
  },
];

export const CLOUD_SETTINGS: Setting[] = [
  header,
  { name: "dim", label: "Coordinates", choices: { 2: "Two", 3: "Three" } },
  ...FOR_TEXT,
  { name: "format", label: "Format", choices: { csv: "Text", kitti: "Raw float32 rows" } },
  { name: "stride", label: "Floats in a raw row" },
];
