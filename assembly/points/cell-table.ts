// Numbers the cells of a grid as they are first met, in a hash table. A cell's corner is its place in the grid, in whole
// float64s. A corner near the first point's is packed in one word, its key. A far one has a hash for a key, and is kept beside it.
import { Random } from "../core/random";
import { discard } from "../core/staging";
import { release } from "../engine/host";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { NO_ROW } from "./cloud";

/** From here up to twice this, the low bits of a float64 are an integer. */
const TWO_TO_52: f64 = 4503599627370496;
/** Past this, float64 cannot tell a cell from the next. */
const LARGEST_CORNER: f64 = 9007199254740991;
/** Makes a key negative. */
const FAR: i64 = i64.MIN_VALUE;
/** The table starts with room for the cells that have this many coordinates, and doubles. */
const FIRST_COORDINATES: i32 = 3 << 17;

@unmanaged
export class CellTable {
  dim: i32;
  count: i32;
  capacity: i32;
  /** The cells of earlier clouds count as absent, so a batch never clears the table. */
  firstCell: i32;
  /** By cell. */
  keys: Slice<i64>;
  /** One more than a cell's number. */
  slots: Ids;
  private slotBits: i32;
  /** By cell, `dim` each, but written only for far cells. */
  private corners: Slice<f64>;
  private axisBits: i32;
  /** By axis: what makes a near corner's low bits its part of the key. */
  private shifts: Slice<f64>;

  static create(dim: i32, mostCells: i32): CellTable {
    const table = record<CellTable>();
    table.dim = dim;
    table.axisBits = min(63 / dim, 32);
    table.shifts = zeros<f64>(dim);
    table.resize(max(2, min(mostCells, FIRST_COORDINATES / dim)));
    return table;
  }

  resize(capacity: i32): void {
    release(this.slots.address(0));
    this.keys = this.moved(this.keys, 1, capacity);
    this.corners = this.moved(this.corners, this.dim, capacity);
    this.capacity = capacity;
    this.slotBits = 33 - clz<i32>(capacity - 1);
    this.slots = zeros<i32>(1 << this.slotBits);
    for (let cell = this.firstCell; cell < this.count; cell++) {
      let slot = slotOf(this.keys[cell], this.slotBits);
      while (this.slots[slot] > 0) slot = nextSlot(slot, this.slotBits);
      this.slots[slot] = cell + 1;
    }
  }

  /** A larger array in place of one that has `width` values for each cell. */
  moved<T>(old: Slice<T>, width: i32, capacity: i32): Slice<T> {
    const fresh = uninitialized<T>(<f64>width * capacity);
    fresh.copyFrom(old, width * this.count);
    release(old.address(0));
    return fresh;
  }

  /** Until there is a cell, any corner may become the centre of the near ones. */
  centreOn(corner: Slice<f64>): void {
    const half = <f64>((i64(1) << this.axisBits) >> 1);
    for (let d = 0; d < this.dim; d++) this.shifts[d] = TWO_TO_52 + half - (abs(corner[d]) < TWO_TO_52 ? corner[d] : 0);
  }

  /** Writes each corner's key, which is negative if it is not near. */
  pack(corners: Slice<f64>, stride: i32, count: i32, keys: Slice<i64>): void {
    const dim = this.dim;
    const bits = this.axisBits;
    const shifts = this.shifts;
    if (dim === 3) {
      packThree(corners, stride, count, keys, shifts[0], shifts[1], shifts[2]);
      return;
    }
    for (let i = 0; i < count; i++, corners = corners.from(stride)) {
      let key: i64 = 0;
      for (let d = 0; d < dim && key >= 0; d++) {
        const part = lowBits(corners[d] + shifts[d]);
        key = part >>> bits ? FAR : (key << bits) | part;
      }
      keys[i] = key;
    }
  }

  /** Writes each key's first slot, and brings that into the cache. */
  fetch(keys: Slice<i64>, count: i32, out: Ids): void {
    const slots = this.slots;
    let sum = 0;
    for (let i = 0, bits = this.slotBits; i < count; i++) {
      const slot = slotOf(keys[i], bits);
      out[i] = slot;
      sum += slots[slot];
    }
    discard(sum);
  }

  /** Turns those slots into cells, from `i` up to the first key that is not near. Returns where it stopped. */
  findNear(keys: Slice<i64>, i: i32, end: i32, cells: Ids): i32 {
    const known = this.keys;
    const slots = this.slots;
    let count = this.count;
    while (i < end) {
      const key = keys[i];
      if (key < 0) break;
      const slot = slots.from(cells[i]);
      const entry = slot[0];
      // Whether a cell is new cannot be predicted, so an empty slot leads to the next cell, which is given the key beforehand.
      known[count] = key;
      const cell = select<i32>(entry - 1, count, entry > this.firstCell);
      if (known[cell] !== key) {
        cells[i] = nextSlot(cells[i], this.slotBits);
        continue;
      }
      slot[0] = cell + 1;
      count += i32(cell === count);
      cells[i++] = cell;
    }
    this.count = count;
    return i;
  }

  /** The cell of any other corner, or NO_ROW if it cannot have one. */
  findFar(corner: Slice<f64>): i32 {
    const dim = this.dim;
    let key: i64 = 0;
    for (let d = 0; d < dim; d++) {
      if (!(abs(corner[d]) <= LARGEST_CORNER)) return NO_ROW;
      // Adding zero turns -0 into 0.
      key = Random.mix(key + reinterpret<i64>(corner[d] + 0)) | FAR;
    }
    let slot = slotOf(key, this.slotBits);
    for (; this.slots[slot] > this.firstCell; slot = nextSlot(slot, this.slotBits)) {
      const cell = this.slots[slot] - 1;
      let numSame = 0;
      while (this.keys[cell] === key && numSame < dim && this.corners[cell * dim + numSame] === corner[numSame])
        numSame++;
      if (numSame === dim) return cell;
    }
    this.keys[this.count] = key;
    this.corners.from(this.count * dim).copyFrom(corner, dim);
    this.slots[slot] = ++this.count;
    return this.count - 1;
  }
}

/** How far a float is above 2^52. For one that is below, or is not a number, the result has high bits. */
function lowBits(value: f64): i64 {
  return reinterpret<i64>(value) ^ reinterpret<i64>(TWO_TO_52);
}

function packThree(corners: Slice<f64>, stride: i32, count: i32, keys: Slice<i64>, a: f64, b: f64, c: f64): void {
  for (const end = keys.from(count); keys !== end; keys = keys.from(1), corners = corners.from(stride)) {
    const x = lowBits(corners[0] + a);
    const y = lowBits(corners[1] + b);
    const z = lowBits(corners[2] + c);
    keys[0] = x | (y << 21) | (z << 42);
    if ((x | y | z) >>> 21) keys[0] = FAR;
  }
}

function slotOf(key: i64, bits: i32): i32 {
  return <i32>((<u64>(key ^ (key >>> 31)) * 0x9e3779b97f4a7c15) >> (64 - bits));
}

function nextSlot(slot: i32, bits: i32): i32 {
  return (slot + 1) & ((1 << bits) - 1);
}
