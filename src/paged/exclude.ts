// The `exclude` option on a paged graph, whose windows drop those edges as they read them.
import { Keep, Need } from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { type IdsByRelation, listExcluded } from "../graph/exclusion.js";
import type { Relation } from "../graph/layout.js";
import { findReverses, originalOf, withMirrors } from "../graph/reverses.js";
import { linkKernels, pagedKernels } from "../kernels.js";
import type { Excluded } from "../subgraphs/exclude.js";
import type { PagedStore } from "./store.js";
import { PagedCall } from "./window.js";

const TARGETS_AT_A_TIME = 2 ** 16;

/** Some edges of one relation. A relation may have several such lists. */
type Listed = [relation: number, ids: Int32Array];

/** By the checked ids, which all of a loader's batches share. */
const listings = new WeakMap<IdsByRelation, Promise<Listed[]>>();

function writeSet(
  call: PagedCall,
  listed: Listed[],
  keep: <Result>(allocate: () => Result) => Result,
): Address<"PairSet"> {
  const count = listed.reduce((sum, [, { length }]) => sum + length, 0);
  const [relations, ids] = [call.allocate(Int32Array, count), call.allocate(Int32Array, count)];
  let first = 0;
  for (const [relation, own] of listed) {
    call.view(Int32Array, relations, count).fill(relation, first, first + own.length);
    call.view(Int32Array, ids, count).set(own, first);
    first += own.length;
  }
  return keep(() => call.kernels(linkKernels).createPairSet(relations, ids, ABSENT, count, false));
}

/** The file has no index of ids, so this reads the whole relation to find where the edges lie, and then their twins. */
async function listTwins(store: PagedStore, family: Relation[], ids: Int32Array): Promise<Listed[]> {
  const [relation] = family;
  const members = withMirrors(family);
  const twins: Listed[] = [];
  await PagedCall.run(store, async (outer) => {
    const excluded = outer.step(() => writeSet(outer, [[relation.index, ids]], (allocate) => allocate()));
    for (let first = 0; first < relation.target.count; first += TARGETS_AT_A_TIME) {
      const targets = new Int32Array(Math.min(TARGETS_AT_A_TIME, relation.target.count - first)).map(
        (_, i) => first + i,
      );
      await PagedCall.run(store, async (call) => {
        const kernels = call.kernels(pagedKernels);
        call.step(() => call.want(call.meet(relation.target, call.copyIn(targets), targets.length), targets.length));
        await call.readWindow({
          need: (it) => (it === relation ? Need.Edges : Need.Nothing),
          keep: Keep.Excluded,
          excluded,
        });
        const found = call.step(() => call.copyList(Int32Array, kernels.wantEndsOfEdges(call.window)));
        if (found.length === 0) return;
        await call.readWindow({
          need: ({ index }) => (members.has(index) ? Need.Edges : Need.Nothing),
          keep: Keep.AllowedAmongMet,
        });
        call.step(() => {
          const exclusion = listExcluded(call, Object.assign([], { [relation.index]: found }));
          for (const member of members)
            twins.push([member, call.copyList(Int32Array, kernels.listExcludedIds(call.graph, exclusion, member))]);
        });
      });
    }
  });
  return twins;
}

async function listAll(call: PagedCall, given: IdsByRelation): Promise<Listed[]> {
  const { layout, store } = call;
  const listed: Listed[] = [];
  for (const [index, ids] of given.entries()) {
    if (!ids?.length) continue;
    const original = originalOf(layout, layout.relations[index]);
    for (const member of withMirrors([original])) listed.push([member, ids]);
    const reverses = findReverses(call, original);
    if (reverses.length > 0) listed.push(...(await listTwins(store, [original, ...reverses], ids)));
  }
  return listed;
}

/** The set that windows take, and the relations that it has edges of. */
export async function prepareExcluded(
  call: PagedCall,
  given: Excluded,
): Promise<{ excluded: Address<"PairSet"> | undefined; excluding: ReadonlySet<number> }> {
  if (!given) return { excluded: undefined, excluding: new Set() };
  const listing = listings.get(given.checked) ?? listAll(call, given.checked);
  listings.set(given.checked, listing);
  // A read that failed may succeed for the next batch.
  listing.catch(() => listings.delete(given.checked));
  const listed = await listing;
  return {
    excluded: call.step(() => given.prepare<"PairSet">(call, "set", (_, keep) => writeSet(call, listed, keep))),
    excluding: new Set(listed.map(([relation]) => relation)),
  };
}
