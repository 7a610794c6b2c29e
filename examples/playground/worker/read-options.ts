import type { Note, Settings } from "../protocol.js";

/** The options that both readers take, and the notes that reading with them will bring. */
export function readOptions({ header, delimiter, decimal, encoding }: Settings) {
  const notes: Note[] = [];
  const options = {
    header: header === undefined ? undefined : header === "true",
    delimiter,
    decimal: decimal as "." | "," | undefined,
    encoding,
    onNote: (note: Note) => void notes.push(note),
  };
  return { options, notes };
}
