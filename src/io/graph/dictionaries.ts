// The attribute dictionaries that networkx writes after each edge, as in: 0 1 {'weight': 4, 'year': 2020}
import { give, HopkitError, show } from "../../errors.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import type { Rows } from "../table/rows.js";
import { parseNumber } from "../table/values.js";
import type { Column } from "./column.js";
import type { EdgeList } from "./edge-list.js";
import { leaveOut } from "./text-attributes.js";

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
    const wanted = this.edges.options.attributes;
    const { textAt, blame } = rows.cells(this.column);
    for (let row = 0; row < rows.count; row++, this.#numRows++) {
      if (textAt(row) !== "" && !isDictionary(textAt(row))) throw blame(row, "is not a dictionary like the others");
      for (const [key, text] of new Map(entriesOf(textAt(row)))) {
        const value = toNumber(text);
        if (value === undefined && wanted?.includes(key)) throw blame(row, `has no number for ${show(key)}`);
        if (value !== undefined && !this.#leftOut.has(key) && wanted?.includes(key) !== false)
          this.#upToDate(key).append([value]);
        else if (this.#keys.delete(key))
          leaveOut(this.input, this.edges, key, blame(row, `has no number for ${show(key)}`));
        if (!this.#keys.has(key) && this.#leftOut.size < MOST_KEYS) this.#leftOut.add(key);
      }
    }
  }

  finish(): void {
    for (const key of this.#keys) this.#upToDate(key);
    const listed = (keys: Set<string>): string => [...keys].map(show).join(", ") || "none";
    this.input.note(`of the dictionaries' keys, kept ${listed(this.#keys)} and left out ${listed(this.#leftOut)}`);
    this.edges.columnNames = [...this.edges.columnNames, ...this.#keys, ...this.#leftOut];
  }

  /** A key's column, with NaN for the rows so far that lacked it. */
  #upToDate(key: string): Column<Float64Array> {
    if (!this.#keys.has(key) && this.edges.attributes.has(key)) {
      const problem = `${show(key)} names both a column and a key of the dictionaries`;
      throw badFile(this.input, `${problem}; to keep the column, give its position in attributes`, give("attributes"));
    }
    const values = this.edges.attributes.get(key) ?? this.edges.addAttribute(key);
    if (this.#keys.add(key).size > MOST_KEYS) {
      const problem = `${this.input.name} has more than ${MOST_KEYS} keys; choose some with attributes`;
      throw new HopkitError("TOO_LARGE", problem, { settledBy: [give("attributes")] });
    }
    this.edges.foundKeys.add(key);
    if (values.length < this.#numRows) values.append(new Float64Array(this.#numRows - values.length).fill(Number.NaN));
    return values;
  }
}
