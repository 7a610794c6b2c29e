// What code outside src/paged may do with a paged graph. It imports none of that folder, so bundles need not hold it.
import type { Layout } from "./layout.js";
import type { Standing } from "./standing.js";

/** What another thread needs to open the same file. It survives `postMessage`. */
export interface Reopening {
  readonly source: { path: string } | { href: string } | { blob: Blob };
  readonly headers: Record<string, string> | undefined;
  readonly memory: number;
  /** Tells the file from any that has replaced it. */
  readonly salt: bigint;
}

export interface PagedAccess {
  readonly layout: Layout;
  readonly reopening: Reopening;
  checkOpen(): void;
  sample(
    sampler: "neighbors" | "hgt" | "links",
    roots: unknown,
    options: unknown,
    standing?: Standing,
  ): Promise<unknown>;
  /** As `Store`'s. */
  forget(part: string): void;
}

export const pagedGraphs = new WeakMap<object, PagedAccess>();
