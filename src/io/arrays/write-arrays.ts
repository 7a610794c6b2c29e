import { Zip, ZipPassThrough } from "fflate";
import { type TypedArray, typedArrayName } from "../../check/arrays.js";
import { checkShaped } from "../../check/shaped.js";
import { checkInteger, entriesOf } from "../../check/values.js";
import { HopkitError, invalid, required, show } from "../../errors.js";
import { encodeNpy } from "../npy.js";
import { writeFileWhole } from "../write-file.js";

/** A ZIP file without the ZIP64 extension holds no more. */
const MOST_ARRAYS = 65_535;
const MOST_BYTES = 2 ** 32 - 1;
/** Room for an array's NPY header and its ZIP records, beside its name. */
const MOST_OVERHEAD_BYTES = 1024;
const LONGEST_NAME = 1000;
/** NumPy before version 2 loads no more. */
const MOST_AXES = 32;

function checkArray(name: string, given: unknown): { name: string; values: TypedArray; shape: number[] } {
  // Python's zipfile cuts a name at a NUL, and on Windows it turns backslashes round.
  if (name === "" || name.length > LONGEST_NAME || /[\0\\]|\p{Surrogate}/u.test(name))
    throw invalid(
      `arrays names ${show(name)}, but a name is 1 to ${LONGEST_NAME} characters, with no NUL or backslash`,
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
  // A name is stored twice, in up to three bytes a character.
  const numBytes = checked.reduce(
    (sum, { name, values }) => sum + values.byteLength + 6 * name.length + MOST_OVERHEAD_BYTES,
    0,
  );
  if (checked.length > MOST_ARRAYS || numBytes > MOST_BYTES)
    throw new HopkitError("TOO_LARGE", `an NPZ file holds at most ${MOST_ARRAYS} arrays and 4 GiB; write several`);

  // All is encoded before the first await, after which the caller may change the arrays.
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { name, values, shape } of checked) {
    const file = new ZipPassThrough(`${name}.npy`);
    // A fixed date, so that the same arrays give the same file.
    file.mtime = new Date(2000, 0, 1);
    zip.add(file);
    file.push(encodeNpy(values, shape), true);
  }
  zip.end();
  await writeFileWhole(path, chunks);
}
