// Draws entries in proportion to their squared budgets, with the sums kept in a tree so that a drawn entry can be
// taken out exactly: Wong and Easton, "An Efficient Method for Weighted Sampling without Replacement" (1980).
//
//   sums:     [1] is the total, and [i] = [2i] + [2i + 1]; [numBlocks + b] is the sum of block b
//   budgets:  | block 0 | block 1 | ...   padded with zeros

import { Random } from "../core/random";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { NONE } from "../graph/graph";

/** The budget of a node that cannot be drawn. Adding to it changes nothing, so updates need no test. */
export const CLOSED: f64 = -Infinity;
/** One cache line of budgets. */
const BLOCK: i32 = 8;
/** Descents that are made in step, so that their reads overlap. */
const BATCH: i32 = 16;

@unmanaged
export class BudgetTree {
  private budgets: Slice<f64>;
  private sums: List<f64>;
  private numBlocks: i32;
  // Of each descent: the node that it has reached, or at last its entry, and what is left of its target.
  private nodes: Ids;
  private targets: Slice<f64>;
  private numAhead: i32;

  static create(): BudgetTree {
    const tree = record<BudgetTree>();
    tree.sums = list<f64>();
    tree.nodes = uninitialized<i32>(BATCH);
    tree.targets = uninitialized<f64>(BATCH);
    return tree;
  }

  /** Sums these budgets, which only `close` may then change. */
  cover(entries: List<f64>): void {
    const numBlocks = entries.length / BLOCK + 1;
    const budgets = entries.reserve(BLOCK);
    const sums = this.sums.reserve(2 * numBlocks);
    budgets.from(entries.length).clear(BLOCK);
    this.budgets = budgets;
    this.numBlocks = numBlocks;
    this.numAhead = 0;
    for (let block = 0; block < numBlocks; block++) sums[numBlocks + block] = BudgetTree.sumBlock(budgets, block);
    for (let i = numBlocks - 1; i > 0; i--) sums[i] = sums[2 * i] + sums[2 * i + 1];
  }

  @inline get total(): f64 {
    return this.sums.data[1];
  }

  /** The total must be positive. An entry that was drawn ahead is as good as a new one, if it is still open. */
  draw(random: Random): i32 {
    while (true) {
      if (this.numAhead === 0) this.drawAhead(random);
      const entry = this.nodes[--this.numAhead];
      if (entry !== NONE && this.budgets[entry] !== CLOSED) return entry;
    }
  }

  private drawAhead(random: Random): void {
    const sums = this.sums.data;
    const numBlocks = this.numBlocks;
    const nodes = this.nodes;
    const targets = this.targets;
    for (let i = 0; i < BATCH; i++) {
      nodes[i] = 1;
      targets[i] = random.unit() * sums[1];
    }
    for (let reach = 1; reach < numBlocks; reach *= 2) {
      for (let i = 0; i < BATCH; i++) {
        const node = nodes[i];
        if (node >= numBlocks) continue;
        const left = sums[2 * node];
        const goRight = i32(targets[i] >= left);
        targets[i] -= reinterpret<f64>(reinterpret<i64>(left) & -(<i64>goRight));
        nodes[i] = 2 * node + goRight;
      }
    }
    for (let i = 0; i < BATCH; i++) {
      const first = (nodes[i] - numBlocks) * BLOCK;
      const target = targets[i];
      let passed = 0;
      let sum: f64 = 0;
      for (let k = 0; k < BLOCK; k += 2) {
        const squares = BudgetTree.squares(this.budgets, first + k);
        sum += f64x2.extract_lane(squares, 0);
        passed += i32(target >= sum);
        sum += f64x2.extract_lane(squares, 1);
        passed += i32(target >= sum);
      }
      // Rounding can carry the target past the end of its block.
      nodes[i] = passed < BLOCK ? first + passed : NONE;
    }
    this.numAhead = BATCH;
  }

  /** Sums are rebuilt from their parts, not reduced, so a huge budget leaves no rounding error behind. */
  close(entry: i32): void {
    const sums = this.sums.data;
    this.budgets[entry] = CLOSED;
    const block = <i32>(<u32>entry / BLOCK);
    let sum = BudgetTree.sumBlock(this.budgets, block);
    for (let node = this.numBlocks + block; node > 1; node >>= 1) {
      sums[node] = sum;
      sum += sums[node ^ 1];
    }
    sums[1] = sum;
  }

  /** Of two entries, with zero for a closed one. */
  @inline private static squares(budgets: Slice<f64>, entry: i32): v128 {
    const open = f64x2.pmax(f64x2.splat(0), v128.load(budgets.address(entry)));
    return f64x2.mul(open, open);
  }

  @inline private static sumBlock(budgets: Slice<f64>, block: i32): f64 {
    const line = budgets.from(block * BLOCK);
    const low = f64x2.add(BudgetTree.squares(line, 0), BudgetTree.squares(line, 2));
    const pair = f64x2.add(low, f64x2.add(BudgetTree.squares(line, 4), BudgetTree.squares(line, 6)));
    return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  }
}
