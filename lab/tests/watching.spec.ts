import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";

import { address, expect, green, inProject, red, test, twoBalls } from "./lab";

test("it is one small file", () => {
  expect(readdirSync(new URL(".", address))).toEqual(["index.html"]);
  expect(statSync(address).size).toBeLessThan(3e6);
});

test.describe("@chromium", () => {
  test.use({ contextOptions: {} });
  test("it opens on a moving scene, which starts again", async ({ lab }) => {
    const first = await lab.picture();
    await expect.poll(() => lab.picture()).not.toBe(first);
    await expect(lab.lane("cascade")).toContainText("10 collisions");
    await expect.poll(() => lab.lane("cascade").textContent(), { intervals: [100] }).toContain(" 0 collisions");
  });
});

test("the gallery has every example, in two sentences, and each one plays", async ({ lab, page }) => {
  test.slow();
  const cards = page.locator(".card");
  const titles = readdirSync(inProject("scenes")).map(
    (file) => JSON.parse(readFileSync(inProject(`scenes/${file}`), "utf8")).title,
  );
  await expect(cards.first()).toBeAttached();
  expect(await cards.locator("b").allTextContents()).toEqual(expect.arrayContaining(titles));
  for (const card of await cards.all()) {
    const [title, watch] = await card.locator("b, span").allTextContents();
    expect(watch.split(/(?<=\.) /), title).toHaveLength(2);
    await lab.example(title);
    if (await lab.button("Play").isEnabled()) {
      await lab.scrub(0.05);
      await expect.poll(lab.time, { intervals: [20] }).toBeGreaterThan(0);
    }
    await expect(page.locator(".lane-fault:visible, [role=alert]:visible"), title).toHaveCount(0);
  }
});

test("a 3D scene can be orbited @chromium", async ({ lab, page }) => {
  await lab.example("A sphere drops onto a triangle of three");
  const before = await lab.picture();
  // Shading gives a ball many colours, where the fallback would give it one.
  const shades = await lab
    .canvas()
    .evaluate(
      (canvas) =>
        new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
          .size,
    );
  expect(shades).toBeGreaterThan(100);
  const { x, y } = await lab.canvas().boundingBox();
  await lab.drag({ x: x + 30, y: y + 30 }, { x: x + 120, y: y + 60 });
  expect(await lab.picture()).not.toBe(before);
  await page.keyboard.press("0");
  expect(await lab.picture()).toBe(before);
});

test("up to four laws run on one clock", async ({ lab, page }) => {
  const third = { radius: 0.5, position: [4, 0] };
  await lab.open({ ...twoBalls, bodies: [...twoBalls.bodies, third] });
  await lab.button("Add a law").click();
  await expect(lab.lane("serial")).toBeVisible();
  await lab.button("Add a law").click();
  await expect(lab.button("Add a law")).toBeDisabled();
  await page.getByLabel("Law 4").selectOption("hertz");
  await expect(lab.lane("hertz")).toBeVisible();
  const starts = [await lab.find(red, 0), await lab.find(red, 1)];
  const unit = ((await lab.find(green)).x - starts[0].x) / 3;
  await lab.scrub(0.1);
  await expect.poll(lab.time).toBeGreaterThan(2);
  await expect(lab.lane("simultaneous")).toContainText("2 collisions");
  await lab.drawn();
  const since = (await lab.time()) - 2;
  // The striker stops under one law, and comes back at a third of its speed under the other.
  expect(((await lab.find(red, 0)).x - starts[0].x) / unit).toBeCloseTo(2, 1);
  expect(((await lab.find(red, 1)).x - starts[1].x) / unit).toBeCloseTo(2 - since / 3, 1);
  await lab.button("Remove serial").click();
  await expect(page.getByRole("application")).toHaveCount(3);
});

test("the clock plays, pauses, speeds up, scrubs and restarts", async ({ lab, page }) => {
  await lab.example("Fifty blocks fall into a pile");
  const start = await lab.picture();
  await lab.scrub(0.06, 1.2);
  const midway = await lab.picture();
  await lab.scrub(0.1, 2);
  await lab.scrub(0.06, 1.2);
  expect(await lab.picture()).toBe(midway);
  await lab.button("Restart").click();
  await expect.poll(() => lab.picture()).toBe(start);

  // A frame covers from a sixtieth to a tenth of a second, however busy the machine is.
  await lab.open(twoBalls);
  const longestStep = async (speed) => {
    await page.getByLabel("Speed", { exact: true }).selectOption(speed);
    await lab.button("Play").click();
    const steps = await page.getByRole("timer").evaluate(async (clock) => {
      const times = [];
      while (times.length < 6) {
        await new Promise(requestAnimationFrame);
        if (Number(clock.textContent) !== times.at(-1)) times.push(Number(clock.textContent));
      }
      return times.slice(1).map((time, k) => time - times[k]);
    });
    await lab.pause();
    return Math.max(...steps);
  };
  expect(10 * (await longestStep("0.1"))).toBeLessThan(await longestStep("16"));
});

