// The text of PLY, PCD, OBJ and OFF files: lines of words, separated by white space.
import { newArray, type TypedArray } from "../../check/arrays.js";
import { pacer } from "../../engine/pace.js";
import { HopkitError, plural, show } from "../../errors.js";
import { join } from "../chunks.js";
import { decoderFor } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import type { Column } from "./columns.js";
import { parseNumber } from "./decimals.js";
import type { Field } from "./records.js";

const MOST_LINE_BYTES = 2 ** 20;
const MOST_HEADER_BYTES = 2 ** 20;
const MOST_LINES_PER_ROW = 256;
const LF = 10;
const CR = 13;

/** A position in a file that starts with lines of text, and may go on in binary. */
export class Lines {
  /** The first byte that is still unread. */
  at = 0;
  /** The line that was read last, from 1. */
  number = 0;
  private readonly ending: number;
  private readonly decoder = new TextDecoder();

  constructor(
    readonly input: Input,
    readonly bytes: Uint8Array,
    private readonly isAllText = false,
  ) {
    const first = bytes.findIndex((byte) => byte === LF || byte === CR);
    this.ending = bytes[first] === CR && bytes[first + 1] !== LF && bytes[first + 1] !== CR ? CR : LF;
    if (!isAllText && (bytes[0] >= 0xfe || bytes[0] === 0 || bytes[1] === 0)) {
      throw badFile(input, "it is UTF-16 or has no text header, but PLY and PCD files must start in ASCII or UTF-8");
    }
  }

