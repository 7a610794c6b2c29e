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
