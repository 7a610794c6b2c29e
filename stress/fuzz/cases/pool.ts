// A pool's methods, which take the arguments of their namesakes and are held to the same oracles.
import type { Pool } from "hopkit/loader";
import type { Build } from "../builds.js";
import type { Case } from "../case.js";

/** Starting workers for each call would take most of the run. */
const CALLS_PER_POOL = 50;
const pools = new Map<Build, { pool: Pool; numCalls: number }>();

export function pooled<Plain extends Case>(plain: Plain): Plain {
  return {
    ...plain,
    name: `Pool#${plain.name}`,
    alsoCovers: ["Pool", "Pool#close"],
    // Nothing stops a costly call on a worker.
    mayBeMade: () => false,
    async call(build: Build, args: unknown[]): Promise<unknown> {
      const kept = pools.get(build) ?? { pool: Reflect.construct(build.exports.Pool, [{ workers: 2 }]), numCalls: 0 };
      pools.set(build, kept);
      try {
        return await Reflect.apply(Reflect.get(kept.pool, plain.name), kept.pool, args);
      } finally {
        if (++kept.numCalls === CALLS_PER_POOL && pools.delete(build)) await kept.pool.close();
      }
    },
  };
}
