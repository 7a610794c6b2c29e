/** The part of laz-perf that is used. tools/laz-perf.ts bundles it. */
declare module "laz-perf/lib/web/laz-perf.js" {
  export interface ChunkDecoder {
    open(format: number, pointBytes: number, chunk: number): void;
    getPoint(target: number): void;
    delete(): void;
    /** The address of the C++ object. */
    $$: { ptr: number };
  }

  export interface LazPerf {
    ChunkDecoder: new () => ChunkDecoder;
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    _malloc(bytes: number): number;
    _free(address: number): void;
  }

  export default function createLazPerf(settings: {
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
    printErr(text: string): void;
  }): Promise<LazPerf>;
}
