// Frames a second with 2,000 disks: those that the screen shows, and those in which the clock has moved.
import { chromium } from "@playwright/test";
import { log } from "node:console";
import { Buffer } from "node:buffer";
import { URL } from "node:url";

import { browsers } from "./tests/browsers.js";

/* global requestAnimationFrame */
const browser = await chromium.launch({ ...browsers.chromium, args: ["--disable-quic", "--disable-sync"] });
const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, offline: true });
await page.goto(new URL("../build/lab/index.html", import.meta.url).href);
await page.getByRole("application").first().waitFor();
const buffer = Buffer.from(JSON.stringify({ title: "Disks", gas: { count: 2000, packing: 0.4 } }));
await page.locator("input[type=file]").setInputFiles({ name: "gas.json", mimeType: "text/plain", buffer });
await page.getByRole("heading", { name: "Disks", exact: true }).waitFor();

log("\n| Laws | Frames a second | With new positions |\n|---|---|---|");
for (const laws of [2, 1]) {
  if (laws === 1) await page.getByRole("button", { name: "Remove simultaneous" }).click();
  await page.waitForTimeout(2000);
  const [shown, fresh] = await page.getByRole("timer").evaluate(async (clock) => {
    const times = [];
    const next = () => new Promise((done) => requestAnimationFrame(done));
    for (const start = await next(); (await next()) < start + 10_000;) times.push(clock.textContent);
    return [times.length / 10, new Set(times).size / 10];
  });
  log(`| ${laws} | ${shown} | ${fresh} |`);
}
await browser.close();
