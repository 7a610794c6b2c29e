// Places a sample's nodes on one ring per hop, each near the node that led to it.
import type { DrawnSample } from "../protocol.js";

export interface Place {
  angle: number;
  /** The node that this one hangs from, or -1 for the root. */
  parent: number;
  isLeaf: boolean;
}

export function radialLayout({ nodes, edges }: DrawnSample): Place[] {
  const places = nodes.map((): Place => ({ angle: 0, parent: -1, isLeaf: true }));
  for (const [source, target] of edges) {
    const { parent } = places[source];
    const isNearer = parent < 0 || nodes[target].hop > nodes[parent].hop;
    if (nodes[target].hop < nodes[source].hop && isNearer) places[source].parent = target;
  }
  const children = nodes.map((): number[] => []);
  for (let node = 1; node < nodes.length; node++) children[Math.max(0, places[node].parent)].push(node);

  // Every leaf has a ray to itself, which leaves room for its label.
  const numLeaves = children.filter((list) => list.length === 0).length;
  let leavesPlaced = 0;
  const place = (node: number): number => {
    const angles = children[node].map(place);
    places[node].isLeaf = angles.length === 0;
    places[node].angle = places[node].isLeaf
      ? (2 * Math.PI * (leavesPlaced++ + 0.5)) / numLeaves
      : (angles[0] + angles[angles.length - 1]) / 2;
    return places[node].angle;
  };
  place(0);
  return places;
}
