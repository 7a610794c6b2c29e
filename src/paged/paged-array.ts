// Rows of an NPY file that stays where it is.
import { checkIds, type Ids, type TypedArray } from "../check/arrays.js";
import { INT32_MAX } from "../check/values.js";
import { compileAhead } from "../engine/module.js";
import { HopkitError } from "../errors.js";
import { badFile } from "../io/errors.js";
import { checkNpyLength, NPY_HEAD_BYTES, NPY_TYPES, type NpyHeader, readNpyHeader, toNative } from "../io/npy.js";
import { pagedKernels } from "../kernels.js";
import { PAGE_BYTES } from "./format.js";
import { PageReader } from "./pages.js";
import { checkOpenOptions, checkSource, type OpenOptions, openSource, type RangeSource } from "./source.js";

/** An array that stays in its file. Its calls may overlap. */
export class PagedArray<Values extends TypedArray = TypedArray> {
  readonly shape: readonly number[];
  readonly #pages: PageReader;
  readonly #header: NpyHeader;

  /** @internal */
  constructor(pages: PageReader, header: NpyHeader) {
    this.#pages = pages;
    this.#header = header;
    this.shape = Object.freeze([...header.shape]);
    Object.freeze(this);
  }

  /** What has been read from the source since the array was opened. */
  get stats(): { reads: number; bytesRead: number } {
    return { ...this.#pages.source.stats };
  }

  /** These rows, one after another. Booleans become bytes, and float16 becomes float32. */
  async gather(ids: Ids): Promise<Values> {
    const header = this.#header;
    const { name, byteLength } = this.#pages.source;
    const rows = checkIds(ids, "ids", { name, count: Math.min(header.shape[0], INT32_MAX), noun: "row" });
    const rowBytes = rowBytesOf(header);
    // A row may lie across pages, so the records are single bytes.
    const bytes = { firstPage: 0, recordBytes: 1, recordsPerPage: PAGE_BYTES, length: byteLength };
    const firsts = new Float64Array(rows).map((row) => header.start + row * rowBytes);
    const stored = await this.#pages.readRanges(NPY_TYPES[header.type], bytes, firsts, rows.fill(rowBytes));
    return toNative(stored, header, name) as Values;
  }

  /** Closes the source. Calls that still have to read reject. */
  close(): Promise<void> {
    return this.#pages.close();
  }
}

const rowBytesOf = ({ shape, type }: NpyHeader): number =>
  shape.slice(1).reduce((product, size) => product * size, NPY_TYPES[type].BYTES_PER_ELEMENT);

async function readHeader(source: RangeSource): Promise<NpyHeader> {
  const { name, byteLength } = source;
  const head = new Uint8Array(Math.min(NPY_HEAD_BYTES, byteLength));
  await source.read(0, head);
  const header = readNpyHeader({ name, head });
  const { shape, start, isFortran } = header;
  checkNpyLength(source, header, byteLength - start);
  if (shape.length === 0) throw badFile(source, "it holds a single number, which has no rows");
  if (isFortran && shape.filter((size) => size > 1).length > 1)
    throw badFile(source, "it is in Fortran order, which scatters each row; save numpy.ascontiguousarray(x) instead");
  const rowBytes = rowBytesOf(header);
  if (!(rowBytes <= INT32_MAX))
    throw new HopkitError("TOO_LARGE", `a row of ${name} has ${rowBytes} bytes, but the limit is 2 GiB`);
  return header;
}

/** Opens an NPY file by reading only its header. Name the rows' type, as in `openArray<Float32Array>(path)`, if you know it. */
export async function openArray<Values extends TypedArray = TypedArray>(
  source: string | URL | Blob,
  options?: OpenOptions,
): Promise<PagedArray<Values>> {
  const [given, place] = [checkOpenOptions(options), checkSource(source)];
  await compileAhead(pagedKernels);
  const opened = await openSource(place, given);
  try {
    const header = await readHeader(opened);
    const pages = new PageReader(opened, given.memory, undefined, given.signal);
    pages.checkOpen();
    return new PagedArray(pages, header);
  } catch (error) {
    await opened.close();
    throw error;
  }
}
