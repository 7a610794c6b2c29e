// Paged graphs: held to the oracles of graphs in memory, and then read from damaged files.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Graph, Subgraph } from "hopkit";
import type { PagedGraph } from "hopkit/paged";
import { temporaryFolder } from "../../support/temporary.js";
import { attempt, type Outcome } from "../attempt.js";
import { type Build, release } from "../builds.js";
import type { Case, GraphCase } from "../case.js";
import type { Dice } from "../dice.js";
import { corruptPaged, forgePaged } from "../inputs/damaged-pages.js";
import { Specimen } from "../inputs/specimen.js";
import { PAGE, seal, splitPaged } from "../oracle/read-paged.js";
import { readSaved } from "../oracle/read-saved.js";
import { count } from "../tally.js";
import { sampleHgt } from "./hgt.js";
import { sampleLinks } from "./links.js";
import { sampleNeighbors } from "./neighbors.js";

export const PAGED_FILES = "paged files";
const FILES_PER_GRAPH = 8;

const path = join(temporaryFolder(), "graph.hopkit");

/** Every node of a sample must be one of the graph's, whatever the file says. */
async function assertNodesExist(paged: PagedGraph, result: Subgraph | { sample: Subgraph }): Promise<void> {
  const { nodes } = "sample" in result ? result.sample : result;
  for (const type of paged.nodeTypes) {
    const ids = nodes instanceof Int32Array ? nodes : nodes[type];
    assert(ids.every((id) => id >= 0 && id < paged.numNodes(type)));
    await paged.findIds(await paged.labelsOf(ids.subarray(0, 20), type), type);
  }
}

async function sampleFile(build: Build, method: string, args: unknown[]): Promise<unknown> {
  const paged = await build.paged.openGraph(path, { memory: 4 * PAGE });
  try {
    const result = await Reflect.apply(Reflect.get(paged, method), paged, args);
    await assertNodesExist(paged, result as Subgraph);
    return result;
  } finally {
    await paged.close();
  }
}

function isForMemoryOnly(args: unknown[]): boolean {
  const [, links, options] = args as [Specimen, { ids?: unknown }, { negatives?: { weights?: unknown } }];
  return links.ids !== undefined || options.negatives?.weights !== undefined;
}

function onPaged(base: GraphCase): GraphCase {
  return {
    ...base,
    name: `PagedGraph#${base.name}`,
    generate(dice, graph) {
      const args = base.generate(dice, graph);
      return args && base === sampleLinks && isForMemoryOnly(args) ? undefined : args;
    },
    mayBeMade: ([graph]) => graph instanceof Specimen,
    async call(build, [graph, ...args]) {
      await build.paged.importGraph(graph as Graph, path);
      return sampleFile(build, base.name, args);
    },
  };
}

const BASES: GraphCase[] = [sampleNeighbors, sampleHgt, sampleLinks];
export const PAGED_CASES = BASES.map(onPaged);

const loadFile: Case<[Uint8Array], Uint8Array> = {
  name: "loadGraph",
  mayBeRefused: () => true,
  call: ({ exports }, [bytes]) => exports.loadGraph(bytes),
  verify: (saved) => void readSaved(saved),
};

function sampleBytes(method: string, bytes: Uint8Array, args: unknown[]): Promise<Outcome | undefined> {
  writeFileSync(path, bytes);
  const call = (build: Build, [, ...own]: unknown[]): unknown => sampleFile(build, method, own);
  return attempt({ name: `PagedGraph#${method}`, mayBeRefused: () => true, call, verify() {} }, [bytes, ...args]);
}

const codeOf = (outcome: Outcome | undefined): string | undefined =>
  outcome && "error" in outcome ? outcome.error.code : undefined;

export async function fuzzPagedFile(dice: Dice, graph: Specimen): Promise<void> {
  await release.paged.importGraph(graph.makeFor(release), path);
  const file = new Uint8Array(readFileSync(path));
  assert.deepEqual(seal(file.slice(), splitPaged(file).headerBytes), file);
  assert.deepEqual(await attempt(loadFile, [file]), { result: graph.bytes });

  for (const [i, { name }] of BASES.entries()) {
    const [, ...args] = PAGED_CASES[i].generate(dice, graph) ?? [];
    if (args.length === 0) continue;
    const intact = await sampleBytes(name, file, args);
    for (let left = FILES_PER_GRAPH; left > 0; left--) {
      const own = dice.bulk();
      const isForged = own.chance(0.75);
      const bytes = (isForged ? forgePaged : corruptPaged)(own, file);
      if (Buffer.compare(bytes, file) === 0) continue;
      const [loaded, sampled] = [await attempt(loadFile, [bytes]), await sampleBytes(name, bytes, args)];
      assert(loaded && (sampled || !intact), "a damaged file hung a call, or took too much memory");
      count(PAGED_FILES, isForged ? "forged" : "corrupted");
      if ("result" in loaded) count(PAGED_FILES, "loaded");
      else assert.match(loaded.error.code, /INVALID_FILE|UNSUPPORTED|TOO_LARGE/);
      if (isForged) continue;
      assert("error" in loaded, "a corrupted file loaded");
      if (/INVALID_FILE|UNSUPPORTED/.test(codeOf(sampled) ?? "")) continue;
      // The call did not need the damaged page.
      assert.deepEqual(codeOf(sampled) ?? sampled, codeOf(intact) ?? intact);
    }
  }
}
