// Walks, PinSAGE and recommendations on a pool. Each piece is a stretch of roots.
import { arrayTypeOf, checkIds, newArray, type TypedArray } from "../check/arrays.js";
import { checkSeed } from "../check/values.js";
import { pacer } from "../engine/pace.js";
import { idRange } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Options } from "../graph/sampler.js";
import type { Store } from "../graph/store.js";
import { checkMetapath } from "../walks/metapath.js";
import { WALKS_PER_CHUNK, type Walks } from "../walks/random-walk.js";
import { cut, type Session } from "./session.js";
import { type Piece, ROOT_PLANS, type RootPiece, TASKS } from "./tasks.js";

const MOST_STEPS = 2 ** 20;
const FEWEST_ROOTS = 16;
const MOST_ROOTS = 2 ** 12;

/** Columns of rows, of which item `i` has those from `offsets[i]` to `offsets[i + 1]`. */
export type Ragged = { offsets: Int32Array };

export async function joinRagged<Result extends Ragged>(parts: Result[]): Promise<Result> {
  const pause = pacer();
  const offsets = newArray(
    Int32Array,
    1 + parts.reduce((sum, part) => sum + part.offsets.length - 1, 0),
    "the offsets",
  );
  const numRows = parts.reduce((sum, part) => sum + (part.offsets.at(-1) as number), 0);
  const whole = Object.fromEntries(
    Object.entries(parts[0]).map(([key, column]) => [
      key,
      key === "offsets" ? offsets : newArray<TypedArray>(arrayTypeOf(column), numRows, "the result"),
    ]),
  );
  let item = 0;
  for (const { offsets: own, ...columns } of parts) {
    const start = offsets[item];
    for (const [key, column] of Object.entries(columns)) (whole[key] as Int32Array).set(column as Int32Array, start);
    for (const end of own.subarray(1)) offsets[++item] = start + end;
    await pause();
  }
  return whole as unknown as Result;
}

/** Checks and copies the arguments at once, and gives the work that is left for the pool's next free turn. */
export function rootsOnPool(
  name: RootPiece["name"],
  graph: unknown,
  given: unknown,
  settings: Options,
): (session: Session) => Promise<unknown> {
  const store = anyStoreOf(graph);
  const { layout } = store;
  // Planning makes every check of the plain call, that of the result's size too. The pages that it reserves are never touched.
  ROOT_PLANS[name](layout, given, settings);
  const roots = checkIds(given, "roots", idRange(layout, checkMetapath(layout, settings.metapath)[0].source));
  const options = structuredClone(name === "recommend" ? settings : { ...settings, seed: checkSeed(settings.seed) });

  return async (session) => {
    const pause = pacer();
    const forEach = async <Result>(pieces: Piece[], take: (result: Result, first: number) => void): Promise<void> => {
      const jobOf = ({ first, last }: Piece): RootPiece => ({ name, roots: roots.slice(first, last), options, first });
      const takeAndReport = (result: unknown, { first, last }: Piece): void => {
        take(result as Result, first);
        session.report(last, roots.length);
      };
      if (!layout.isLive) {
        await session.prepare({ graph: store as Store });
        return session.inOrder(pieces, (piece) => session.run("roots", jobOf(piece)), takeAndReport);
      }
      // A live graph changes in place, so no worker may read it.
      for (const piece of pieces) {
        takeAndReport(TASKS.roots({ store: () => store as Store }, jobOf(piece)), piece);
        await pause();
      }
    };

    if (name !== "randomWalk") {
      const parts: Ragged[] = [];
      await forEach<Ragged>(cut(roots.length, session.size, FEWEST_ROOTS, MOST_ROOTS), (part) => parts.push(part));
      return joinRagged(parts);
    }
    const numSteps = (options.length ?? (options.metapath as unknown[]).length) as number;
    let whole: Walks | undefined;
    const room = (width: number): Int32Array => newArray(Int32Array, roots.length * width, "the walks");
    await forEach<Walks>(cut(roots.length, session.size, WALKS_PER_CHUNK, MOST_STEPS / numSteps), (part, first) => {
      whole ??= { ...part, traces: room(numSteps + 1), ...(part.edgeIds && { edgeIds: room(numSteps) }) };
      whole.traces.set(part.traces, first * (numSteps + 1));
      whole.edgeIds?.set(part.edgeIds as Int32Array, first * numSteps);
    });
    return whole;
  };
}
