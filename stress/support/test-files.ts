// The tests' writers of binary files. They carry no types, so the compiler is not shown these imports.

export const lasSupport = (await import(`${"../../tests/io/las-support.js"}`)) as {
  las(rows: number[][], settings: object): Uint8Array;
  record(user: string, id: number, body: Uint8Array, isExtended: boolean): Uint8Array;
  descriptor(name: string, type: number): Uint8Array;
  SCALE: number;
  OFFSETS: number[];
};

export const parquetSupport = (await import(`${"../../tests/io/parquet-support.js"}`)) as {
  dataPage(count: number, encoding: number, body: Uint8Array): number[];
  parquetOf(rows: number, pages: number[]): Uint8Array;
  PLAIN: number;
};
