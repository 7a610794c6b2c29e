// Negatives for a paged graph, in rounds: candidates are proposed for the negatives that still wait, a window is read
// to judge them by the rules of links/negatives.ts, and those that pass are taken. For a kept node that hardly anything
// passes for, every node is proposed once.
import { PairSet } from "../core/pair-set";
import { Random } from "../core/random";
import { List, list } from "../engine/list";
import { record, Slice } from "../engine/slice";
import { NONE } from "../graph/graph";
import { Links } from "../links/links";
import { Corrupt, drawsSource } from "../links/negatives";
import { PagedFile } from "./file";

@unmanaged
export class Proposals {
  /** The pairs that have no drawn end yet. */
  waiting: List<i32>;
  // By candidate. Ids count within their types.
  src: List<i32>;
  dst: List<i32>;
  times: List<f64>;
  hasDrawnSource: List<u8>;
  private pairs: List<i32>;
  /** The nodes that have passed, of all that were proposed for the first waiting pair. */
  private passed: List<i32>;
  private file: PagedFile;
  private links: Links;
  private given: PairSet;
  private avoided: PairSet;
  private random: Random;

  static create(
    file: PagedFile,
    links: Links,
    corrupt: Corrupt,
    given: PairSet,
    avoided: PairSet,
    seed: f64,
  ): Proposals {
    const proposals = record<Proposals>();
    proposals.waiting = list<i32>();
    proposals.src = list<i32>();
    proposals.dst = list<i32>();
    proposals.times = list<f64>();
    proposals.hasDrawnSource = list<u8>();
    proposals.pairs = list<i32>();
    proposals.passed = list<i32>();
    proposals.file = file;
    proposals.links = links;
    proposals.given = given;
    proposals.avoided = avoided;
    proposals.random = Random.seeded(seed);
    for (let pair = links.count; pair < links.numPairs; pair++) {
      const isSource = drawsSource(corrupt, proposals.random);
      links.hasDrawnSource[pair - links.count] = u8(isSource);
      links.src[pair] = isSource ? NONE : links.src[links.linkOf(pair)];
      links.dst[pair] = isSource ? links.dst[links.linkOf(pair)] : NONE;
      proposals.waiting.push(pair);
    }
    return proposals;
  }

  /** Proposes `tries` random nodes for each waiting pair, until there are `most`. */
  proposeRandom(tries: i32, most: i32): void {
    this.clear();
    for (let i = 0; i < min(this.waiting.length, most / tries); i++) {
      const pair = this.waiting.data[i];
      const ends = this.file.relations[this.links.relation];
      const count = this.file.types[this.isSource(pair) ? ends.sourceType : ends.targetType].count;
      for (let k = 0; k < tries; k++) this.propose(pair, this.random.below(count));
    }
  }

  /** Proposes the ids [first, last) for the first waiting pair. */
  proposeRange(first: i32, last: i32): void {
    this.clear();
    for (let id = first; id < last; id++) this.propose(this.waiting.data[0], id);
  }

  takeRandom(hasPassed: Slice<u8>): void {
    for (let i = 0; i < this.pairs.length; i++)
      if (hasPassed[i] && this.isWaiting(this.pairs.data[i])) this.fill(this.pairs.data[i], this.drawnOf(i));
    this.dropFilled();
  }

  takeRange(hasPassed: Slice<u8>): void {
    for (let i = 0; i < this.pairs.length; i++) if (hasPassed[i]) this.passed.push(this.drawnOf(i));
  }

  /** Draws among the nodes that have passed, for each waiting pair that keeps what the first does. False if none has. */
  drawFromPassed(): bool {
    const passed = this.passed;
    if (passed.length === 0) return false;
    const links = this.links;
    const first = this.waiting.data[0];
    const source = links.src[first];
    const target = links.dst[first];
    for (let i = 0; i < this.waiting.length; i++) {
      const pair = this.waiting.data[i];
      if (links.src[pair] === source && links.dst[pair] === target && this.timeOf(pair) === this.timeOf(first))
        this.fill(pair, passed.data[this.random.below(passed.length)]);
    }
    passed.length = 0;
    this.dropFilled();
    return true;
  }

  private propose(pair: i32, id: i32): void {
    const isSource = this.isSource(pair);
    const source = isSource ? id : this.links.src[pair];
    const target = isSource ? this.links.dst[pair] : id;
    if (this.given.has(source, target, this.timeOf(pair)) || this.avoided.has(source, target)) return;
    this.src.push(source);
    this.dst.push(target);
    this.times.push(this.timeOf(pair));
    this.hasDrawnSource.push(u8(isSource));
    this.pairs.push(pair);
  }

  private clear(): void {
    this.src.length = this.dst.length = this.times.length = this.hasDrawnSource.length = this.pairs.length = 0;
  }

  private isSource(pair: i32): bool {
    return this.links.hasDrawnSource[pair - this.links.count] !== 0;
  }

  private isWaiting(pair: i32): bool {
    return this.links.src[pair] === NONE || this.links.dst[pair] === NONE;
  }

  private timeOf(pair: i32): f64 {
    return this.links.times.exists ? this.links.times[this.links.linkOf(pair)] : 0;
  }

  private drawnOf(candidate: i32): i32 {
    return this.hasDrawnSource.data[candidate] ? this.src.data[candidate] : this.dst.data[candidate];
  }

  private fill(pair: i32, id: i32): void {
    const ends = this.isSource(pair) ? this.links.src : this.links.dst;
    ends[pair] = id;
  }

  private dropFilled(): void {
    const waiting = this.waiting;
    const count = waiting.length;
    waiting.length = 0;
    for (let i = 0; i < count; i++) if (this.isWaiting(waiting.data[i])) waiting.push(waiting.data[i]);
  }
}

export function createProposals(
  file: PagedFile,
  links: Links,
  corrupt: Corrupt,
  given: PairSet,
  avoided: PairSet,
  seed: f64,
): Proposals {
  return Proposals.create(file, links, corrupt, given, avoided, seed);
}

export function proposeRandom(proposals: Proposals, tries: i32, most: i32): void {
  proposals.proposeRandom(tries, most);
}

export function takeRandom(proposals: Proposals, hasPassed: Slice<u8>): void {
  proposals.takeRandom(hasPassed);
}

export function proposeRange(proposals: Proposals, first: i32, last: i32): void {
  proposals.proposeRange(first, last);
}

export function takeRange(proposals: Proposals, hasPassed: Slice<u8>): void {
  proposals.takeRange(hasPassed);
}

export function drawFromPassed(proposals: Proposals): bool {
  return proposals.drawFromPassed();
}
