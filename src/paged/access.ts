// Opens a paged file for a loader: on the calling thread, and again on each of its workers.
import { HopkitError } from "../errors.js";
import type { PagedAccess, Reopening } from "../graph/paged-access.js";
import { PAGED_SAMPLERS } from "./samplers.js";
import { openSource } from "./source.js";
import { PagedStore } from "./store.js";

/** In a form that later changes to a URL, or of the working folder, do not reach. */
export function pinSource(source: string | URL | Blob): Reopening["source"] {
  if (typeof source !== "string") return source instanceof URL ? { href: source.href } : { blob: source };
  const path = globalThis.process?.getBuiltinModule?.("node:path");
  return { path: path?.resolve(source) ?? source };
}

export function accessTo(store: PagedStore, opened: Omit<Reopening, "salt">): PagedAccess {
  return {
    layout: store.layout,
    reopening: { ...opened, salt: store.header.salt },
    checkOpen: () => store.pages.checkOpen(),
    sample: (sampler, roots, options, standing) => PAGED_SAMPLERS[sampler](store, roots, options, standing),
    forget: (part) => store.pages.memory.owner.forget(part),
  };
}

export async function reopen(reopening: Reopening): Promise<PagedAccess> {
  const { source, headers, memory, salt } = reopening;
  const place = "path" in source ? source.path : "href" in source ? new URL(source.href) : source.blob;
  const store = await PagedStore.open(await openSource(place, { headers }), memory, undefined);
  if (store.header.salt === salt) return accessTo(store, reopening);
  await store.pages.close();
  throw new HopkitError(
    "INVALID_FILE",
    `${store.pages.source.name} has been replaced since it was opened, so a loader's worker cannot read the same graph`,
  );
}
