import { Random } from "../core/random";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { permuteRange } from "../shuffle/permutation";
import { AliasTable } from "../walks/alias";
import { Row } from "./gradient";

/** Trained vectors are seldom longer than 20, while those of a run that diverges grow without bound. */
const LONGEST_VECTOR: f64 = 1000;

/** Skip-gram's two matrices. A node's rows are not touched until a walk reaches it. */
@unmanaged
export class Model {
  numNodes: i32;
  dim: i32;
  stride: i32;
  /** The embeddings. */
  inputs: Row;
  outputs: Row;
  isAdmitted: Slice<u8>;
  /** How often each node is in the walks that were counted. */
  counts: Slice<f64>;
  /** For each part, the odds of its negatives. */
  noise: AliasTable;
  /** Each part is a stretch of rows, which one thread at a time may change. */
  numParts: i32;
  /** With several parts, nodes are dealt to rows at random, so that each part is a fair sample. */
  rows: Ids;

  @inline rowOf(node: i32): i32 {
    return this.rows.exists ? this.rows[node] : node;
  }

  startOf(part: i32): i32 {
    return <i32>((<i64>part * this.numNodes) / this.numParts);
  }

  @inline input(node: i32): Row {
    return this.inputs.from(node * this.stride);
  }

  @inline output(node: i32): Row {
    return this.outputs.from(node * this.stride);
  }

  admit(node: i32, random: Random): void {
    if (this.isAdmitted[node]) return;
    this.isAdmitted[node] = 1;
    this.output(node).clear(this.stride);
    // Uniform within 1 / dim of zero.
    const input = this.input(node);
    const dim = this.dim;
    const scale = f32x4.splat(1 / (<f32>dim * 2147483648.0));
    random.fill(changetype<Slice<u32>>(input), this.stride);
    for (let at = input.address(0), end = input.address(dim); at < end; at += 16)
      v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(v128.load(at)), scale));
    input.from(dim).clear(this.stride - dim);
  }

  /** NaN if the node's vector has diverged. */
  lengthOf(node: i32): f64 {
    const input = this.input(node);
    let sum: f64 = 0;
    for (let i = 0; i < this.dim; i++) sum += <f64>input[i] * input[i];
    return sum < LONGEST_VECTOR * LONGEST_VECTOR ? sqrt(sum) : NaN;
  }
}

/** It starts at a cache line, so that rows of a usual length span no more lines than they must. */
function matrix(count: f64): Row {
  return changetype<Row>(uninitialized<f32>(count + 16).address(15) & ~63);
}

export function createModel(numNodes: i32, dim: i32, numParts: i32, seed: f64): Model {
  const model = record<Model>();
  model.numNodes = numNodes;
  model.dim = dim;
  model.stride = (dim + 3) & ~3;
  model.inputs = matrix(<f64>numNodes * model.stride);
  model.outputs = matrix(<f64>numNodes * model.stride);
  model.isAdmitted = zeros<u8>(numNodes);
  model.counts = zeros<f64>(numNodes);
  model.noise = changetype<AliasTable>(uninitialized<u64>(numNodes));
  model.numParts = numParts;
  if (numParts > 1) {
    model.rows = uninitialized<i32>(numNodes);
    permuteRange(Random.seeded(seed), model.rows, 0, numNodes);
  }
  return model;
}

/** Writes the vectors of `count` nodes with no padding. Returns false if one has diverged. */
export function readVectors(model: Model, first: i32, count: i32, normalize: bool, out: Slice<f32>): bool {
  const dim = model.dim;
  for (let i = 0; i < count; i++, out = out.from(dim)) {
    const node = model.rowOf(first + i);
    if (!model.isAdmitted[node]) {
      out.clear(dim);
      continue;
    }
    const length = model.lengthOf(node);
    if (isNaN(length)) return false;
    out.copyFrom(model.input(node), dim);
    if (normalize && length > 0) for (let d = 0; d < dim; d++) out[d] = <f32>(out[d] / length);
  }
  return true;
}
