const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export const duration = (ms: number): string => `${threeDigits.format(ms)} ms`;
export const megabytes = (mb: number): string => `${threeDigits.format(mb)} MB`;
export const times = (ratio: number): string => `${twoDigits.format(ratio)}×`;

/** Markdown, padded so that it reads well in a terminal too. Empty without rows. */
export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const widths = head.map((title, column) => Math.max(3, title.length, ...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
