// The attribute dictionaries that networkx writes after each edge, as in: 0 1 {'weight': 4, 'year': 2020}
import { give, HopkitError, show } from "../../errors.js";
import type { Input } from "../source.js";
import type { Rows } from "../table/rows.js";
import { parseNumber } from "../table/values.js";
import type { EdgeList } from "./edge-list.js";

/** Each key takes room for every edge. */
const MOST_KEYS = 256;
const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[{}[\](),:]|[^\s{}[\](),:'"]+/g;
const WORDS: Readonly<Record<string, string>> = { true: "1", false: "0" };

export const isDictionary = (cell = ""): boolean => /^\{.*\}$/s.test(cell);

/** The keys and the text of the values of a dictionary's outermost level. */
function* entriesOf(dictionary: string): Generator<[key: string, value: string]> {
  let [depth, key, text] = [0, "", ""];
  for (const [token] of dictionary.matchAll(TOKEN)) {
    if ("}])".includes(token)) depth--;
    if (depth === 0 || (depth === 1 && token === ",")) {
      if (key) yield [key.replace(/^['"](.*)['"]$/s, "$1"), text];
      key = text = "";
    } else if (depth === 1 && token === ":") [key, text] = [text, ""];
    else text += token;
    if ("{[(".includes(token)) depth++;
  }
}

/** NumPy 2 prints its numbers as in np.float64(0.5). */
function toNumber(text: string): number | undefined {
  const bare = text.replace(/^np\.\w+\((.*)\)$|^np\.(\w+)_$/, "$1$2").toLowerCase();
  return bare === "" ? undefined : parseNumber(Object.hasOwn(WORDS, bare) ? WORDS[bare] : bare, ".");
}

/** Makes an attribute of each key whose values are all numbers. An edge without the key has NaN. */
export class DictionaryReader {
  readonly #keys = new Set<string>();
  readonly #leftOut = new Set<string>();
  #numRows = 0;

  constructor(
    private readonly input: Input,
    private readonly edges: EdgeList,
    private readonly column: number,
  ) {}

  read(rows: Rows): void {
    const { edges } = this;
    const wanted = edges.options.attributes;
    const { textAt, blame } = rows.cells(this.column);
    const batch = new Map([...this.#keys].map((key) => [key, new Float64Array(rows.count).fill(Number.NaN)]));
    for (let row = 0; row < rows.count; row++) {
      if (textAt(row) !== "" && !isDictionary(textAt(row))) throw blame(row, "is not a dictionary like the others");
      for (const [key, text] of entriesOf(textAt(row))) {
        if (this.#leftOut.has(key)) continue;
        const value = toNumber(text);
        if (value === undefined && wanted?.includes(key)) throw blame(row, `has no number for ${show(key)}`);
        if (value === undefined || (wanted && !wanted.includes(key))) this.#leaveOut(key, batch);
        else (batch.get(key) ?? this.#addKey(key, batch, rows.count))[row] = value;
      }
    }
    for (const [key, values] of batch) edges.attributes.get(key)?.append(values);
    this.#numRows += rows.count;
  }

  finish(): void {
    const listed = (keys: Set<string>): string => [...keys].map(show).join(", ") || "none";
    this.input.note(`of the dictionaries' keys, kept ${listed(this.#keys)} and left out ${listed(this.#leftOut)}`);
    this.edges.columnNames = [...this.edges.columnNames, ...this.#keys, ...this.#leftOut];
  }

  #addKey(key: string, batch: Map<string, Float64Array>, count: number): Float64Array {
    this.#checkRoom();
    this.#keys.add(key);
    this.edges.foundKeys.add(key);
    this.edges.addAttribute(key).append(new Float64Array(this.#numRows).fill(Number.NaN));
    return batch.set(key, new Float64Array(count).fill(Number.NaN)).get(key) as Float64Array;
  }

  #leaveOut(key: string, batch: Map<string, Float64Array>): void {
    if (this.#keys.delete(key)) {
      this.input.warn(
        `the key ${show(key)} is left out, since only some of its values are numbers; give attributes`,
        give("attributes"),
      );
      this.edges.dropAttribute(key);
      batch.delete(key);
    }
    if (this.#leftOut.size < MOST_KEYS) this.#leftOut.add(key);
  }

  #checkRoom(): void {
    if (this.#keys.size < MOST_KEYS) return;
    throw new HopkitError(
      "TOO_LARGE",
      `${this.input.name} has more than ${MOST_KEYS} keys; choose some with attributes`,
      { settledBy: [give("attributes")] },
    );
  }
}
