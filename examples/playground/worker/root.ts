// Finds the node that a visitor means.
import { type Graph, HopkitError } from "hopkit";
import { nearest } from "../../../src/check/suggest.js";

const NUM_NEAR_MATCHES = 4;
/** The share of a label's letters that a near match may differ in. */
const TOLERANCE = 0.34;
/** Near matches take a pass over the labels, so a larger graph is searched only so far. */
const MOST_SEARCHED = 500_000;

export interface Root {
  type: string;
  /** Just the one. */
  ids: Int32Array;
  /** The same, as the samplers that go by type take it. */
  byType: Int32Array | Record<string, Int32Array>;
}

export function rootOf({ isHeterogeneous }: Pick<Graph, "isHeterogeneous">, type: string, id: number): Root {
  const ids = Int32Array.of(id);
  return { type, ids, byType: isHeterogeneous ? { [type]: ids } : ids };
}

const fold = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** By fewest edits, and then by the longest common start, which puts "dog" before "dogy" and "togs" for "dogs". */
function nearMatches(typed: string, labels: string[]): string[] {
  const shared = (label: string): number => `${fold(label)}\0`.split("").findIndex((letter, i) => letter !== typed[i]);
  const near = labels
    .filter((label) => Math.abs(label.length - typed.length) <= 2 && nearest(typed, [label], TOLERANCE) !== undefined)
    .sort((a, b) => shared(b) - shared(a) || a.length - b.length);
  const best = Array.from({ length: Math.min(NUM_NEAR_MATCHES, near.length) }, () =>
    near.splice(near.indexOf(nearest(typed, near) as string), 1),
  );
  return best.flat();
}

const searchedLabels = (graph: Graph, type: string): string[] =>
  graph.labelsOf(
    new Int32Array(Math.min(graph.numNodes(type), MOST_SEARCHED)).map((_, id) => id),
    type,
  );

/** The ids that the text may mean. Capitals, accents and outer spaces count only where they tell two labels apart. */
export function matching(graph: Graph, type: string, typed: string): number[] {
  const exact = graph.findIds([typed, typed.trim()], type).find((id) => id >= 0);
  if (exact !== undefined) return [exact];
  const folded = fold(typed);
  return searchedLabels(graph, type).flatMap((label, id) => (fold(label) === folded ? id : []));
}

/** An error is for the field `option`, and offers near matches. */
export function findNode(graph: Graph, type: string, typed: string, option: string): Root {
  const ids = matching(graph, type, typed).slice(0, NUM_NEAR_MATCHES);
  if (ids.length === 1) return rootOf(graph, type, ids[0]);
  const near = ids.length > 0 ? graph.labelsOf(ids, type) : nearMatches(fold(typed), searchedLabels(graph, type));
  const text = `this graph has no ${type} “${typed.trim()}”${near.length > 0 ? ". Did you mean one of these?" : ""}`;
  throw new HopkitError("INVALID_ARGUMENT", text, { option, settledBy: near.map((value) => ({ option, value })) });
}
