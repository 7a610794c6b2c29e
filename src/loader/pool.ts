import type { FloatArray, Ids } from "../check/arrays.js";
import { checkFunction, checkInteger, checkOptions, checkSeed, checkSignal, entriesOf } from "../check/values.js";
import { Call } from "../engine/call.js";
import { Memory } from "../engine/memory.js";
import { share } from "../engine/share.js";
import { refusal } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import type { Options } from "../graph/sampler.js";
import type { Shape } from "../graph/shape.js";
import { relevanceKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import type { SamePrecision } from "../points/clouds.js";
import { type NearestEdgeOptions, type NearestEdges, planNearestEdges } from "../points/edges.js";
import { type FarthestPointOptions, type FarthestPoints, planFarthest } from "../points/farthest.js";
import { type NearestPointOptions, type NearestPoints, planNearestPoints } from "../points/nearest.js";
import type { PointIndex } from "../points/point-index.js";
import { type Embeddings, type EmbedOptions, planEmbedding } from "../relevance/embed.js";
import type { Recommendations, RecommendOptions } from "../relevance/recommend.js";
import type { Team } from "../relevance/training.js";
import type { PinSageNeighbors, PinSageOptions } from "../walks/pinsage.js";
import type { WalkOptions, Walks } from "../walks/random-walk.js";
import { Crew, MOST_WORKERS, runtime, unlessAborted } from "./crew.js";
import { keepMatrix } from "./features.js";
import { joinRagged, rootsOnPool } from "./roots.js";
import { searchOnPool } from "./search.js";
import { cut, Session, sessions } from "./session.js";

export interface PoolOptions {
  /** By default, one for each core that the process may use. */
  workers?: number | undefined;
}

/** A plain call's options, and those of a call on a pool. */
export type Pooled<Plain> = Plain & {
  signal?: AbortSignal | undefined;
  /** In roots, queries or clouds. */
  onProgress?: ((progress: { done: number; total: number }) => void) | undefined;
};

type Work = (session: Session) => Promise<unknown>;

/** Scratch that has grown beyond this is given back, which takes ending the workers that have seen it. */
const MOST_KEPT_BYTES = 2 ** 27;
/** Negatives come from one part of an embedding, which must be large enough to stand for the whole. */
const FEWEST_NODES_PER_PART = 256;
/** Each turn looks through all the walks, which with more parts would outweigh its training. */
const MOST_PARTS = 16;

/** Runs one call at a time on all of its workers. Each gives the same bytes as its namesake, except `embedNodes`. */
export class Pool {
  readonly workers: number;
  readonly #crew: Crew;
  readonly #closing = new AbortController();
  #scratch: Memory | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(options?: PoolOptions) {
    const { workers = Math.min(runtime.countCores(), MOST_WORKERS) } = checkOptions(options, "options", ["workers"]);
    this.workers = checkInteger(workers, "workers", 1, MOST_WORKERS);
    this.#crew = new Crew(this, this.workers);
    sessions.set(this, ({ signal }, work) => this.#call({ signal }, () => work));
  }

  randomWalk<S extends Shape>(
    graph: AnyGraph<S>,
    roots: Ids,
    options: Pooled<NoInfer<WalkOptions<S>>> & { returnEdgeIds: true },
  ): Promise<Required<Walks<S>>>;
  randomWalk<S extends Shape>(
    graph: AnyGraph<S>,
    roots: Ids,
    options: Pooled<NoInfer<WalkOptions<S>>>,
  ): Promise<Walks<S>>;
  randomWalk(graph: unknown, roots: unknown, options: unknown): Promise<Walks> {
    return this.#call(options, (plain) => rootsOnPool("randomWalk", graph, roots, plain));
  }

  samplePinSage<S extends Shape>(
    graph: AnyGraph<S>,
    roots: Ids,
    options: Pooled<NoInfer<PinSageOptions<S>>>,
  ): Promise<PinSageNeighbors> {
    return this.#call(options, (plain) => rootsOnPool("samplePinSage", graph, roots, plain));
  }

  recommend<S extends Shape>(
    graph: AnyGraph<S>,
    roots: Ids,
    options: Pooled<RecommendOptions<NoInfer<S>>>,
  ): Promise<Recommendations> {
    return this.#call(options, (plain) => rootsOnPool("recommend", graph, roots, plain));
  }

  /** The same for one seed and one number of workers. */
  embedNodes<S extends Shape>(graph: Graph<S>, options?: NoInfer<EmbedOptions<S>>): Promise<Embeddings<S>> {
    return this.#call(options, () => {
      const { numNodes, train } = planEmbedding(graph, options);
      const numParts = Math.min(this.workers, MOST_PARTS, Math.floor(numNodes / FEWEST_NODES_PER_PART) || 1);
      return async (session) => {
        const memory = session.scratch();
        const team: Team = { numParts, check: session.check };
        if (await share(memory, relevanceKernels)) {
          await session.prepare({ memory: [memory, relevanceKernels] });
          team.run = async (turns) =>
            (await Promise.all(turns.map((turn) => session.run("train", turn)))).every(Boolean);
        }
        const call = new Call(memory);
        memory.call = call;
        return train(call, team);
      };
    });
  }

  nearestPoints<Points extends FloatArray>(
    points: Points | PointIndex<Points>,
    queries: FloatArray,
    options: Pooled<NearestPointOptions>,
  ): Promise<NearestPoints<SamePrecision<Points>>> {
    return this.#call(options, (plain) => searchOnPool(planNearestPoints(points, queries, plain)));
  }

  nearestEdges<Points extends FloatArray>(
    points: Points | PointIndex<Points>,
    options: Pooled<NearestEdgeOptions>,
  ): Promise<NearestEdges<SamePrecision<Points>>> {
    return this.#call(options, (plain) => searchOnPool(planNearestEdges(points, plain)));
  }

  /** Shares out the clouds of a batch. */
  farthestPointSample<Points extends FloatArray>(
    points: Points,
    options: Pooled<FarthestPointOptions>,
  ): Promise<FarthestPoints<SamePrecision<Points>>> {
    return this.#call(options, (plain) => {
      const { count } = planFarthest(points, plain).clouds;
      const common = {
        points: keepMatrix(points),
        options: structuredClone({ ...plain, seed: checkSeed(plain.seed) }),
      };
      return async (session) => {
        const parts: FarthestPoints[] = [];
        await session.prepare({ common });
        await session.inOrder(
          cut(count, this.workers, 1, count),
          (piece) => session.run("farthest", piece),
          (part, { last }) => {
            parts.push(part);
            session.report(last, count);
          },
        );
        return joinRagged(parts);
      };
    });
  }

  /** Ends the workers. Calls that are under way, or waiting for their turn, reject. */
  async close(): Promise<void> {
    this.#closing.abort(refusal("the pool is closed"));
    this.#scratch = undefined;
    await this.#crew.stop(this.#closing.signal.reason);
  }

  /** `plan` runs at once, so that later changes to the caller's arguments reach no result. */
  async #call<Result>(options: unknown, plan: (plain: Options) => Work): Promise<Result> {
    const { signal, onProgress, ...plain } = Object.fromEntries(entriesOf(options, "options"));
    const signals = [checkSignal(signal), this.#closing.signal];
    const check = (): void => {
      for (const each of signals) each?.throwIfAborted();
    };
    const session = new Session(this.#crew, () => this.#emptyScratch(), check, checkFunction(onProgress, "onProgress"));
    check();
    const work = plan(plain);
    const turn = this.#lastTurn.then(async () => {
      check();
      try {
        return await unlessAborted(work(session), signals);
      } catch (error) {
        // Workers may be left in the middle of a piece, and a browser lets them run on in the scratch.
        this.#scratch = undefined;
        await this.#crew.stop(error);
        throw error;
      } finally {
        if (this.#scratch && this.#scratch.owner.pages.peak > MOST_KEPT_BYTES) {
          this.#scratch = undefined;
          await this.#crew.stop();
        }
      }
    });
    this.#lastTurn = turn.then(
      () => {},
      () => {},
    );
    return unlessAborted(turn as Promise<Result>, [signals[0]]);
  }

  #emptyScratch(): Memory {
    this.#scratch?.empty();
    this.#scratch ??= Memory.create(0);
    return this.#scratch;
  }
}
