export const whole = new Intl.NumberFormat("en").format;
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" }).format;

/** A type that is named after a column may be a plural already. */
export const plural = (noun: string): string =>
  noun.endsWith("s") ? noun : `${noun.replace(/(?<=[^aeiou])y$/, "ie")}s`;

export const counted = (count: number, noun: string): string => `${whole(count)} ${count === 1 ? noun : plural(noun)}`;
export const duration = (ms: number): string => (ms < 1 ? `${precise(1000 * ms)} µs` : `${precise(ms)} ms`);
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
export const finePercent = (share: number): string => `${(100 * share).toPrecision(3)}%`;

export const bytes = (count: number): string =>
  count < 1e6 ? `${precise(count / 1e3)} kB` : `${precise(count / 1e6)} MB`;

export function throughput(perSecond: number, unit: string): string {
  return unit === "bytes" ? `${precise(perSecond / 1e6)} MB/s` : `${compact(perSecond)} ${unit}/s`;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
