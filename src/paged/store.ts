// An open paged file, with what all of its calls share.
import { INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { Call } from "../engine/call.js";
import type { Address } from "../engine/records.js";
import { describeRelation } from "../graph/graph-call.js";
import type { Layout } from "../graph/layout.js";
import type { PagedLayout } from "./format.js";
import { type PagedHeader, readPagedHeader } from "./header.js";
import { PageReader } from "./pages.js";
import type { RangeSource } from "./source.js";

export function writePagedFile(call: Call, { graph, directory, columns }: PagedLayout): Address<"PagedFile"> {
  return call.write(records.PagedFile, {
    numTypes: graph.types.length,
    numRelations: graph.relations.length,
    types: call.writeTable(records.NodeType, graph.types),
    relations: call.writeTable(records.Relation, graph.relations.map(describeRelation)),
    directory: call.write(records.PagedSection, directory),
    columns: call.write(records.PagedSection, columns),
    numRecords: BigInt(columns.length),
  });
}

export class PagedStore {
  readonly layout: Layout;
  readonly sections: PagedLayout;
  readonly file: Address<"PagedFile">;
  readonly pairSums: Address<"PairSums">;
  /** A bit for each node or edge that one call could hold. Untouched pages cost nothing, so it is as long as may be needed. */
  readonly marks: Address<"Bitset">;
  readonly marksBytes: number;

  private constructor(
    readonly pages: PageReader,
    readonly header: PagedHeader,
  ) {
    const { graph, columns } = header.layout;
    this.sections = header.layout;
    this.layout = graph;
    this.marksBytes = 4 * Math.ceil(Math.min(Math.max(graph.numNodes, columns.length), INT32_MAX) / 32 + 1);
    [this.marks, this.pairSums, this.file] = new Call(pages.memory).run((call) =>
      call.keep(() => [
        // These pages have never been used, and so are zero.
        call.allocateBytes(this.marksBytes) as Address<"Bitset">,
        call.copyIn(header.pairSums) as Address as Address<"PairSums">,
        writePagedFile(call, header.layout),
      ]),
    );
  }

  /** Takes over the source, and closes it on failure. */
  static async open(source: RangeSource, memoryBytes: number, signal: AbortSignal | undefined): Promise<PagedStore> {
    try {
      const header = await readPagedHeader(source);
      const pages = new PageReader(source, memoryBytes, header.salt, signal);
      pages.checkOpen();
      return new PagedStore(pages, header);
    } catch (error) {
      await source.close();
      throw error;
    }
  }
}
