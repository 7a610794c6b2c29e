import { type TypedArray, typedArrayName } from "../../check/arrays.js";
import { checkShaped } from "../../check/shaped.js";
import { checkInteger, entriesOf } from "../../check/values.js";
import { invalid, required, show } from "../../errors.js";
import { encodeNpy } from "../npy.js";
import { writeFileWhole } from "../write-file.js";
import { NpzWriter, npzLimit } from "./npz.js";

const LONGEST_NAME = 1000;
/** NumPy before version 2 loads no more. */
const MOST_AXES = 32;

function checkArray(name: string, given: unknown): { name: string; values: TypedArray; shape: number[] } {
  // Python's zipfile cuts a name at a NUL, and on Windows it turns backslashes round.
  if (name === "" || name.length > LONGEST_NAME || /[\0\\]|\p{Surrogate}/u.test(name))
    throw invalid(
      "arrays",
      `names ${show(name)}, but a name is 1 to ${LONGEST_NAME} characters, with no NUL or backslash`,
    );
  const where = `arrays.${name}`;
  if (typedArrayName(given)) return { name, values: given as TypedArray, shape: [(given as TypedArray).length] };
  const { values, shape } = checkShaped(given, where);
  checkInteger(shape.length, `${where}.shape.length`, 0, MOST_AXES);
  return { name, values, shape };
}

/** Writes an NPZ file, which `numpy.load` opens. An old file at `path` stays whole until the new one is. */
export async function writeArrays(
  arrays: Readonly<Record<string, TypedArray | { values: TypedArray; shape: readonly number[] }>>,
  path: string | URL,
): Promise<void> {
  const checked = entriesOf(required(arrays), "arrays", "an object of arrays by name").map(([name, given]) =>
    checkArray(name, given),
  );
  const count = npzLimit("write several");
  for (const { name, values } of checked) count(name, values.byteLength);

  // All is encoded before the first await, after which the caller may change the arrays.
  const npz = new NpzWriter();
  const chunks = checked.flatMap(({ name, values, shape }) => npz.add(name, encodeNpy(values, shape)));
  await writeFileWhole(path, chunks.concat(npz.end()));
}
