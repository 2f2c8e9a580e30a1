// How to launch the browsers that are on the path, or that $CHROMIUM and $FIREFOX name. An empty name leaves one out.
import { spawnSync } from "node:child_process";
import { env } from "node:process";

const onPath = (names) => spawnSync("bash", ["-c", `type -P ${names}`], { encoding: "utf8" }).stdout.split("\n")[0];

const known = {
  chromium: {
    executablePath: env.CHROMIUM ?? onPath("chromium"),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-sync"],
  },
  firefox: {
    executablePath: env.FIREFOX ?? onPath("firefox firefox-esr"),
    channel: "moz-firefox",
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
  },
};

export const browsers = Object.fromEntries(Object.entries(known).filter(([, { executablePath }]) => executablePath));
if (Object.keys(browsers).length === 0) throw new Error("Neither Chromium nor Firefox is on the path.");
