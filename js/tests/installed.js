// The packed tarball, installed outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const { version } = JSON.parse(readFileSync(inProject("js/package.json"), "utf8"));
export const folder = mkdtempSync(join(tmpdir(), "carom-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const write = (name, text) => writeFileSync(join(folder, name), text);
export const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });

write("package.json", JSON.stringify({ type: "module" }));
run("npm", "install", "--offline", "--no-audit", inProject(`build/carom-${version}.tgz`));
write("by-name.js", 'export * from "carom";');

export const carom = await import(pathToFileURL(join(folder, "by-name.js")));
await carom.init();

export function near(actual, expected) {
  const [got, wanted] = [actual, expected].map((value) => [value].flat(Infinity));
  assert.ok(
    got.length === wanted.length && got.every((part, k) => Math.abs(part - wanted[k]) < 1e-9),
    `${got} is not ${wanted}`,
  );
}

export const refused = (work, message) => assert.throws(work, { name: "InputError", message });
