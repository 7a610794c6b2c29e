// Writes walks as lines of words. Each node's word is encoded once, so a step costs only a short copy.
import type { Graph, Walks } from "../index.js";
import { walkToken } from "./text.js";

const SPACE = 0x20;
const NEWLINE = 0x0a;

function withRoom(bytes: Buffer, used: number, needed: number): Buffer {
  if (used + needed <= bytes.length) return bytes;
  const larger = Buffer.allocUnsafe(2 * (used + needed));
  bytes.copy(larger, 0, 0, used);
  return larger;
}

export class WalkText {
  /** By type, and then at 2 * id: where the node's word begins and ends. The end is 0 until it is first needed. */
  readonly #bounds = new Map<string, Uint32Array>();
  #words: Buffer = Buffer.allocUnsafe(0);
  #used = 0;

  constructor(private readonly graph: Graph) {}

  encode({ traces, width, types }: Walks): Uint8Array {
    const boundsByColumn = types.map((type) => this.#boundsOf(type));
    let out: Buffer = Buffer.allocUnsafe(8 * traces.length);
    let length = 0;
    for (let first = 0; first < traces.length; first += width) {
      for (let column = 0; column < width && traces[first + column] >= 0; column++) {
        const id = traces[first + column];
        const bounds = boundsByColumn[column];
        if (bounds[2 * id + 1] === 0) this.#learn(types[column], id, bounds);
        const words = this.#words;
        const end = bounds[2 * id + 1];
        out = withRoom(out, length, end - bounds[2 * id] + 1);
        for (let at = bounds[2 * id]; at < end; at++) out[length++] = words[at];
        out[length++] = SPACE;
      }
      out[length - 1] = NEWLINE;
    }
    return out.subarray(0, length);
  }

  #boundsOf(type: string): Uint32Array {
    const bounds = this.#bounds.get(type) ?? new Uint32Array(2 * this.graph.numNodes(type));
    this.#bounds.set(type, bounds);
    return bounds;
  }

  #learn(type: string, id: number, bounds: Uint32Array): void {
    const [label] = this.graph.labelsOf([id], type);
    const word = walkToken(this.graph.isHeterogeneous ? `${type}:${label}` : label);
    this.#words = withRoom(this.#words, this.#used, 3 * word.length);
    bounds[2 * id] = this.#used;
    this.#used += this.#words.write(word, this.#used);
    bounds[2 * id + 1] = this.#used;
  }
}
