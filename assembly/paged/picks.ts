// Carries a sample between windows: the nodes that its next hop needs, and the edges that the pickers have chosen.
import { addToAll, discard, gather, prefetch } from "../core/staging";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Exclusion } from "../subgraphs/exclusion";
import { Sample } from "../subgraphs/sample";
import { EdgeRecord, PagedFault } from "./file";
import { Window, wantNodes } from "./window";

/** Picks whose cache lines fit the L2 cache together. */
const BLOCK: i32 = 1024;

/** Wants the nodes that came in `hop` or later, where the roots are hop 0. */
export function wantRows(window: Window, sample: Sample, hop: i32): void {
  for (let type = 0; type < window.graph.numTypes; type++) {
    const first = sample.firstRow(type, hop);
    wantNodes(window, sample.nodes[type].data.from(first), sample.nodes[type].length - first);
  }
}

/**
 * Asks for the sources and ids of the picks that have no source yet. Such a pick has its position in `ids`, and in `dst` its
 * target's place in `targets`, which goes by type. Returns where they will arrive, relation after relation.
 */
export function wantPicks(window: Window, sample: Sample, targets: Table<List<i32>>): Table<EdgeRecord> {
  let total: f64 = 0;
  for (let relation = 0; relation < window.graph.numRelations; relation++)
    total += sample.ids[relation].length - sample.src[relation].length;
  const picked = changetype<Table<EdgeRecord>>(uninitialized<u64>(total));
  const locator = Locator.create(window);
  for (let relation = 0, out = picked; relation < window.graph.numRelations; relation++) {
    const nodes = targets[window.graph.relations[relation].targetType].data;
    const end = sample.ids[relation].length;
    for (let first = sample.src[relation].length; first < end; first += BLOCK) {
      const count = min(BLOCK, end - first);
      locator.findRuns(relation, nodes, sample.dst[relation].data.from(first), count);
      locator.locate(sample.ids[relation].data.from(first), count, out);
      locator.copy(count, out);
      out = out.from(count);
    }
  }
  return picked;
}

/** Finds a block of picks in stages, so that the reads of each stage overlap. */
@unmanaged
class Locator {
  private window: Window;
  // By run.
  private targets: Ids;
  private firstRecords: Slice<f64>;
  // By pick.
  private runOf: Ids;
  private addresses: Slice<usize>;

  static create(window: Window): Locator {
    const locator = record<Locator>();
    locator.window = window;
    locator.targets = uninitialized<i32>(BLOCK);
    locator.firstRecords = uninitialized<f64>(BLOCK);
    locator.runOf = uninitialized<i32>(BLOCK);
    locator.addresses = uninitialized<usize>(BLOCK);
    return locator;
  }

  findRuns(relation: i32, nodes: Ids, rows: Ids, count: i32): void {
    const graph = this.window.graph;
    const targets = this.targets;
    let last = -1;
    for (let i = 0, row = -1; i < count; row = rows[i++]) {
      last += i32(rows[i] !== row);
      targets[last] = rows[i];
      this.runOf[i] = last;
    }
    gather(nodes, targets, last + 1, targets);
    prefetch(graph.directories, targets, last + 1);
    let sum = 0;
    for (let run = 0; run <= last; run++) sum += graph.numStoredRuns(targets[run]);
    discard(sum);
    for (let run = 0; run <= last; run++) this.firstRecords[run] = this.window.firstRecordOf(targets[run], relation);
  }

  /** Notes where each pick can be read now. One that must be waited for is given its own place in `out`. */
  locate(positions: Ids, count: i32, out: Table<EdgeRecord>): void {
    const window = this.window;
    const numRead = window.graph.numEdges;
    const columns = window.file.columns;
    const perPage = <f64>columns.recordsPerPage;
    const pagesPerRecord = 1 / perPage;
    const cache = window.reads.cache;
    for (let i = 0; i < count; i++) {
      let address = changetype<usize>(out[i]);
      if (positions[i] < numRead) {
        out[i].source = window.globalSources.data[positions[i]];
        out[i].id = window.graph.edgeIds[positions[i]];
      } else {
        const number = this.firstRecords[this.runOf[i]] + (positions[i] - numRead);
        // The half keeps rounding away from the ends of a page.
        const pagesBefore = floor((number + 0.5) * pagesPerRecord);
        const page = columns.firstPage + <i32>pagesBefore;
        const offset = <i32>(number - pagesBefore * perPage) * columns.recordBytes;
        const held = cache.find(page);
        if (held !== 0) address = held + offset;
        else window.reads.wait(page, offset, offsetof<EdgeRecord>(), address);
      }
      this.addresses[i] = address;
    }
  }

  /** Picks come in clusters, so as in `gatherSpread` each pass takes every eighth. */
  copy(count: i32, out: Table<EdgeRecord>): void {
    const addresses = this.addresses;
    for (let pass = 0; pass < 8; pass++)
      for (let i = pass; i < count; i += 8) store<u64>(changetype<usize>(out[i]), load<u64>(addresses[i]));
  }
}

/** Gives the picks their ids, and their sources as the window's numbers. */
export function takePicks(window: Window, sample: Sample, picked: Table<EdgeRecord>): PagedFault {
  for (let relation = 0; relation < window.graph.numRelations; relation++) {
    const first = sample.src[relation].length;
    const count = sample.ids[relation].length - first;
    const src = sample.src[relation].data.from(first);
    if (!unpack(window, relation, picked, count, src, sample.ids[relation].data.from(first))) return PagedFault.Edge;
    window.meet(src, count);
    sample.src[relation].length += count;
    picked = picked.from(count);
  }
  return PagedFault.None;
}

function unpack(window: Window, relation: i32, picked: Table<EdgeRecord>, count: i32, src: Ids, ids: Ids): bool {
  const file = window.file;
  for (let i = 0; i < count; i++) {
    if (!file.allows(relation, picked[i])) return false;
    src[i] = picked[i].source;
    ids[i] = picked[i].id;
  }
  return true;
}

/** Turns a finished sample's nodes from the window's numbers into ids within their types. */
export function nameRows(window: Window, sample: Sample): void {
  for (let type = 0; type < window.graph.numTypes; type++) {
    const nodes = sample.nodes[type];
    gather(window.met.globals.data, nodes.data, nodes.length, nodes.data);
    addToAll(nodes.data, nodes.length, -window.file.types[type].start);
  }
}

/** Wants both ends of each edge that the window holds, and returns those edges' ids. */
export function wantEndsOfEdges(window: Window): List<i32> {
  const ids = list<i32>();
  for (let at = 0; at < window.graph.numEdges; at++) ids.push(window.graph.edgeIds[at]);
  wantNodes(window, window.graph.sources, window.graph.numEdges);
  for (let i = 0; i < window.search.numRuns; i++)
    if (window.search.runs[i].numKept > 0) window.wanted.push(window.search.runs[i].node);
  return ids;
}

export function listExcludedIds(graph: Graph, exclusion: Exclusion, relation: i32): List<i32> {
  const ids = list<i32>();
  for (let i = 0; i < exclusion.length; i++)
    if (exclusion.edges[i].relation === relation) ids.push(graph.edgeIds[exclusion.edges[i].position]);
  return ids;
}
