// JSON Lines, streamed as batches of named columns: an edge list, a table, or the ids of nodes.
import { isRecord } from "../../check/values.js";
import { HopkitError, show } from "../../errors.js";
import { lineBatches } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { type Blame, blameOn } from "../table/rows.js";
import type { NodeTable } from "../tables/node-table.js";
import { Column } from "./column.js";
import { doubtColumns } from "./doubts.js";
import type { EdgeList } from "./edge-list.js";
import { FieldReader, type Fields, kindOf, MOST_FIELDS } from "./fields.js";
import { parseJson } from "./json.js";
import { type Picked, pickColumns, pickIdColumn } from "./pick-columns.js";

const isFlat = (value: unknown): boolean => typeof value !== "object" || value === null;

class Batch {
  readonly records: Fields[] = [];
  readonly lines: number[] = [];
  readonly placeOf = (row: number): string => `line ${this.lines[row]}`;

  constructor(private readonly input: Input) {}

  /** As first seen, but with nested fields last, so that only a name can choose one. */
  get names(): string[] {
    const cells = this.records.flatMap(Object.entries);
    const names = new Set([...cells.filter(([, value]) => isFlat(value)), ...cells].map(([name]) => name));
    if (names.size <= MOST_FIELDS) return [...names];
    throw new HopkitError("TOO_LARGE", `${this.input.name} has more than ${MOST_FIELDS} fields`);
  }

  blame(name: string): Blame {
    const cell = (row: number): string => show(this.records[row][name] ?? null);
    return blameOn(this.input, (row) => `${this.placeOf(row)} has ${cell(row)} in ${show(name)}`);
  }

  /** A missing id is empty text. */
  ids(name: string): (string | number | bigint)[] {
    return this.records.map((record, row) => {
      const id = (Object.hasOwn(record, name) ? record[name] : "") ?? "";
      if (typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id)) return id as string;
      throw this.blame(name)(row, "is neither an integer nor text");
    });
  }
}

async function* batchesOf(input: Input): AsyncGenerator<Batch, void> {
  let isEmpty = true;
  for await (const { lines, first } of lineBatches(input)) {
    const batch = new Batch(input);
    for (const [i, line] of lines.entries()) {
      if (line.trim() === "") continue;
      try {
        const record = parseJson(line);
        if (!isRecord(record)) throw new Error(`it is ${show(record)}`);
        batch.records.push(record);
        batch.lines.push(first + i);
      } catch (error) {
        throw badFile(input, `line ${first + i} is not an object, as JSON Lines needs (${(error as Error).message})`);
      }
    }
    isEmpty &&= batch.records.length === 0;
    if (!isEmpty) yield batch;
  }
  if (isEmpty) throw badFile(input, "it has no lines of JSON");
}

/** The ends are chosen from the first batch. An attribute may first appear on any line. */
export async function readJsonLines(input: Input, edges: EdgeList): Promise<void> {
  let start: { names: string[]; picked: Picked; sample: string[][]; fields: FieldReader } | undefined;
  for await (const batch of batchesOf(input)) {
    if (!start) {
      const { names, records } = batch;
      const columnsOf = (isOfKind: (kind: string | undefined) => boolean): number[] =>
        [...names.keys()].filter((column) => records.every((record) => isOfKind(kindOf(record[names[column]]))));
      const [numeric, empty] = [columnsOf((kind) => kind !== "other"), columnsOf((kind) => !kind)];
      const picked = pickColumns(input, { names, width: names.length, numeric, empty }, edges);
      const late = edges.options.attributes
        ?.filter((key) => !edges.foundKeys.has(key))
        .map((key) => [`${key}`, `${key}`] as const);
      const asked =
        late && new Map([...picked.attributes.map(({ column, name }) => [names[column], name] as const), ...late]);
      const ends = [picked.src, picked.dst, picked.relation ?? -1].map((column) => names[column]);
      const sample = records.map((record) =>
        names.map((name) => (isFlat(record[name]) ? `${record[name] ?? ""}` : "")),
      );
      start = { names, picked, sample, fields: new FieldReader(input, edges, ends, asked) };
    }
    const { names, picked, fields } = start;
    edges.addEnds(picked, (column) => [{ values: batch.ids(names[column]), blame: batch.blame(names[column]) }]);
    fields.read(batch.records, batch.placeOf);
  }
  if (!start) return;
  for (const name of edges.attributes.keys()) edges.foundKeys.add(name);
  input.note(`JSON Lines; ${start.picked.description}`, { columns: start.picked.columns });
  doubtColumns(input, edges, start.picked, start.sample);
}

export async function readJsonLinesTable(input: Input, nodes: NodeTable): Promise<void> {
  const { key, attributes } = nodes.options;
  const asked = attributes && new Map(attributes.map((name) => [name, name]));
  const fields = new FieldReader(input, nodes, nodes.idColumns, asked);
  const [names, lines] = [new Set<string>(), new Column(Float64Array)];
  nodes.placeOf = (row) => ({ input, place: `line ${lines.values[row]}` });
  for await (const batch of batchesOf(input)) {
    lines.append(batch.lines);
    if (nodes.numRows === 0 && key !== undefined && !batch.names.includes(key))
      nodes.pickAttributes(input, batch.names, []);
    for (const name of nodes.idColumns) nodes.addIds(name, batch.ids(name).map(String));
    fields.read(batch.records, batch.placeOf);
    for (const record of batch.records) for (const name in record) names.add(name);
    nodes.numRows = fields.numRows;
  }
  // Many writers leave out a field that is null, so only the whole file shows that a named one is lacking.
  nodes.pickAttributes(input, [...names], []);
  nodes.report(input, [...names]);
}

export async function readJsonLinesIds(input: Input): Promise<string[]> {
  const labels: string[] = [];
  let name: string | undefined;
  for await (const batch of batchesOf(input)) {
    name ??= batch.names[pickIdColumn(batch.names)];
    const ids = batch.ids(name).map(String);
    if (ids.includes("")) throw batch.blame(name)(ids.indexOf(""), "is empty, but must name a node");
    labels.push(...ids);
  }
  return labels;
}
