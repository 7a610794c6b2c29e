// What a loader of examples/pyg may ask for: one graph, one job on it, and the batches of that job's epochs.
import { describeRelation, Graph, gatherRows, inducedSubgraph } from "../index.js";
import { type Batch, LinkLoader, Loader } from "../loader/node.js";
import type { PagedGraph } from "../paged/index.js";
import { toSource } from "./sources.js";

type Edges = Record<"src" | "dst" | "ids", Int32Array>;
type Sample = Record<string, unknown>;
type AnyBatch = Batch<Sample> & { pairs?: Omit<Edges, "ids"> };

interface Job {
  /** The loader's options, which it checks. */
  options: { options: { time?: { attribute: string; until?: unknown } }; hide?: boolean };
  roots?: { type: string; ids: BigInt64Array };
  links?: { relation: string };
  isInduced: boolean;
}

/** Types and relations have names here even in a homogeneous graph, so that Python has one case. */
export class PygServer {
  #graph!: Graph | PagedGraph;
  #job!: Job;
  #loader!: { epoch(number: number): AsyncIterable<unknown> };
  readonly #epochs = new Map<number, AsyncIterator<unknown>>();

  build({ isHeterogeneous, edges, options }: { isHeterogeneous: boolean; edges: never; options: never }): void {
    this.#graph = isHeterogeneous ? Graph.fromRelations(edges, options) : Graph.fromEdges(edges, options);
  }

  async open(place: string): Promise<unknown> {
    const { openGraph } = await import("../paged/index.js");
    const graph = await openGraph(toSource(place) as string | URL);
    this.#graph = graph;
    const { isHeterogeneous, nodeTypes, relations } = graph;
    return { isHeterogeneous, numNodes: nodeTypes.map((type) => [type, graph.numNodes(type)]), relations };
  }

  async prepare(job: Job): Promise<void> {
    const graph = this.#graph;
    const { roots, links, options } = job;
    const { time } = options.options;
    this.#job = job;
    if (!roots) {
      this.#loader = new LinkLoader(graph, links as never, options as never);
      return;
    }
    if (time) {
      time.until ??=
        graph instanceof Graph
          ? gatherRows(graph.nodeAttribute(time.attribute, roots.type), 1, roots.ids)
          : await graph.nodeAttribute(time.attribute, roots.ids, roots.type);
      time.until = this.#only(roots.type, time.until);
    }
    this.#loader = new Loader(graph, this.#only(roots.type, roots.ids), options as never);
  }

  /** `key` tells apart two passes over the same epoch. */
  async next({ key, epoch }: { key: number; epoch: number }): Promise<unknown> {
    const batches = this.#epochs.get(key) ?? this.#loader.epoch(epoch)[Symbol.asyncIterator]();
    this.#epochs.set(key, batches);
    const { done, value } = await batches.next();
    if (done) return null;
    const { positions, sample, pairs } = value as AnyBatch;
    const { nodeTypes, relations } = this.#graph;
    return {
      positions,
      pairs: pairs && [pairs.src, pairs.dst],
      nodes: this.#named(nodeTypes, sample.nodes),
      edges: this.#job.isInduced ? this.#induce(value as AnyBatch) : this.#named(relations, sample.edges),
      nodesPerHop: this.#named(nodeTypes, sample.nodesPerHop),
      edgesPerHop: this.#named(relations, sample.edgesPerHop),
      rootOf: this.#named(nodeTypes, sample.rootOf),
    };
  }

  async stop(key: number): Promise<void> {
    await this.#epochs.get(key)?.return?.();
    this.#epochs.delete(key);
  }

  #only(name: string, value: unknown): never {
    return (this.#graph.isHeterogeneous ? { [name]: value } : value) as never;
  }

  #named<Value>([first]: readonly string[], value: unknown): Record<string, Value> {
    return (this.#graph.isHeterogeneous ? (value ?? {}) : { [first]: value }) as Record<string, Value>;
  }

  /** Every edge among the sampled nodes, but for those that would give a link away. */
  #induce({ sample, pairs, positions }: AnyBatch): Record<string, Edges> {
    const graph = this.#graph as Graph;
    const among = (exclude?: unknown): Record<string, Edges> =>
      this.#named(graph.relations, inducedSubgraph(graph, sample.nodes as never, { exclude } as never).edges);
    const edges = among();
    const { links, options } = this.#job;
    if (!links || !pairs || !options.hide) return edges;

    const linked = new Set(Array.from(positions, (_, i) => `${pairs.src[i]} ${pairs.dst[i]}`));
    const own = describeRelation(graph, links.relation);
    const bareName = (relation: string): string => relation.replace(/^[^:]+:(rev_)?|:[^:]+$/g, "");
    // `exclude` takes the twins too, but a reverse may have kept an edge that its original has lost.
    const hidden = graph.relations.map((name) => {
      const { source, target } = describeRelation(graph, name);
      const isForth = bareName(name) === bareName(own.name) && source === own.source && target === own.target;
      const isBack = bareName(name) === bareName(own.name) && source === own.target && target === own.source;
      const { src, dst, ids } = edges[name];
      const isLink = (_: number, i: number): boolean =>
        (isForth && linked.has(`${src[i]} ${dst[i]}`)) || (isBack && linked.has(`${dst[i]} ${src[i]}`));
      return [name, ids.filter(isLink)] as const;
    });
    return among(graph.isHeterogeneous ? Object.fromEntries(hidden) : hidden[0][1]);
  }
}
