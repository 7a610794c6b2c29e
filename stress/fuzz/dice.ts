// Random choices. fast-check makes and shrinks those that shape a call; long arrays are filled from one such choice.
import fc from "fast-check";
import { seededRandom } from "../../src/bench/random.js";

const DRAWS = 2 ** 30;
const BLOCK_SIZES = [4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 16384];

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Low draws give the simplest choices, since those are what shrinking tries. */
export class Dice {
  constructor(readonly unit: () => number) {}

  static of(draw: fc.GeneratorValue): Dice {
    return new Dice(() => draw(fc.nat, DRAWS - 1) / DRAWS);
  }

  /** Dice for many throws, which fast-check sees as one. */
  bulk(): Dice {
    return new Dice(seededRandom(this.below(DRAWS)));
  }

  below(bound: number): number {
    return Math.floor(this.unit() * bound);
  }

  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  chance(probability = 0.5): boolean {
    return this.unit() >= 1 - probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  maybe<Value>(make: () => Value, probability = 0.5): Value | undefined {
    return this.chance(probability) ? make() : undefined;
  }

  /** Mostly small, and otherwise at or beside one of the kernels' block sizes. */
  size(most: number): number {
    const kind = this.unit();
    if (kind < 0.45) return this.below(Math.min(most, 12) + 1);
    if (kind < 0.7) return this.below(Math.min(most, 100) + 1);
    const blocks = BLOCK_SIZES.filter((size) => size < most);
    if (kind < 0.95 && blocks.length > 0) return this.pick(blocks) + this.between(-1, 1);
    return this.below(most + 1);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const { unit } = this.bulk();
    return items
      .map((item) => ({ item, key: unit() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  }

  seed(): number | undefined {
    return this.pick([0, undefined, -1, Number.MAX_SAFE_INTEGER, -Number.MAX_SAFE_INTEGER, this.below(DRAWS)]);
  }
}
