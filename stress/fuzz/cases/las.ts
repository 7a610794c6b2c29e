import assert from "node:assert/strict";
import type { PointCloud, PointCloudInput } from "hopkit/io";
import { lasSupport } from "../../support/test-files.js";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { numbersOf } from "../inputs/arrays.js";
import { namesNoFile, OutputPath, TestFile } from "../inputs/sources.js";
import { definedEntries } from "../oracle/model.js";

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

export const writeLas: PlainCase<[PointCloudInput, OutputPath], PointCloud> = {
  name: "writePoints",
  generate(dice) {
    const [bulk, count, step] = [dice.bulk(), dice.size(100), dice.pick([1, 0.01, Math.PI / 1e4])];
    const points = Float64Array.from(times(3 * count, () => 5e5 + step * bulk.below(60_000)));
    const names = dice.shuffled(["x", "__proto__", "", "é".repeat(20), "classification", "gps_time", "red"]);
    const attributes = names.slice(0, dice.below(5)).map((name) => [name, times(count, () => bulk.below(32))]);
    const system = dice.pick([{}, { wkt: 'LOCAL_CS["site"]' }, { geoKeys: [1, 1, 0, 0], geoAscii: "site|" }]);
    const grid = dice.chance() && { scale: [0.01, 0.01, 0.001], offset: [5e5, 0, 4e5], pointFormat: dice.below(11) };
    return [
      { points, attributes: Object.fromEntries(attributes), las: { ...system, ...grid } },
      new OutputPath(".las"),
    ];
  },
  mayBeMade: ([, path]) => namesNoFile(path),
  async call({ exports }, args) {
    const [cloud, path] = args as unknown as [PointCloudInput, string];
    await exports.writePoints(cloud, path);
    return exports.readPoints(path);
  },
  verify({ points, attributes, las }, [cloud]) {
    const given = numbersOf(cloud.points);
    assert.equal(points.length, given.length);
    for (const [i, value] of given.entries())
      assert.ok(Math.abs(points[i] - value) <= Math.abs(cloud.las?.scale?.[i % 3] ?? 0.001) * 0.501);
    assert.equal(las?.wkt, cloud.las?.wkt?.split("\0")[0].trim() || undefined);
    // Names may be changed to suit the format, and colours of 8 bits are widened.
    const columns = Object.values(attributes).map((values) => numbersOf(values).join());
    for (const [, values] of definedEntries(cloud.attributes))
      assert.ok(
        [1, 256].some((factor) =>
          columns.includes(
            numbersOf(values)
              .map((value) => value * factor)
              .join(),
          ),
        ),
      );
  },
};
