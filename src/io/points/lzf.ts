/** A three-byte reference gives at most 264 bytes, so no LZF data expands more than this. */
export const MOST_LZF_EXPANSION = 88;

/** Undoes Marc Lehmann's LZF compression. False unless the data is sound and fills `target` exactly. */
export function expandLzf(source: Uint8Array, target: Uint8Array): boolean {
  let from = 0;
  let to = 0;
  while (from < source.length) {
    const control = source[from++];
    if (control < 32) {
      const end = to + control + 1;
      if (end > target.length) return false;
      while (to < end) target[to++] = source[from++];
    } else {
      const end = to + 2 + (control >> 5) + (control >> 5 === 7 ? source[from++] : 0);
      let earlier = to - ((control & 31) << 8) - source[from++] - 1;
      if (from > source.length || earlier < 0 || end > target.length) return false;
      // Byte by byte, since a run may overlap what it writes.
      while (to < end) target[to++] = target[earlier++];
    }
  }
  return from === source.length && to === target.length;
}
