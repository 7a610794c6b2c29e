import { bytesOf } from "../io/bytes.js";

// The messages between `hopkit pyg` and examples/pyg/hopkit_pyg/child.py: JSON after its length, and then the bytes
// of its arrays. In the JSON, a marker stands for each array. No node type can have the marker's key, for its colon.

const MARKER = ":array";
const ARRAY_TYPES = { int32: Int32Array, int64: BigInt64Array, float32: Float32Array, float64: Float64Array };

/** Its markers are `[place among the arrays, type, length]`. */
export async function* readFrames(input: AsyncIterable<Uint8Array>): AsyncGenerator<unknown> {
  const chunks = input[Symbol.asyncIterator]();
  let chunk: Uint8Array = new Uint8Array(0);

  /** False if the input ends first. */
  async function fill({ buffer }: { buffer: ArrayBuffer }): Promise<boolean> {
    for (let filled = 0; filled < buffer.byteLength; ) {
      if (chunk.length === 0) {
        const next = await chunks.next();
        if (next.done) return false;
        chunk = next.value;
      }
      const count = Math.min(chunk.length, buffer.byteLength - filled);
      new Uint8Array(buffer, filled, count).set(chunk.subarray(0, count));
      chunk = chunk.subarray(count);
      filled += count;
    }
    return true;
  }

  const length = new Uint32Array(1);
  while (await fill(length)) {
    const json = new Uint8Array(length[0]);
    if (!(await fill(json))) return;
    const arrays: { buffer: ArrayBuffer }[] = [];
    const message = JSON.parse(new TextDecoder().decode(json), (_, value) => {
      // Python's None is an option that was left out.
      if (!value?.[MARKER]) return value ?? undefined;
      const [place, type, count]: [number, keyof typeof ARRAY_TYPES, number] = value[MARKER];
      arrays[place] = new ARRAY_TYPES[type](count);
      return arrays[place];
    });
    for (const array of arrays) if (!(await fill(array))) return;
    yield message;
  }
}

/** Its arrays are all int32, and its markers are `[start, end]` among their values, whose number follows the length. */
export function writeFrame(output: NodeJS.WritableStream, message: unknown): void {
  const arrays: Uint8Array[] = [];
  let numValues = 0;
  const text = JSON.stringify(message, (_, value) => {
    if (!(value instanceof Int32Array)) return value;
    arrays.push(bytesOf(value));
    numValues += value.length;
    return { [MARKER]: [numValues - value.length, numValues] };
  });
  const json = Buffer.from(text);
  output.write(Buffer.concat([new Uint8Array(Uint32Array.of(json.length, numValues).buffer), json]));
  for (const bytes of arrays) if (bytes.length > 0) output.write(bytes);
}
