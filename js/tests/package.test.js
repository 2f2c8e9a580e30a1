// The tarball as Node, TypeScript, a bundler and a browser take it.
import * as playwright from "@playwright/test";
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFile, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { execPath } from "node:process";
import { test } from "node:test";
import { build } from "vite";

import { browsers } from "../../lab/tests/browsers.js";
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

test("the programs of every release work", () => {
  const programs = readdirSync(inProject("tests/released"))
    .map((release) => inProject(`tests/released/${release}/programs/program.js`))
    .filter(existsSync);
  assert.ok(programs.length > 0);
  for (const program of programs) {
    write("released.js", readFileSync(program));
    run(execPath, "released.js");
  }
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

  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer(({ url }, response) =>
    readFile(join(folder, url), (missing, bytes) =>
      response.writeHead(missing ? 404 : 200, { "content-type": types[extname(url)] ?? "text/plain" }).end(bytes),
    ),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const [[name, options]] = Object.entries(browsers);
  const browser = await playwright[name].launch(options);
  try {
    for (const file of ["dist/index.html", "plain.html"]) {
      const page = await browser.newPage();
      await page.addInitScript("window.said = []; console.log = (first) => said.push(first);");
      await page.goto(`http://127.0.0.1:${server.address().port}/${file}`);
      await page.waitForFunction("said.length === 6");
      assert.deepEqual(await page.evaluate("said[0]"), [0, 0, 0, 0, 1]);
    }
  } finally {
    await browser.close();
    server.close();
  }
});
