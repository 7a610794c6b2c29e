import type { TypedArray } from "../../check/arrays.js";
import { checkOptions } from "../../check/values.js";
import { pacer } from "../../engine/pace.js";
import { plural, show } from "../../errors.js";
import { badFile } from "../errors.js";
import { refuseForeign } from "../foreign.js";
import { holdsStrings, isNpy, readNpy } from "../npy.js";
import { READ_KEYS, Reading, type ReadOptions } from "../reading.js";
import { type Input, type Source, withInput } from "../source.js";
import { isZip, unzip } from "./npz.js";

export interface ShapedArray {
  /** Flat, with the last index running fastest. */
  values: TypedArray;
  shape: number[];
}

/** What archivers add beside the files. */
const NO_FILE = /\/$|^__MACOSX\//;

async function readNpz(input: Input): Promise<Record<string, ShapedArray>> {
  const arrays = new Map<string, ShapedArray>();
  const strings: string[] = [];
  const pause = pacer(input.reading.signal);
  const files = unzip(input, await input.bytes()).reverse();
  // Each is let go once its array is made.
  for (let next = files.pop(); next; next = files.pop()) {
    const [file, head] = next;
    if (NO_FILE.test(file)) continue;
    if (!isNpy(head)) {
      const advice = file.endsWith("data.pkl") ? "load it with torch.load, and " : "";
      throw badFile(input, `it holds ${show(file)}, which is no NPY file; ${advice}save the arrays with numpy.savez`);
    }
    const name = file.replace(/\.npy$/, "");
    if (arrays.has(name)) throw badFile(input, `it has two arrays named ${show(name)}`);
    if (holdsStrings(head)) {
      strings.push(name);
      continue;
    }
    const { data, shape } = await readNpy({ name: `${input.name}: ${show(name)}`, head, bytes: async () => head });
    arrays.set(name, { values: data, shape });
    await pause();
  }
  input.note(`NPZ of ${plural(arrays.size, "array")}`);
  if (strings.length > 0) {
    const others = strings.length > 1 ? ` and ${strings.length - 1} more` : "";
    input.warn(`left out ${show(strings[0])}${others}, since only numbers are read and not strings`);
  }
  return Object.fromEntries(arrays);
}

/** The arrays of an NPZ file by name, or that of an NPY file under the name "array". */
export async function readArrays(source: Source, options?: ReadOptions): Promise<Record<string, ShapedArray>> {
  return withInput(source, new Reading(checkOptions(options, "options", READ_KEYS)), async (input) => {
    if (isZip(input.head)) return readNpz(input);
    if (!isNpy(input.head)) {
      refuseForeign(input);
      throw badFile(input, "it does not start as an NPY or an NPZ file does");
    }
    const { data, shape } = await readNpy(input);
    input.note(`NPY of shape [${shape.join(", ")}]`);
    return { array: { values: data, shape } };
  });
}
