// Nearest points on a pool. Each piece is a stretch of queries.
import { type FloatArray, newArray } from "../check/arrays.js";
import { Call } from "../engine/call.js";
import { pacer } from "../engine/pace.js";
import type { Address } from "../engine/records.js";
import { share } from "../engine/share.js";
import { pointKernels } from "../kernels.js";
import { CloudSlot, Clouds } from "../points/clouds.js";
import { type OpenCloud, openInScratch } from "../points/point-index.js";
import { copyInto, type Pass, type Queries, resultsBefore, runQueries, type Search } from "../points/queries.js";
import type { Setting } from "./crew.js";
import { keepMatrix } from "./features.js";
import { cut, type Session } from "./session.js";
import type { Piece, Workplace } from "./tasks.js";

/** From this size on, one worker indexes a cloud for all. A smaller one is indexed by each piece that needs it. */
const FEWEST_SHARED_POINTS = 2 ** 12;
const FEWEST_QUERIES = 64;
const MOST_RESULTS = 2 ** 20;

interface Common {
  clouds: Omit<Clouds, "Type" | "sizeOf" | "nameOf">;
  /** Of a `PointIndex` in the shared memory. */
  addresses: Address<"Cloud">[] | undefined;
  queries: Queries;
  pass: Omit<Pass, "take">;
}

function openShared(call: Call, clouds: Clouds, addresses: Common["addresses"]): OpenCloud {
  const index: OpenCloud = (cloud, numScans) =>
    call.index(`cloud ${cloud} for ${numScans}`, (keep) => {
      const slot = new CloudSlot(call, clouds);
      keep(() => slot.allocate(clouds.sizeOf(cloud), true));
      if (slot.load(cloud) > 0) slot.index(cloud, numScans);
      return slot.address;
    });
  return (cloud, numScans) => call.kernels(pointKernels).borrowCloud(addresses?.[cloud] ?? index(cloud, numScans));
}

/** A worker's side. */
export function searchPiece(
  { common, memory }: Workplace<Common>,
  { first, last }: Piece,
): { rows: Int32Array; distances: FloatArray } {
  const { addresses, queries, pass } = common;
  const Type = common.clouds.isFloat64 ? Float64Array : Float32Array;
  const clouds: Clouds = Object.assign(Object.create(Clouds.prototype), common.clouds, { Type });
  const start = resultsBefore(pass, first);
  const rows = newArray(Int32Array, resultsBefore(pass, last) - start, "the result");
  const distances = newArray<FloatArray>(Type, rows.length, "the result");
  const take: Pass["take"] = (found, far, at) => copyInto(rows, distances)(found, far, at - start);
  new Call(memory()).run((call) => {
    const isShared = addresses || clouds.largest >= FEWEST_SHARED_POINTS;
    const open = isShared ? openShared(call, clouds, addresses) : openInScratch(call, clouds);
    runQueries(call, open, clouds, queries, { ...pass, take }, first, last);
  });
  return { rows, distances };
}

/** Copies the caller's arrays at once, and gives the work that is left for the pool's next free turn. */
export function searchOnPool<Result>(search: Search<Result>): (session: Session) => Promise<Result> {
  const { own, clouds, use } = search.searchable;
  const { Type: _, ...sent } = { ...clouds, points: keepMatrix(clouds.points) as FloatArray };
  const { coordinates } = search.queries;
  const copy = coordinates === clouds.points ? sent.points : coordinates && (keepMatrix(coordinates) as FloatArray);
  const queries = { ...search.queries, coordinates: copy } as Queries;

  return async (session) => {
    const memory: Setting["memory"] = [own?.memory ?? session.scratch(), pointKernels];
    // A large index keeps no points from which a worker could build its own.
    const staysHere = own && !(await share(...memory));
    const pause = pacer();
    for (let next = search.passes.next(); ; next = search.passes.next()) {
      if (next.done) return next.value;
      const { take, ...pass } = next.value;
      const most = Math.ceil(MOST_RESULTS / (resultsBefore(pass, queries.count) / queries.count || 1));
      const pieces = cut(queries.count, session.size, FEWEST_QUERIES, most);
      if (staysHere) {
        for (const { first, last } of pieces) {
          use((call, open) => runQueries(call, open, clouds, queries, { ...pass, take }, first, last));
          session.report(last, queries.count);
          await pause();
        }
        continue;
      }
      const common: Common = { clouds: sent, addresses: own?.addresses, queries, pass };
      await session.prepare({ memory, common });
      await session.inOrder(
        pieces,
        (piece) => session.run("search", piece),
        ({ rows, distances }, { first, last }) => {
          take(rows, distances, resultsBefore(pass, first));
          if (!pass.isCounting) session.report(last, queries.count);
        },
      );
    }
  };
}
