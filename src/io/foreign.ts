// Formats that are not read. Each is named with a way to convert it, since as a table it would be nonsense.
import { viewOf } from "./bytes.js";
import { headText } from "./decoding.js";
import { badFile } from "./errors.js";
import type { Input } from "./source.js";

type Foreign = [pattern: RegExp, name: string, advice: string];

const byNetworkx = (read: string): string =>
  `convert it with networkx: json.dump(nx.node_link_data(nx.${read}(path)), file)`;
const AS_NPY = "save the edge index or the points with numpy.save";
const AS_TABLE = "export the table as CSV or Parquet";
const AS_PLY = "convert it to PLY, as with CloudCompare or MeshLab";
const UNPACK = "unpack it first, or pack it with gzip";

/** Tried on the first bytes, as characters. None is so short that raw floats would start with it by chance. */
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the signatures of binary files
const BINARY: Foreign[] = [
  [
    /^PK\x03\x04.{26}[ -~]*?data\.pkl|^\x80\x02\x8a\x0a\x6c\xfc/s,
    "a PyTorch file",
    `load it with torch.load, and ${AS_NPY}`,
  ],
  [/^PK\x03\x04.{26}[ -~]*?\.npy/s, "an NPZ archive", `load it with numpy.load, and ${AS_NPY}`],
  [
    /^\x80([\x04\x05]\x95.{4}\0{4}|[\x02\x03](c[\w.]+\n\w+\n|\(?[\]}]q[\0\x01]))/s,
    "a Python pickle",
    `load it, and ${AS_NPY}`,
  ],
  [/^\x89HDF\r\n/, "HDF5", `load it with h5py, and ${AS_NPY}`],
  [/^MATLAB \d\.\d MAT-file/, "a MATLAB file", "load it with scipy.io.loadmat, and write it with scipy.io.mmwrite"],
  [/^ARROW1\0\0|^FEA1\0|^\xff{4}.{2}\0\0\x10\0\0\0/s, "Arrow or Feather", AS_TABLE],
  [/^SQLite format 3\0/, "an SQLite database", AS_TABLE],
  [/^\xd0\xcf\x11\xe0\xa1\xb1/, "an Excel workbook or another Office file", AS_TABLE],
  [/^ASTM-E57.\0/s, "E57", AS_PLY],
  [/^glTF\x02\0\0\0/, "glTF", AS_PLY],
  [/^BZh[1-9]1AY&SY/, "packed with bzip2", UNPACK],
  [/^\xfd7zXZ\0/, "packed with xz", UNPACK],
  [/^\x28\xb5\x2f\xfd/, "packed with zstd", UNPACK],
  [/^\x04\x22\x4d\x18/, "packed with LZ4", UNPACK],
  [/^7z\xbc\xaf\x27\x1c|^Rar!\x1a\x07/, "a 7z or RAR archive", UNPACK],
  [/^.{257}ustar(\0| {2}\0)/s, "a tar archive", "unpack it first"],
];
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are the signatures of binary files

const numbers = (count: string): string => String.raw`[-+.\d][-+.\de]*( [-+.\d][-+.\de]*){${count}}\n`;

/** Tried on the text without its comment lines. Each asks for more than a first row of labels could have. */
const TEXT: Foreign[] = [
  [
    /^(@prefix|prefix) [\w.-]*: ?<|^@base </i,
    "Turtle",
    'convert it with rdflib: Graph().parse(path).serialize(out, "nt")',
  ],
  [/^(?=<).*?<gexf(>\s*<(meta|graph)[ >]|\s[^<>]*=)/s, "GEXF", byNetworkx("read_gexf")],
  [
    /^(<\?xml[^>]*>\s*)?(<!doctype html|<(!--|html|head|body|meta|title|script)\b.*<\/(html|head|body|title|script)>)/is,
    "an HTML page",
    "if it was downloaded, the address led to a sign-in, a preview or an error, so fetch the raw file",
  ],
  [/^<\?xml\s+version|^<[\w:.-]+\s[^<>]*xmlns[:=]/, "XML", AS_TABLE],
  [/^((Creator|Version) .*\n)*graph\s?\[(?=\s)[\s\S]*?\s(node|edge)\s?\[\s/, "GML", byNetworkx("read_gml")],
  // With nothing but arcs, it is an edge list under two titles.
  [/^(\*network.*\n)?\*vertices \d+\b(?!\n\*arcs\n[^*]*$)/i, "Pajek", byNetworkx("read_pajek")],
  [/^(strict )?(di)?graph( ?"[^"\n]*"| \w+)?\s?\{.*(->|--|;)/is, "Graphviz DOT", byNetworkx("nx_pydot.read_dot")],
  [new RegExp(String.raw`^\d+\n\d+\n(${numbers("2")}){4}(${numbers("3")}){4}`, "i"), "PTX", AS_PLY],
  [/^solid.*\nfacet normal /, "STL", AS_PLY],
  [/^version https:\/\/git-lfs\./, "a Git LFS pointer", "fetch the file itself with git lfs pull"],
];

/** Single spaces and line feeds, and no blank or comment lines, keep the patterns short. */
export function tidyHead(input: Input): string {
  const lines = headText(input)
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/\s+/g, " "));
  return `${lines.filter((line) => !/^($|[#%]|\/\/)/.test(line)).join("\n")}\n`.replace(/^\/\*.*?\*\/\s*/s, "");
}

/** Binary STL has no signature, but a count of triangles, of 50 bytes each, after 80 bytes of anything. */
function isBinaryStl({ head, size, extension }: Input): boolean {
  const count = head.length < 134 ? 0 : viewOf(head).getUint32(80, true);
  return count > 0 && (84 + 50 * count === (size ?? head.length) || (extension === "stl" && head.includes(0)));
}

/** Throws if the first bytes are those of a format that is not read. */
export function refuseForeign(input: Input): void {
  const bytes = String.fromCharCode(...input.head.subarray(0, 512));
  const text = tidyHead(input);
  const found = BINARY.find(([pattern]) => pattern.test(bytes));
  if (!found && bytes.startsWith("PK\x03\x04"))
    throw badFile(input, "it is a zip archive or a workbook; unpack it, or save it as CSV");
  const [, name, advice] = found ?? TEXT.find(([pattern]) => pattern.test(text)) ?? [];
  if (!name && isBinaryStl(input)) throw badFile(input, `it is binary STL, which is not read; ${AS_PLY}`);
  if (name) throw badFile(input, `it is ${name}, which is not read; ${advice}`);
}
