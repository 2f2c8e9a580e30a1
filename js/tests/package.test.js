// The tarball as Node, TypeScript, a bundler and a browser take it.
import { chromium } from "@playwright/test";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { env, execPath } from "node:process";
import { test } from "node:test";
import { URL } from "node:url";
import { build } from "vite";

import { carom, folder, inProject, run, version, write } from "./installed.js";

const manual = [...readFileSync(inProject("docs/javascript.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)]
  .map(([, code]) => code)
  .join("\n");
const firstLine = "[ 0, 0, 0, 0, 1 ]";

test("the manual's code runs, and has the right types with no others installed", () => {
  write("manual.js", manual);
  assert.equal(run(execPath, "manual.js").split("\n")[0], firstLine);
  const mistakes = ['resolve({ law: "cascades" })', "new World({ bodys: [] })", 'resolve("cradle").body'];
  const wrong = mistakes.map((code) => `// @ts-expect-error\n${code};`).join("\n");
  write("typed.ts", `declare const console: { log(...values: unknown[]): void };\n${manual}\n${wrong}`);
  const flags = ["--strict", "--noEmit", "--lib", "es2022", "--target", "es2022"];
  for (const modules of ["nodenext", "preserve"])
    run(inProject("node_modules/.bin/tsc"), ...flags, "--module", modules, "typed.ts");
});

test("a call before init says so", () => {
  write("early.js", 'import { laws } from "carom"; try { laws(); } catch (error) { console.log(error.message); }');
  assert.match(run(execPath, "early.js"), /await init/);
});

test("it has the core's version, and the licences", () => {
  assert.equal(carom.version(), version);
  assert.ok(readdirSync(join(folder, "node_modules/carom/dist/licenses")).includes("LICENSE"));
});

test("a browser runs it, bundled and as it is", async () => {
  const script = '<script type="module" src="manual.js"></script>';
  const imports = { carom: "./node_modules/carom/dist/browser.js" };
  write("manual.js", manual);
  write("index.html", script);
  write("plain.html", `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`);
  await build({ root: folder, base: "./", configFile: false, logLevel: "error", build: { target: "es2022" } });

  const executablePath = env.CHROMIUM ?? run("sh", "-c", "command -v chromium").trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-sync"] });
  try {
    for (const name of ["dist/index.html", "plain.html"]) {
      const page = await browser.newPage({ offline: true });
      await page.route("**", (route) => route.fulfill({ path: join(folder, new URL(route.request().url()).pathname) }));
      const said = page.waitForEvent("console");
      await page.goto(`http://localhost/${name}`);
      assert.equal((await said).text(), "[0, 0, 0, 0, 1]");
    }
  } finally {
    await browser.close();
  }
});
