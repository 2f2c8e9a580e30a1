import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

const core = createRequire(import.meta.url).resolve("carom/carom.wasm");

/** The WebAssembly as packed text, since a page on a disk may fetch nothing. */
const packedCore = {
  name: "packed-core",
  resolveId: (id: string) => (id === "carom:binary" ? id : null),
  load: (id: string) =>
    id === "carom:binary" ? `export default "${gzipSync(readFileSync(core), { level: 9 }).toString("base64")}"` : null,
};

export default defineConfig({
  plugins: [packedCore, viteSingleFile()],
  build: { outDir: "../build/lab", emptyOutDir: true, target: "es2022", reportCompressedSize: false },
  preview: { host: "127.0.0.1" },
});
