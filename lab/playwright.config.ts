import { defineConfig } from "@playwright/test";

import { browsers } from "./tests/browsers.js";

// A user who asks for less motion gets each scene paused, which is also what most tests want.
// Firefox takes that as a preference, in browsers.js.
const contexts = { chromium: { offline: true, contextOptions: { reducedMotion: "reduce" } } };
const names = Object.keys(browsers);

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/lab-tests",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "dot",
  use: { viewport: { width: 1200, height: 760 } },
  // The first browser runs every test, and a second the short set.
  projects: Object.entries(browsers).map(([name, launchOptions]) => ({
    name,
    use: { browserName: name, launchOptions, channel: launchOptions.channel, ...contexts[name] },
    grep: name === names[0] ? undefined : /@short/,
    grepInvert: name === "chromium" ? undefined : /@chromium/,
  })),
});
