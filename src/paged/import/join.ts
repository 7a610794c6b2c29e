// Joins paged files into one, in a single step or as stretches of its nodes that many machines make.
// A stretch's file is its directory and its columns, in sealed pages, with records counted from 0. Its salt comes from the
// pieces' salts and its own number, so that a stretch of another run, or out of its place, fails its first page.

import { Call } from "../../engine/call.js";
import { withOwnScratch } from "../../engine/common.js";
import { pacer } from "../../engine/pace.js";
import type { Address } from "../../engine/records.js";
import { HopkitError } from "../../errors.js";
import type { NodeTypeBlueprint } from "../../graph/block.js";
import { CHUNK } from "../../graph/id-chunks.js";
import { bytesOf } from "../../io/bytes.js";
import { writeFileAnywhere } from "../../io/write-file.js";
import { importerKernels } from "../../kernels.js";
import type { PagedLayout, PagedSection } from "../format.js";
import { checkMemory } from "../pages.js";
import { BATCH_BYTES, mergeColumns, positionOf, type Stretch } from "./merge.js";
import {
  differentNodes,
  joinSchemas,
  openPiece,
  type Piece,
  type Place,
  readLabels,
  readRecords,
  type Whole,
  withPages,
} from "./pieces.js";
import type { ColumnSink } from "./sorter.js";
import { SpillFile } from "./spill.js";
import { layoutOf, writeColumns, writeSections } from "./write.js";

interface Shard {
  index: number;
  count: number;
}

export interface JoinOptions {
  /** Writes only that stretch. */
  shard?: Shard | undefined;
  /** All the stretches in order, which save merging the pieces. */
  stretches?: Place[] | undefined;
  memory?: number | undefined;
  tempFolder?: string | undefined;
}

function stretchOf({ graph }: PagedLayout, { index, count }: Shard): Stretch {
  return [Math.floor((graph.numNodes * index) / count), Math.floor((graph.numNodes * (index + 1)) / count)];
}

/** FNV-1a, a word at a time. */
function saltOf(pieces: Piece[], { index, count }: Shard): bigint {
  const words = [...pieces.map(({ salt }) => salt), BigInt(count), BigInt(index), 0n];
  return words.reduce((hash, word) => BigInt.asUintN(64, (hash ^ word) * 0x100000001b3n), 0n);
}

function sectionsOf(layout: PagedLayout, [first, last]: Stretch): { directory: PagedSection; columns: PagedSection } {
  const directory = { ...layout.directory, firstPage: 0, length: last - first + 1 };
  const firstPage = Math.ceil(directory.length / directory.recordsPerPage);
  return { directory, columns: { ...layout.columns, firstPage } };
}

/** Each stretch checks its share of the pieces. */
async function checkLabels(pieces: Piece[], { labelled }: Whole, { index, count }: Shard): Promise<void> {
  for (const [type, first] of labelled) {
    const others = pieces.filter(
      (piece, i) => i % count === index && piece !== first && piece.layout.graph.typesByName.has(type),
    );
    const expected = others.length > 0 && (await readLabels(first, type));
    if (!expected) continue;
    for (const piece of others) {
      const found = (await readLabels(piece, type)) as typeof expected;
      const isSame = (["offsets", "text"] as const).every(
        (part) => Buffer.compare(bytesOf(found[part]), bytesOf(expected[part])) === 0,
      );
      if (!isSame) throw differentNodes(first, piece, type);
    }
  }
}

async function copyStretch(
  call: Call,
  file: Pick<Piece, "place" | "salt">,
  layout: PagedLayout,
  stretch: Stretch,
  sink: ColumnSink,
): Promise<void> {
  const { directory, columns } = sectionsOf(layout, stretch);
  const [numNodes, nothing, pause] = [directory.length - 1, new Uint8Array(0), pacer()];
  await withPages(file, async (pages) => {
    const [end] = await readRecords(pages, BigUint64Array, directory, [numNodes, 1]).catch((error) => {
      if (error.code !== "INVALID_FILE") throw error;
      const problem = "is damaged or out of order, or is a stretch of other pieces or of another number of shards";
      throw new HopkitError("INVALID_FILE", `${pages.source.name} ${problem}`);
    });
    for (let first = 0; first < numNodes; first += CHUNK) {
      const entries = await readRecords(pages, BigUint64Array, directory, [first, Math.min(CHUNK, numNodes - first)]);
      new Call(call.memory).run((inner) => {
        const shifted = inner.copyIn(entries) as Address;
        inner.kernels(importerKernels).shiftEntries(shifted as never, entries.length, sink.numRecords);
        sink.take(inner.view(Uint8Array, shifted, entries.byteLength), nothing);
      });
      await pause();
    }
    const [length, most] = [positionOf(end), Math.ceil(BATCH_BYTES / columns.recordBytes)];
    for (let first = 0; first < length; first += most) {
      sink.take(
        nothing,
        await readRecords(pages, Uint8Array, { ...columns, length }, [first, Math.min(most, length - first)]),
      );
      await pause();
    }
  });
}

/** The result is what one import of all the pieces' edges gives, in their order. */
export async function joinPieces(places: Place[], path: string, options: JoinOptions): Promise<void> {
  const { shard = { index: 0, count: 1 }, stretches } = options;
  const memoryBytes = checkMemory(options.memory);
  const pieces: Piece[] = [];
  for (const place of places) pieces.push(await openPiece(place));
  const whole = joinSchemas(pieces);
  const layout = layoutOf(whole.schema, 0);
  if (!stretches) await checkLabels(pieces, whole, shard);

  await writeFileAnywhere(path, (writeAt, folder) =>
    withOwnScratch(async (call) => {
      const spill = new SpillFile(options.tempFolder ?? folder);
      const stretch = stretchOf(layout, shard);
      const fill = async (sink: ColumnSink): Promise<void> => {
        if (!stretches)
          return mergeColumns(call, pieces, layout, stretch, { memoryBytes, spill }, sink).finally(() => spill.close());
        for (const [index, place] of stretches.entries()) {
          const own = { index, count: stretches.length };
          await copyStretch(call, { place, salt: saltOf(pieces, own) }, layout, stretchOf(layout, own), sink);
        }
      };
      if (options.shard)
        return void (await writeColumns(call, sectionsOf(layout, stretch), saltOf(pieces, shard), writeAt, fill));
      const nodeTypes: NodeTypeBlueprint[] = [];
      for (const { name, count } of whole.schema.nodeTypes)
        nodeTypes.push({
          name,
          count,
          attributes: new Map(),
          labels: await readLabels(whole.labelled.get(name) as Piece, name),
        });
      await writeSections(call, { ...whole.schema, nodeTypes }, whole.pairSums, writeAt, fill);
    }),
  );
}
