import { HopkitError } from "hopkit";
import { readGraph } from "hopkit/io";
import { expect } from "vitest";
import { withRemedies } from "../support/facts";

export const bytes = (text) => (typeof text === "string" ? Buffer.from(text) : text);
export const read = (text, options?) => readGraph(bytes(text), options);

/** Each edge in the file's order, as "source>target" and then the named attributes. */
export function rowsOf(graph, attributes = [], relation?) {
  const { src, dst, ids } = graph.edges(relation);
  const types = (relation ?? graph.relations[0]).split(":");
  const [from, to] = [graph.labelsOf(src, types[0]), graph.labelsOf(dst, types[2])];
  const values = attributes.map((name) => graph.edgeAttribute(name, relation));
  return [...ids.keys()]
    .sort((a, b) => ids[a] - ids[b])
    .map((i) => [`${from[i]}>${to[i]}`, ...values.map((column) => column[ids[i]])].join(" "));
}

export async function expectRefusal(promise, message, code = "INVALID_FILE") {
  const error = await promise.then(
    () => null,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(HopkitError);
  expect(withRemedies(error.message, error)).toMatch(message);
  expect(error.code).toBe(code);
}

export function allowHopkitError(error) {
  if (!(error instanceof HopkitError)) throw error;
}

/** The graph, with the notes and the warnings that reading it brought. */
export async function readNoting(source, options?) {
  const [notes, warnings] = [[], []];
  const onNote = (note) => (note.isWarning ? warnings.push(withRemedies(note.text, note)) : notes.push(note.text));
  return { graph: await readGraph(bytes(source), { ...options, onNote }), notes, warnings };
}
