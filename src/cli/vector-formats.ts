// The ways in which `hopkit embed` writes vectors.
import { gatherRows, nearestPoints } from "../index.js";
import { encodeNpy } from "../io/npy.js";
import type { Pool } from "../loader/node.js";
import { lines } from "./output.js";
import type { Progress } from "./progress.js";
import { csvField, walkToken } from "./text.js";

/** The nodes of one type. */
export interface NamedVectors {
  names: string[];
  vectors: Float32Array;
}

/** Each search copies and indexes the vectors again, which this many queries outweigh. */
const QUERIES_PER_SEARCH = 2048;

const countRows = (parts: NamedVectors[]): number => parts.reduce((sum, { names }) => sum + names.length, 0);

/** Nine digits give any float32 back. */
const spell = (value: number): string => String(Number(value.toPrecision(9)));

export function* word2vecText(parts: NamedVectors[], dim: number): Generator<Uint8Array> {
  yield Buffer.from(`${countRows(parts)} ${dim}\n`);
  const rowsPerChunk = Math.ceil(2 ** 16 / dim);
  for (const { names, vectors } of parts) {
    const lineAt = (row: number): string =>
      `${walkToken(names[row])} ${Array.from(vectors.subarray(row * dim, (row + 1) * dim), spell).join(" ")}`;
    yield* lines(names.length, lineAt, rowsPerChunk);
  }
}

export function npyMatrix(parts: NamedVectors[], dim: number): Uint8Array[] {
  const header = encodeNpy(new Float32Array(), [countRows(parts), dim]);
  return [header, ...parts.map(({ vectors }) => new Uint8Array(vectors.buffer))];
}

/** Each node's nearest others of its type. The vectors have length 1, or are zero and left out. */
export async function* similarNodes(
  parts: NamedVectors[],
  { dim, count, isForTerminal, pool }: { dim: number; count: number; isForTerminal: boolean; pool: Pool | undefined },
  bar: Progress | undefined,
): AsyncGenerator<Uint8Array> {
  const step = QUERIES_PER_SEARCH * (pool?.workers ?? 1);
  yield Buffer.from("node,neighbor,similarity\n");
  for (const { names, vectors } of parts) {
    const kept = [...names.keys()].filter((row) => vectors.subarray(row * dim, (row + 1) * dim).some(Boolean));
    const fields = kept.map((row) => csvField(names[row], isForTerminal));
    const points = gatherRows(vectors, dim, kept);
    const k = Math.min(count + 1, kept.length);
    for (let first = 0; first < kept.length; first += step) {
      bar?.update(first, kept.length);
      const queries = points.subarray(first * dim, (first + step) * dim);
      const { indices, distances } = await (pool ?? { nearestPoints }).nearestPoints(points, queries, { k, dim });
      for (let at = 0, node = first; at < indices.length; at += k, node++) {
        // Among equal vectors, a node need not come first in its own row.
        const others = Array.from({ length: k }, (_, i) => at + i).filter((place) => indices[place] !== node);
        yield* lines(k - 1, (rank) => {
          const cosine = 1 - distances[others[rank]] ** 2 / 2;
          return `${fields[node]},${fields[indices[others[rank]]]},${Number(cosine.toFixed(6))}`;
        });
      }
    }
  }
}