test("an impact can be stepped through @short", async ({ lab, page }) => {
  await lab.example("One puck hits two that touch");
  await lab.button("Next impact").click();
  await expect(page.getByText("Just before the impact at time 1")).toBeVisible();
  const impulseColor = "#0057b8";
  expect(await lab.find(impulseColor)).toBeNull();
  const rows = (law) => page.getByRole("region", { name: `Round under ${law}` }).locator("tbody tr");
  await lab.button("Next round").click();
  await expect(rows("cascade")).toHaveText(["left – middle2", "left0, 0", "middle2, 0"]);
  await expect(rows("simultaneous")).toContainText(["left – middle2.667", "middle – right1.333", "left−0.6667, 0"]);
  const first = await lab.find(impulseColor);
  await lab.button("Next round").click();
  await expect(rows("cascade").first()).toHaveText("middle – right2");
  await expect(page.getByText("The run ends otherwise")).toHaveCount(0);
  expect((await lab.find(impulseColor)).x).toBeGreaterThan(first.x + 20);
  const finals = page.getByRole("region", { name: "Final velocities under simultaneous" }).locator("tbody tr");
  await expect(finals).toHaveText(["left2, 0−0.6667, 0", "middle0, 01.333, 0", "right0, 01.333, 0"]);
  await lab.enter("Duration", "");
  await lab.button("Next impact").click();
  await expect(page.getByRole("alert")).toContainText("No impact");
});

test("the next impact is passed even where it is the end of a soft contact", async ({ lab }) => {
  await lab.example("One hits two, on springs");
  await lab.button("Remove cascade").click();
  await expect(lab.lane("cascade")).toBeHidden();
  await lab.button("Remove hertz").click();
  await expect(lab.lane("hertz")).toBeHidden();
  await lab.button("Next impact").click();
  await expect(lab.lane("spring")).toContainText(/[12] collision/);
});

test("totals and notes are live", async ({ lab, page }) => {
  await lab.example("Inelastic collapse of three pucks");
  const row = page.getByRole("table", { name: "Totals" }).getByRole("row", { name: "cascade" }).getByRole("cell");
  await expect(row).toHaveText(["4.5", "3, 0"]);
  const plot = page.getByRole("img", { name: "Energy over time" }).locator("canvas");
  const [plotBefore, flagColor] = [await plot.evaluate((canvas) => canvas.toDataURL()), "#1b2530"];
  expect(await lab.find(flagColor)).toBeNull();
  await lab.scrub(0.5, 1);
  await expect(row).toHaveText(["1.5", "3, 0"]);
  expect(await plot.evaluate((canvas) => canvas.toDataURL())).not.toBe(plotBefore);
  await expect(lab.lane("cascade").getByRole("listitem")).toHaveText(["collapse"]);
  await expect(page.getByLabel("What the notes mean")).toContainText("collapse under cascade");
  expect(await lab.find(flagColor)).not.toBeNull();
});

test("a gas shows its speeds against Maxwell's curve", async ({ lab, page }) => {
  const histogram = page.getByRole("img", { name: "Histogram of speeds" }).locator("canvas");
  await expect(histogram).toBeHidden();
  await lab.example("A gas of 400 disks");
  // Where the bars and the curve are highest, as shares of the width.
  const peaks = () =>
    histogram.evaluate((canvas) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return [
        [0xa6, 0xd4],
        [0xd5, 0x5e],
      ].map(([r, g]) => {
        const pixels = [...Array(data.length / 4).keys()].filter(
          (k) => Math.abs(data[4 * k] - r) + Math.abs(data[4 * k + 1] - g) < 8,
        );
        return pixels.slice(0, 20).reduce((sum, k) => sum + (k % width) / width / 20, 0);
      });
    });
  await expect.poll(async () => Math.min(...(await peaks()))).toBeGreaterThan(0);
  const [barsPeak, curvePeak] = await peaks();
  expect(Math.abs(barsPeak - curvePeak)).toBeLessThan(0.1);
});

for (const name of ["break-on-a-table", "gas", "pool-table", "tumbling", "dominoes"]) {
  test(`the events of ${name} have the command line's bits${name === "gas" ? " @short" : ""}`, async ({ lab }, {
    outputDir,
  }) => {
    const file = inProject(`scenes/${name}.json`);
    const { title, law = "cascade" } = JSON.parse(readFileSync(file, "utf8"));
    await lab.choose("scene.json", readFileSync(file));
    await expect(lab.title()).toHaveText(title);
    await lab.scrub(1);
    await expect
      .poll(() => lab.page.getByRole("slider", { name: "Time" }).getAttribute("aria-valuetext"))
      .not.toBe("time 0");
    await expect(lab.lane(law)).toContainText(/\d\d collisions/);
    const ours = (await lab.download(`Save events as CSV: ${law}`)).toString();
    mkdirSync(outputDir, { recursive: true });
    const until = String(1.01 * Number(ours.trim().split("\n").at(-1).split(",")[0]));
    execFileSync(inProject("build/bin/carom"), ["run", file, "--until", until, "--events", `${outputDir}/events.csv`]);
    expect(readFileSync(`${outputDir}/events.csv`, "utf8").slice(0, ours.length)).toBe(ours);
  });
}
