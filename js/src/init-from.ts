import { start } from "./core.js";

/** As `init`, from the bytes of carom.wasm, or from their `WebAssembly.Module`, which can be sent to workers. */
export const initFrom = (binary: Uint8Array | ArrayBuffer | object): Promise<void> =>
  start(async () =>
    binary instanceof WebAssembly.Module ? binary : await WebAssembly.compile(binary as BufferSource),
  );
