// Draws negatives on a paged graph, in the rounds that assembly/paged/negatives.ts describes.
import * as records from "../engine/boundary.js";
import type { Address } from "../engine/records.js";
import type { CallTime } from "../graph/times.js";
import { pagedKernels } from "../kernels.js";
import { corruptCode, type Negatives, noNegative, pairSet, writeNegativeOptions } from "../links/negatives.js";
import { PagedCall } from "./window.js";

const MOST_CANDIDATES = 2 ** 16;

/** For each candidate, whether it may be a negative. A window of its own keeps them out of the sample's. */
function judge(
  outer: PagedCall,
  links: records.Links,
  proposals: records.Proposals,
  negatives: Negatives,
  time: CallTime | undefined,
): Promise<Uint8Array> {
  const relation = outer.layout.relations[links.relation];
  const [src, dst] = [proposals.src, proposals.dst].map((list) => outer.copyList(Int32Array, list));
  const count = src.length;
  const hasOwnTimes = time !== undefined && time.until === undefined;
  return PagedCall.run(outer.store, async (call) => {
    const candidates = call.step(() => {
      const [sources, targets] = [call.copyIn(src), call.copyIn(dst)];
      call.meet(relation.source, sources, count);
      call.meet(relation.target, targets, count);
      if (negatives.filter) call.want(targets, count);
      if (negatives.filter && hasOwnTimes && relation.mirror === relation.index) call.want(sources, count);
      return call.write(records.Links, {
        ...links,
        count,
        numNegatives: 0,
        src: sources,
        dst: targets,
        hasDrawnSource: call.copyIn(outer.copyList(Uint8Array, proposals.hasDrawnSource)),
        times: hasOwnTimes ? call.copyIn(outer.copyList(Float64Array, proposals.times)) : undefined,
      });
    });
    await call.readWindow({
      need: (other) => (other === relation ? records.Need.Edges : records.Need.Nothing),
      keep: records.Keep.AllowedAmongMet,
      attributes: time?.names ?? [],
    });
    await call.readNodeValues(time?.names ?? []);
    const removed = await call.readRemoved();
    return call.step(() => {
      const options = writeNegativeOptions(
        call,
        relation,
        { ...negatives, given: undefined, avoided: undefined },
        time,
      );
      const hasPassed = call.kernels(pagedKernels).judgeNegatives(call.graph, candidates, options, removed);
      return call.copyOut(Uint8Array, hasPassed, count);
    });
  });
}

/** Fills in the rows after the links, whose ids still count within their types. */
export async function drawPagedNegatives(
  call: PagedCall,
  links: Address<"Links">,
  negatives: Negatives,
  seed: number,
  time: CallTime | undefined,
): Promise<void> {
  const kernels = call.kernels(pagedKernels);
  const found = call.read(records.Links, links);
  const relation = call.layout.relations[found.relation];
  const proposals = call.step(() => {
    const [given, avoided] = [negatives.given, negatives.avoided].map((pairs) => pairSet(call, relation, pairs));
    return kernels.createProposals(call.store.file, links, corruptCode(negatives), given, avoided, seed);
  });
  const lists = call.read(records.Proposals, proposals);
  const runRound = async (propose: () => void, take: typeof kernels.takeRandom): Promise<void> => {
    call.step(propose);
    const hasPassed = await judge(call, found, lists, negatives, time);
    call.step(() => take(proposals, call.copyIn(hasPassed)));
  };

  for (let tries = 1, numTried = 0; ; ) {
    const { 0: pair, length: numWaiting } = call.viewList(Int32Array, lists.waiting);
    if (numWaiting === 0) return;
    const negative = pair - found.count;
    const isSource = call.view(Uint8Array, found.hasDrawnSource, negative + 1)[negative] === 1;
    const { count } = isSource ? relation.source : relation.target;
    // Once the retries have cost as much as judging every node would, every node is judged.
    if (numTried < count) {
      await runRound(() => kernels.proposeRandom(proposals, tries, MOST_CANDIDATES), kernels.takeRandom);
      const numProposedFor = Math.min(numWaiting, MOST_CANDIDATES / tries);
      const isHard = 2 * (numWaiting - call.viewList(Int32Array, lists.waiting).length) < numProposedFor;
      if (isHard && tries > 16) numTried += numProposedFor * tries;
      // More tries each leave room for fewer negatives, so easy ones that have not had a turn get few.
      tries = isHard || numProposedFor === numWaiting ? Math.min(4 * tries, MOST_CANDIDATES) : Math.ceil(tries / 4);
      continue;
    }
    for (let first = 0; first < count; first += MOST_CANDIDATES)
      await runRound(
        () => kernels.proposeRange(proposals, first, Math.min(first + MOST_CANDIDATES, count)),
        kernels.takeRange,
      );
    if (!call.step(() => kernels.drawFromPassed(proposals))) throw noNegative(call, links, negatives, negative, time);
    [tries, numTried] = [1, 0];
  }
}
