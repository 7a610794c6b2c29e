// A live graph beside plain lists of all that it was ever given, from which the same graph can be built from scratch.
import { Graph, LiveGraph } from "hopkit";
import { range } from "../support/distribution";
import { endsOf, mapValues } from "../support/graphs";

export const RELATIONS = {
  "user:rates:item": { attributes: ["w", "t"] },
  "user:follows:user": { attributes: ["w"] },
  "item:like:item": { attributes: ["t"], undirected: true },
};

export class Model {
  nodes = { user: [], item: [] };
  edges = Object.fromEntries(Object.keys(RELATIONS).map((relation) => [relation, []]));

  /** `reverses` is "none", "generated", or "reweighted" for generated ones that start with weights of their own. */
  constructor(reverses) {
    this.reverses = reverses;
  }

  start() {
    for (const edge of this.edges["user:rates:item"]) edge.reverseWeight = edge.w + 1;
    this.live = new LiveGraph(this.build());
  }

  /** Users have labels, and items do not. */
  addNodes(type, nodes) {
    const ids = range(nodes.length).map((i) => this.nodes[type].length + i);
    this.nodes[type].push(...nodes);
    const attributes = { born: nodes.map(({ born }) => born) };
    const given = type === "user" ? nodes.map(({ label }) => label) : nodes.length;
    return [ids, this.live?.addNodes(given, { type, attributes })];
  }

  present(type) {
    return range(this.nodes[type].length).filter((id) => !this.nodes[type][id].isRemoved);
  }

  idOf(label) {
    const id = this.nodes.user.findIndex((node) => node.label === label && !node.isRemoved);
    return id >= 0 ? id : this.nodes.user.push({ label, born: Number.NaN }) - 1;
  }

  /** An end is an id or a user's label. */
  addEdges(relation, edges) {
    const ids = range(edges.length).map((i) => this.edges[relation].length + i);
    const number = (end) => (typeof end === "string" ? this.idOf(end) : end);
    for (const edge of edges) this.edges[relation].push({ ...edge, src: number(edge.src), dst: number(edge.dst) });
    return [ids, this.live?.addEdges(columnsOf(relation, edges), relation)];
  }

  removeEdges(relation, ids, byReverse) {
    for (const id of ids) this.edges[relation][id].isRemoved = true;
    const isTurned = byReverse && this.reverses !== "none" && !RELATIONS[relation].undirected;
    this.live.removeEdges(ids, isTurned ? `rev_${relation.split(":")[1]}` : relation);
  }

  removeNodes(type, ids) {
    for (const id of ids) Object.assign(this.nodes[type][id], { isRemoved: true, born: Number.NaN });
    for (const [relation, edges] of Object.entries(this.edges)) {
      const [source, target] = endsOf(relation);
      for (const edge of edges)
        edge.isRemoved ||= (source === type && ids.includes(edge.src)) || (target === type && ids.includes(edge.dst));
    }
    this.live.removeNodes(ids, type);
  }

  labelsOf(type) {
    return this.nodes[type].map(({ label, isRemoved }, id) => (isRemoved ? "" : (label ?? String(id))));
  }

  build() {
    let graph = Graph.fromRelations(
      mapValues(this.edges, (edges, relation) => ({
        ...columnsOf(relation, edges),
        undirected: RELATIONS[relation].undirected,
      })),
      {
        addReverse: this.reverses !== "none",
        numNodes: mapValues(this.nodes, ({ length }) => length),
        labels: { user: this.nodes.user.map(({ label, isRemoved }, id) => (isRemoved ? `gone ${id}` : label)) },
        nodeAttributes: mapValues(this.nodes, (nodes) => ({ born: nodes.map(({ born }) => born) })),
      },
    );
    if (this.reverses === "reweighted") {
      const w = this.edges["user:rates:item"].map((edge) => edge.reverseWeight ?? edge.w);
      graph = graph.withAttributes({ edges: { rev_rates: { w } } });
    }
    return graph.withoutEdges(
      mapValues(this.edges, (edges) => range(edges.length).filter((id) => edges[id].isRemoved)),
    );
  }
}

function columnsOf(relation, edges) {
  const column = (name) => edges.map((edge) => edge[name]);
  const attributes = Object.fromEntries(RELATIONS[relation].attributes.map((name) => [name, column(name)]));
  return { src: column("src"), dst: column("dst"), attributes };
}
