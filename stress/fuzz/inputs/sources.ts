// Files for `hopkit/io`, as bytes, Blobs, streams, or paths in a folder of the run's own.

import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { temporaryFolder } from "../../support/temporary.js";
import { PerBuild } from "../builds.js";
import { type Dice, times } from "../dice.js";
import { drawOffsets, isPlainRecord } from "./arrays.js";

const folder = temporaryFolder();

const KINDS = ["bytes", "buffer", "blob", "web stream", "node stream", "path"] as const;
const SPLICES = ["\n", "\r", ",", '"', " ", "-", ".", "#", "\0", "9", "1e9", "NaN", "__proto__", "4294967296", "\xff"];

/** A file, and what reading it should give. That is unknown once it has been damaged. */
export class TestFile<Expected> extends PerBuild {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly expected: Expected | undefined;
  readonly #kind: (typeof KINDS)[number];
  readonly #cuts: number[];

  constructor(dice: Dice, whole: Uint8Array, expected: Expected, damageChance = 0.4) {
    super();
    const isDamaged = dice.chance(damageChance);
    const steps = [isDamaged && damage, dice.chance(0.2) && ((_: Dice, bytes: Uint8Array) => gzipSync(bytes))];
    if (dice.chance(0.2)) steps.reverse();
    this.bytes = new Uint8Array(steps.reduce((bytes, step) => (step ? step(dice, bytes) : bytes), whole));
    this.expected = isDamaged ? undefined : expected;
    this.#kind = dice.pick(KINDS);
    this.#cuts = drawOffsets(dice, dice.between(1, 9), this.bytes.length);
  }

  makeFor(): unknown {
    const { bytes } = this;
    const chunks = times(this.#cuts.length - 1, (i) => bytes.slice(this.#cuts[i], this.#cuts[i + 1]));
    if (this.#kind === "bytes") return bytes;
    if (this.#kind === "buffer") return bytes.buffer;
    if (this.#kind === "blob") return new Blob(chunks);
    if (this.#kind === "web stream") return new Blob(chunks).stream();
    if (this.#kind === "node stream") return Readable.from(chunks);
    // Named by its contents, so that the files of one call differ and the two builds' messages agree.
    const path = join(folder, createHash("sha1").update(bytes).digest("hex"));
    writeFileSync(path, bytes);
    return path;
  }

  [inspect.custom](): string {
    return `${this.#kind} of ${inspect(Buffer.from(this.bytes).toString("latin1"), { maxStringLength: 2000 })}`;
  }
}

export class OutputPath extends PerBuild {
  constructor(private readonly extension = "") {
    super();
  }

  makeFor(): string {
    return join(folder, `output${this.extension}`);
  }
}

export function damage(dice: Dice, bytes: Uint8Array): Uint8Array {
  let damaged = bytes;
  for (let edits = dice.between(1, 3); edits > 0; edits--) {
    // Headers have the most to go wrong.
    const at = dice.below(dice.chance() ? Math.min(200, damaged.length) : damaged.length);
    const added = dice.pick(["", dice.pick(SPLICES), String.fromCharCode(dice.below(256))]);
    const removed = dice.pick([0, added.length, added.length, 1, dice.below(20), damaged.length]);
    damaged = Buffer.concat([damaged.subarray(0, at), Buffer.from(added, "latin1"), damaged.subarray(at + removed)]);
  }
  return damaged;
}

/** A made-up string would be opened as a path, so no call may have one where a source or a path goes. */
export function namesNoFile(value: unknown): boolean {
  return typeof value !== "string" && (!isPlainRecord(value) || Object.values(value).every(namesNoFile));
}

export function encodeNpy(values: Int32Array | Float32Array | Float64Array, shape: number[]): Uint8Array {
  const descr = `<${values instanceof Int32Array ? "i" : "f"}${values.BYTES_PER_ELEMENT}`;
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(117);
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length + 1)}\x00${header}\n`, "latin1");
  return Buffer.concat([start, new Uint8Array(values.buffer, values.byteOffset, values.byteLength)]);
}
