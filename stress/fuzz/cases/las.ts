import assert from "node:assert/strict";
import type { PointCloud } from "hopkit/io";
import { lasSupport } from "../../support/test-files.js";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { namesNoFile, TestFile } from "../inputs/sources.js";

const { las, record, descriptor, SCALE, OFFSETS } = lasSupport;

export const readLas: PlainCase<[TestFile<number[][]>], PointCloud> = {
  name: "readPoints",
  generate(dice) {
    const bulk = dice.bulk();
    const rows = times(dice.size(20), () => times(4, () => bulk.below(60_000)));
    const format = dice.below(11);
    const isCompressed = format !== 4 && format !== 5 && dice.chance();
    const repeats = isCompressed && format >= 6 ? dice.between(1, 20) : 1;
    const isExtended = format >= 6 && dice.chance();
    const described = [record("LASF_Spec", 4, descriptor("height", dice.between(1, 10)), isExtended)];
    const extras = dice.chance() && { extra: new Uint8Array(8), [isExtended ? "extended" : "records"]: described };
    const file = las(rows, { format, isCompressed, repeats, ...extras });
    // A byte that is changed in place gets past the checks of lengths, to the decoder.
    const numChanged = dice.pick([0, 0, 1, 8]);
    for (let left = numChanged; left > 0; left--) file[bulk.between(94, file.length - 1)] = bulk.below(256);
    const expected = numChanged > 0 ? undefined : rows.flatMap((row) => times(repeats, () => row));
    return [new TestFile(dice, file, expected as number[][], 0.2)];
  },
  mayBeRefused: ([file]) => !file.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify({ points, dim, attributes }, [{ expected }, ...options]) {
    for (const values of Object.values(attributes)) assert.equal(values.length, points.length / dim);
    if (!expected || options.length > 0) return;
    assert.deepEqual(
      [...points],
      expected.flatMap((row) => OFFSETS.map((offset, axis) => row[axis] * SCALE + offset)),
    );
    assert.deepEqual(
      [...(attributes.intensity as Uint16Array)],
      expected.map((row) => row[3]),
    );
  },
};
