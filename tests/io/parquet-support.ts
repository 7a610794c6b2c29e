// Writes Parquet by hand, to make the claims that no real writer would.
export function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push(128 + (value % 128));
  return [...bytes, value];
}

// A Thrift value is its type and then its bytes.
const int = (value) => [5, ...varint(2 * value)];
const long = (value) => [6, ...varint(2 * value)];
const text = (value) => [8, value.length, ...Buffer.from(value)];
const list = (...items) => [9, 16 * items.length + items[0][0], ...items.flatMap((item) => item.slice(1))];
const struct = (fields) => [
  12,
  ...Object.entries<number[]>(fields).flatMap(([id, [type, ...bytes]], i, all) => [
    16 * (Number(id) - Number(all[i - 1]?.[0] ?? 0)) + type,
    ...bytes,
  ]),
  0,
];

export const [PLAIN, DELTAS, DELTA_TEXT, DICTIONARY] = [0, 5, 7, 8];
export const [TEXT, ZSTD] = [6, 6];

const page = (type, body, size, fields) => [
  ...struct({ 1: int(type), 2: int(size), 3: int(body.length), ...fields }).slice(1),
  ...body,
];
export const dataPage = (count, encoding, body, size = body.length) =>
  page(0, body, size, { 5: struct({ 1: int(count), 2: int(encoding), 3: int(3), 4: int(3) }) });
export const dictionaryPage = (count, body) => page(2, body, body.length, { 7: struct({ 1: int(count), 2: int(0) }) });

export const withFooter = (pages, footer) =>
  Buffer.from([...Buffer.from("PAR1"), ...pages, ...footer, footer.length, 0, 0, 0, ...Buffer.from("PAR1")]);

/** Two required columns, of int32 unless told, that share the same pages. */
export function parquetOf(rows, pages, { type = 1, codec = 0 } = {}) {
  const size = long(pages.length);
  const chunk = (name) => {
    const described = { 1: int(type), 2: list(int(0)), 3: list(text(name)), 4: int(codec), 5: long(rows) };
    return struct({ 2: long(4), 3: struct({ ...described, 6: size, 7: size, 9: long(4) }) });
  };
  const column = (name) => struct({ 1: int(type), 3: int(0), 4: text(name) });
  const footer = struct({
    1: int(1),
    2: list(struct({ 4: text("root"), 5: int(2) }), column("a"), column("b")),
    3: long(rows),
    4: list(struct({ 1: list(chunk("a"), chunk("b")), 2: size, 3: long(rows) })),
  });
  return withFooter(pages, footer.slice(1));
}
