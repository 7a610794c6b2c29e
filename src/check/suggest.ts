import { show } from "../errors.js";

const MOST_LISTED = 12;

/** Edits between two words, a swap of neighbouring letters counting as one. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        row[j] = Math.min(row[j], twoBack[j - 2] + 1);
    }
    [twoBack, above] = [above, row];
  }
  return above[b.length];
}

/** The known name that `name` most likely misspells. `tolerance` is the share of its letters that may differ. */
export function nearest(name: string, known: readonly string[], tolerance = 0.5): string | undefined {
  const fold = (text: string): string => text.slice(0, 200).toLowerCase();
  let best: string | undefined;
  let fewest = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const edits = editDistance(fold(name), fold(candidate));
    if (edits < fewest && edits <= tolerance * Math.max(name.length, candidate.length))
      [best, fewest] = [candidate, edits];
  }
  return best;
}

/** The end of a message about an unknown name: the nearest known one, or else the choices. */
export function suggest(name: unknown, known: readonly string[]): string {
  const guess = typeof name === "string" ? nearest(name, known) : undefined;
  if (guess !== undefined) return `did you mean ${show(guess)}?`;
  if (known.length === 0) return "there are none";
  return `the choices are ${known.slice(0, MOST_LISTED).map(show).join(", ")}${known.length > MOST_LISTED ? ", ..." : ""}`;
}
