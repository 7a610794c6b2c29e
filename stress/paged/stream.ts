// An edge list of any length as text, in which a row's ends follow from its number.

/** The sources go round the nodes, so each has at least this many edges. */
const ROWS_PER_NODE = 15;
const CHUNK_BYTES = 2 ** 18;
const LONGEST_ROW = 22;

const areCoprime = (a: number, b: number): boolean => (b === 0 ? a === 1 : areCoprime(b, a % b));

function writeNumber(bytes: Uint8Array, start: number, value: number, ending: number): number {
  let end = start + 1;
  for (let limit = 10; value >= limit; limit *= 10) end++;
  for (let at = end - 1, rest = value | 0; at >= start; at--, rest = (rest / 10) | 0) bytes[at] = 48 + (rest % 10);
  bytes[end] = ending;
  return end + 1;
}

export class EdgeStream {
  readonly numNodes: number;
  /** These two are known once the text has been read. */
  numLoops = 0;
  secondsTaken = 0;
  readonly #stride: number;

  constructor(readonly numRows: number) {
    this.numNodes = Math.floor(numRows / ROWS_PER_NODE);
    // Small enough that its product with a node is exact.
    let stride = Math.min(Math.floor(0.618 * this.numNodes), 5e7);
    while (!areCoprime(stride, this.numNodes)) stride++;
    this.#stride = stride;
  }

  sourceOf(row: number): number {
    return ((row % this.numNodes) * this.#stride) % this.numNodes;
  }

  /** A power law, whose hubs are the first nodes. */
  targetOf(row: number): number {
    const mixed = Math.imul(row ^ (row >>> 16), 0x85ebca6b);
    const share = (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
    return Math.floor(this.numNodes * share * share * share);
  }

  async *text(): AsyncGenerator<Uint8Array> {
    for (let row = 0; row < this.numRows; ) {
      const start = performance.now();
      const last = Math.min(row + Math.floor(CHUNK_BYTES / LONGEST_ROW), this.numRows);
      const chunk = this.#rows(row, last);
      this.secondsTaken += (performance.now() - start) / 1000;
      yield chunk;
      row = last;
    }
  }

  #rows(first: number, last: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(CHUNK_BYTES);
    let end = 0;
    for (let row = first, source = this.sourceOf(first) | 0; row < last; row++) {
      const target = this.targetOf(row);
      if (source === target) this.numLoops++;
      end = writeNumber(bytes, writeNumber(bytes, end, source, 9), target, 10);
      source = (source + this.#stride) % this.numNodes;
    }
    return bytes.subarray(0, end);
  }
}
