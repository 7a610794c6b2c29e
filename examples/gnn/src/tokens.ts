// Turns text into the model's input: a row of hashed words, so that there is no vocabulary to ship.
export const NUM_BUCKETS = 2560;
export const TOKENS_PER_NODE = 12;

function fnv1a(word: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** A row for each text, holding the buckets of its first distinct words. Bucket 0 is padding. */
export function tokenize(texts: readonly string[]): Int32Array {
  const tokens = new Int32Array(texts.length * TOKENS_PER_NODE);
  for (const [row, text] of texts.entries()) {
    const words = [...new Set(text.toLowerCase().match(/[a-z0-9]+/g))].slice(0, TOKENS_PER_NODE);
    for (const [i, word] of words.entries()) tokens[row * TOKENS_PER_NODE + i] = 1 + (fnv1a(word) % (NUM_BUCKETS - 1));
  }
  return tokens;
}
