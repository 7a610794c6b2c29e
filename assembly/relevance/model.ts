import { Random } from "../core/random";
import { record, Slice, uninitialized, zeros } from "../engine/slice";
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
  /** An output row that stays zero. */
  filler: Row;
  isAdmitted: Slice<u8>;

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

export function createModel(numNodes: i32, dim: i32): Model {
  const model = record<Model>();
  model.numNodes = numNodes;
  model.dim = dim;
  model.stride = (dim + 3) & ~3;
  model.inputs = matrix(<f64>numNodes * model.stride);
  model.outputs = matrix(<f64>numNodes * model.stride);
  model.filler = zeros<f32>(model.stride);
  model.isAdmitted = zeros<u8>(numNodes);
  return model;
}

/** Writes the vectors of `count` nodes with no padding. Returns false if one has diverged. */
export function readVectors(model: Model, first: i32, count: i32, normalize: bool, out: Slice<f32>): bool {
  const dim = model.dim;
  for (let node = first; node < first + count; node++, out = out.from(dim)) {
    if (!model.isAdmitted[node]) {
      out.clear(dim);
      continue;
    }
    const length = model.lengthOf(node);
    if (isNaN(length)) return false;
    out.copyFrom(model.input(node), dim);
    if (normalize && length > 0) for (let i = 0; i < dim; i++) out[i] = <f32>(out[i] / length);
  }
  return true;
}
