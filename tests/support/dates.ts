/** A graph's date marks, from the schema that it saves: "own" or "inherited" under "owner.attribute". */
export function dateMarks(graph) {
  const bytes = Buffer.from(graph.toBytes());
  const { nodeTypes, relations, edgeAttributes } = JSON.parse(bytes.toString("utf8", 16, 16 + bytes.readUInt32LE(12)));
  return Object.fromEntries([
    ...nodeTypes.flatMap((type) =>
      type.attributes.filter(({ date }) => date).map(({ name, date }) => [`${type.name}.${name}`, date]),
    ),
    ...edgeAttributes.flatMap(({ name, dates = [] }) => dates.map((i) => [`${relations[i].name}.${name}`, "own"])),
  ]);
}
