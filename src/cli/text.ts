// Users' labels stay text, whatever reads the output.

/** Control characters, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out whatever a terminal would act on. In JSON, the spelling means the same character. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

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