  /** For a file that is text throughout, in any encoding, with any line ends, and with comments from "#" on. */
  static async ofText(input: Input): Promise<Lines> {
    const [decoder, parts] = [decoderFor(input), [] as Uint8Array[]];
    for await (const chunk of input.chunks())
      parts.push(new TextEncoder().encode(decoder.decode(chunk, { stream: true })));
    const bytes = join(parts, input.name);
    for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) if (bytes[at + 1] !== LF) bytes[at] = LF;
    // DOS marks the end of a file, and some programs pad it with zeros.
    return new Lines(input, bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0 && byte !== 0x1a) + 1), true);
  }

  get remaining(): number {
    return this.bytes.length - this.at;
  }

  /** The words of the next line that is neither blank nor a comment, if there is one. */
  next(): string[] | undefined {
    while (this.remaining > 0) {
      const found = this.bytes.indexOf(this.ending, this.at);
      const end = found < 0 ? this.bytes.length : found;
      this.number++;
      if (end - this.at > MOST_LINE_BYTES) {
        throw new HopkitError("TOO_LARGE", `${this.input.name}: line ${this.number} is longer than the limit of 1 MiB`);
      }
      const line = end === this.at ? "" : this.decoder.decode(this.bytes.subarray(this.at, end));
      // Windows writes NaN as 1.#QNAN.
      const text = (this.isAllText && line.includes("#") ? line.replace(/(?<!1\.)#.*/s, "") : line).trim();
      this.at = Math.min(end + 1, this.bytes.length);
      if (text !== "" && text[0] !== "#") return text.split(/\s+/);
    }
    return undefined;
  }

  peek(): string[] | undefined {
    const { at, number } = this;
    const words = this.next();
    Object.assign(this, { at, number });
    return words;
  }

  /** Visits the next `count` lines, or as many as there are. */
  async forEach(count: number, visit: (words: string[]) => void): Promise<void> {
    const pause = pacer(this.input.reading.signal);
    for (let row = 0; row < count; row++) {
      const words = this.next();
      if (!words) return;
      visit(words);
      if (row % 4096 === 0) await pause();
    }
  }

  nextInHeader(awaited: string): string[] {
    const words = this.next();
    if (!words) throw badFile(this.input, `it is cut short: its header has no ${awaited}`);
    if (this.at > MOST_HEADER_BYTES) throw badFile(this.input, "its header is longer than the limit of 1 MiB");
    return words;
  }

  nextRow(row: number, count: number, what: string): string[] {
    const words = this.next();
    if (words) return words;
    throw this.endsEarly(row, count, what);
  }

  endsEarly(row: number, count: number, what: string): HopkitError {
    return badFile(this.input, `it is cut short: its header claims ${count} rows of ${what}, but it ends after ${row}`);
  }

  /** Joins the lines of a row that is written on several. Unless it ends where a line does, `first` stays alone. */
  continueRow(first: string[], isShort: (words: string[]) => boolean): string[] {
    const { at, number } = this;
    const words = [...first];
    for (let joined = 0; joined < MOST_LINES_PER_ROW && isShort(words); joined++)
      for (const word of this.next() ?? []) words.push(word);
    if (!isShort(words) && isShort(words.slice(0, -1))) return words;
    Object.assign(this, { at, number });
    return first;
  }

  fault(message: string): HopkitError {
    return badFile(this.input, `line ${this.number} ${message}`);
  }

  count(word: string | undefined, what: string): number {
    if (/^\+?\d{1,15}$/.test(word ?? "")) return Number(word);
    throw this.fault(`has ${word === undefined ? "nothing" : show(word)} as ${what}, which must be a whole number`);
  }

  /** Holds a header's claim against the file's size, before memory is set aside for it. */
  expectBytes(least: number, claim: string): void {
    if (least <= this.remaining) return;
    throw badFile(
      this.input,
      `it is cut short: its header claims ${claim}, which take at least ${least} bytes, but only ${this.remaining} follow`,
    );
  }

  /** Rows beyond the header's count would be lost. Binary files may be padded with zeros or a line break. */
  expectEnd(isText: boolean): void {
    if (isText) {
      if (this.next()?.some((word) => /[!-~]/.test(word)))
        throw this.fault("lies beyond the rows that the header claims");
    } else if (this.bytes.subarray(this.at).some((byte) => byte !== 0 && byte !== LF && byte !== CR && byte !== 32)) {
      throw badFile(this.input, `it has ${plural(this.remaining, "byte")} beyond the rows that its header claims`);
    }
  }
}

function storeInteger(values: TypedArray, row: number, word: string, value: number): boolean {
  if (!Number.isInteger(value)) return false;
  const isBig = values.BYTES_PER_ELEMENT === 8;
  const exact = isBig ? BigInt(/^[+-]?\d+$/.test(word) ? word : value) : value;
  values[row] = exact;
  return values[row] === exact;
}

/** Reads `count` rows of one word per field. `wordsOf` gives each row's words. */
export function readTextRows(
  lines: Lines,
  fields: Field[],
  count: number,
  wordsOf: (row: number) => string[],
): Column[] {
  lines.expectBytes(2 * count * fields.length - 1, plural(count, "point"));
  const { name: file } = lines.input;
  const arrays = fields.map(({ Type }) =>
    newArray<TypedArray>(Type === Float32Array ? Float64Array : Type, count, file),
  );
  for (let row = 0; row < count; row++) {
    const words = wordsOf(row);
    if (words.length !== fields.length) {
      throw lines.fault(`has ${plural(words.length, "value")}, but the header declares ${fields.length}`);
    }
    for (let i = 0; i < words.length; i++) {
      const values = arrays[i];
      const value = parseNumber(words[i]);
      if (value !== undefined && values instanceof Float64Array) values[row] = value;
      else if (value === undefined || !storeInteger(values, row, words[i], value)) {
        const type = fields[i].Type.name.replace(/Big|Array/g, "").toLowerCase();
        throw lines.fault(`has ${show(words[i])} for ${show(fields[i].name)}, which the header declares as ${type}`);
      }
    }
  }
  // Survey coordinates are often declared as float, and yet written with more digits than one holds.
  return fields.map(({ name, Type }, i) => ({ name, values: arrays[i], isDecimal: Type === Float32Array }));
}
