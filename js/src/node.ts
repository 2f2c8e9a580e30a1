import { webcrypto } from "node:crypto";
import { readFile } from "node:fs/promises";
import { start } from "./core.js";

export * from "./index.js";

/** Loads the engine. Wait for it before any other call. */
export const init = (): Promise<void> =>
  start(async () => {
    // The core names its temporary files at random. Node 18 does not have this by itself.
    globalThis.crypto ??= webcrypto as Crypto;
    return WebAssembly.compile(new Uint8Array(await readFile(new URL("carom.wasm", import.meta.url))));
  });
