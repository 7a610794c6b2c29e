// Principal component analysis, by power iteration.
const ITERATIONS = 12;

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, i) => sum + value * b[i], 0);
const minus = (a: number[], b: number[], times = 1): number[] => a.map((value, i) => value - times * b[i]);

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** Each call starts from the axes of the last, so that a series of pictures does not flip or spin. */
export class Projection {
  #axes: number[][];

  constructor(private readonly dim: number) {
    this.#axes = [0, 1].map((axis) => Array.from({ length: dim }, (_, i) => Number(i === axis)));
  }

  /** Each vector's place along the two directions in which they vary most, scaled to fit the unit disc. */
  flatten(vectors: Float32Array): Float32Array {
    const { dim } = this;
    const count = vectors.length / dim;
    const columns = Array.from({ length: dim }, (_, i) => {
      const column = Array.from({ length: count }, (_, row) => vectors[row * dim + i]);
      const mean = column.reduce((sum, value) => sum + value) / count;
      return column.map((value) => value - mean);
    });
    const covariance = columns.map((a) => columns.map((b) => dot(a, b)));
    for (let i = 0; i < ITERATIONS; i++) {
      const [first, second] = this.#axes.map((axis) => unit(covariance.map((row) => dot(row, axis))));
      this.#axes = [first, unit(minus(second, first, dot(first, second)))];
    }
    const places = Array.from({ length: count }, (_, row) => {
      const centred = columns.map((column) => column[row]);
      return this.#axes.map((axis) => dot(axis, centred));
    });
    const radius = Math.max(...places.map((place) => Math.hypot(...place)));
    return Float32Array.from(places.flat(), (value) => value / radius);
  }
}
