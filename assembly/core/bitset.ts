@unmanaged
export class Bitset {
  /** 1 or 0, so that it can be added to a count without a branch. */
  @inline at(index: i32): i32 {
    return (load<i32>(this.word(index)) >>> index) & 1;
  }

  /** The bits from `index` to the end of its word, lowest first. */
  @inline wordFrom(index: i32): i32 {
    return load<i32>(this.word(index)) >>> index;
  }

  @inline add(index: i32): void {
    store<i32>(this.word(index), load<i32>(this.word(index)) | (1 << index));
  }

  /** Also clears the neighbouring bits, which is faster and is all that emptying a set needs. */
  @inline clearAround(index: i32): void {
    store<i32>(this.word(index), 0);
  }

  @inline private word(index: i32): usize {
    return changetype<usize>(this) + ((<usize>(index >>> 5)) << 2);
  }
}
