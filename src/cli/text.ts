// Users' labels stay text, whatever reads the output.
import { printable, UNPRINTABLE } from "../io/printable.js";

/** One word for word2vec. `%` is encoded too, so that decoding gives the label back. */
export function walkToken(label: string): string {
  return label === "" ? "%" : label.replace(/[\s%]/gu, encodeURIComponent).replace(UNPRINTABLE, encodeURIComponent);
}

/** A CSV field that no spreadsheet takes for a formula. */
export function csvField(label: string, isForTerminal: boolean): string {
  const shown = isForTerminal ? printable(label) : label;
  const isFormula = /^[\t\r]|^\s*[=+\-@]/.test(shown) && !/^-\d+(\.\d+)?$/.test(shown);
  const text = isFormula ? `'${shown}` : shown;
  // Spreadsheets in some locales also split at semicolons and tabs.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** XML 1.0 has no way to write these, not even as references. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** For an element or an attribute. What XML cannot hold is spelt out, as in `\u0001`. */
export function xmlText(label: string): string {
  const reference = (character: string): string => `&#${character.charCodeAt(0)};`;
  return label
    .replace(NOT_XML, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/[&<>"]/g, reference)
    .replace(UNPRINTABLE, reference);
}

/** Never empty, and never the same for two labels: a backslash that looks like a spelling is itself spelt out. */
export function xmlId(label: string): string {
  return label === "" ? "\\u{}" : xmlText(label.replace(/\\(?=u([0-9a-f]{4}|\{\}))/g, "\\u005c"));
}
