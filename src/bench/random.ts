/** Uniform numbers in [0, 1) for making inputs: a Weyl sequence through MurmurHash3's finalizer. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function shuffleInPlace(values: Int32Array, random: () => number): Int32Array {
  for (let i = values.length - 1; i > 0; i--) {
    const other = Math.floor(random() * (i + 1));
    const value = values[i];
    values[i] = values[other];
    values[other] = value;
  }
  return values;
}

export function normal(random: () => number): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** `count` ids below `numNodes`, drawn by a log-normal popularity whose spread is `skew`. */
export function endpoints(numNodes: number, count: number, skew: number, seed: number): Int32Array {
  const random = seededRandom(seed);
  const popularity = Float64Array.from({ length: numNodes }, () => Math.exp(skew * normal(random)));
  const perUnit = count / popularity.reduce((sum, value) => sum + value, 0);
  const ids = new Int32Array(count).fill(numNodes - 1);
  for (let node = 0, reached = 0; node < numNodes; node++) {
    const begin = Math.round(reached);
    reached += popularity[node] * perUnit;
    ids.fill(node, begin, Math.round(reached));
  }
  return shuffleInPlace(ids, random);
}
