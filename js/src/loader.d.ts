// Emscripten writes loader.js.
export type Loaded = Record<`_${string}`, (...values: (number | bigint | boolean)[]) => number> & {
  FS: { readFile(path: string): Uint8Array; unlink(path: string): void };
};

export default function loadCore(options: {
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): unknown;
}): Promise<Loaded>;
