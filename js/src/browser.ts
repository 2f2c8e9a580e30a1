import { start } from "./core.js";
import { CaromError } from "./errors.js";

export * from "./index.js";

/** Loads the engine. Wait for it before any other call. */
export const init = (): Promise<void> =>
  start(async () => {
    const response = await fetch(new URL("./carom.wasm", import.meta.url));
    if (!response.ok) throw new CaromError(`${response.url} could not be fetched: ${response.status}.`);
    return WebAssembly.compile(await response.arrayBuffer());
  });
