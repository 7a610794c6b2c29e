import { HopkitError } from "hopkit";
import type { Dataset } from "./datasets.js";

export interface Root {
  type: string;
  /** Just the one. */
  ids: Int32Array;
  /** The same, as the samplers that go by type take it. */
  byType: Int32Array | Record<string, Int32Array>;
}

/** Tries the text as it was typed first, since a label may have spaces at its ends, or capitals. */
export function findRoot({ graph, senses }: Dataset, type: string, typed: string): Root {
  const trimmed = typed.trim();
  for (const label of [typed, trimmed, trimmed.toLowerCase()]) {
    try {
      const ids = graph.idsOf([label], type);
      return { type, ids, byType: graph.isHeterogeneous ? { [type]: ids } : ids };
    } catch (error) {
      if (!(error instanceof HopkitError)) throw error;
    }
  }
  const hint = senses ? " Try a dictionary form, such as “ice cream”." : "";
  throw new Error(`This graph has no ${type} “${trimmed}”.${hint}`);
}
