// The plots, the loop and the next impact.
import { expect, green, red, test, twoBalls } from "./lab";

test("after a click ahead, the plot is level up to the impact and after it", async ({ lab, page }) => {
  await lab.example("A heavy ball drives a light one into a wall");
  await lab.scrub(0.9, 2.7);
  await lab.scrub(0.5, 1.5);
  await expect(page.getByRole("table", { name: "Totals" }).getByRole("cell").first()).toHaveText("0");
  // The rows of the first law's line, column by column.
  const heights = () =>
    page
      .getByRole("img", { name: "Energy over time" })
      .locator("canvas")
      .evaluate((canvas) => {
        const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const rows = new Map();
        for (let k = 0; k < data.length / 4; k++)
          if (data[4 * k + 3] > 200 && data[4 * k] < 20 && Math.abs(data[4 * k + 2] - 0xb2) < 20)
            rows.set(k % width, Math.floor(k / width));
        return [...rows.values()];
      });
  await expect.poll(async () => (await heights()).length).toBeGreaterThan(40);
  const rows = await heights();
  const between = rows.filter((row) => row > Math.min(...rows) + 2 && row < Math.max(...rows) - 2);
  expect(Math.max(...rows) - Math.min(...rows)).toBeGreaterThan(50);
  expect(between.length).toBeLessThanOrEqual(2);
});

test("the counter of pi gets to 314 @short", async ({ lab }) => {
  await lab.example("Counting pi with two balls and a wall");
  await lab.scrub(1);
  await expect(lab.lane("cascade")).toContainText("314 collisions");
});

test("an edit drops the example's duration, and keeps the user's", async ({ lab }) => {
  await lab.example("One puck hits another");
  await expect(lab.box("Duration")).toHaveValue("3");
  await lab.tab("Inspect");
  await lab.box("Selected").selectOption({ label: "left" });
  await lab.enter("Velocity x", 0.2);
  await expect(lab.box("Duration")).toHaveValue("");
  await lab.button("Next impact").click();
  await expect.poll(lab.time).toBe(10);
  await lab.enter("Duration", 12);
  await lab.tab("Inspect");
  await lab.reloadAfter(() => lab.enter("Mass", 2));
  await expect(lab.box("Duration")).toHaveValue("12");
  await lab.scrub(1, 12);
  await lab.enter("Duration", -1);
  await expect(lab.alert()).toContainText("positive");
  await expect(lab.box("Duration")).toHaveValue("12");
});

test("late in the loop, the next impact is the opening break", async ({ lab, page }) => {
  await lab.scrub(0.9, 0.54);
  await lab.button("Next impact").click();
  await expect(page.getByText("Just before the impact at time 0.2")).toBeVisible();
});

test("Restart ends the close look at an impact", async ({ lab }) => {
  await lab.open(twoBalls);
  const { width } = await lab.find(green);
  await lab.button("Next impact").click();
  await expect.poll(async () => (await lab.find(green)).width).toBeGreaterThan(1.2 * width);
  await lab.button("Restart").click();
  await expect.poll(async () => (await lab.find(red))?.width).toBeCloseTo(width, -0.5);
});

test("a scene of one instant has its totals and its note in the Plots tab", async ({ lab, page }) => {
  await lab.example("Kane's double pendulum");
  await lab.tab("Plots");
  await expect(page.getByRole("table", { name: "Totals" })).toContainText(/0\.278\d*\s→ 0\.278/);
  await expect(page.getByLabel("What the notes mean")).toContainText("gain under cascade");
});

test("the histogram is drawn again while the clock stands", async ({ lab, page }) => {
  await lab.example("A gas of 400 disks");
  const histogram = page.getByRole("img", { name: "Histogram of speeds" }).locator("canvas");
  const picture = () => histogram.evaluate((canvas) => canvas.toDataURL());
  const light = await picture();
  await lab.button("Light or dark").click();
  await expect.poll(picture).not.toBe(light);
});

test("the clock of a playing scene does not move the next one", async ({ lab, page }) => {
  await lab.example("A gas of 400 disks");
  await lab.scrub(0.5, 10);
  await lab.button("Play").click();
  await lab.example("The 15-ball break on a table");
  await lab.button("Next impact").click();
  await expect(page.getByText("Just before the impact at time 0.55")).toBeVisible();
});

test("at an impact, the totals are those before it and after, and the rounds are the run's", async ({ lab, page }) => {
  await lab.open({ ...twoBalls, restitution: 0 });
  await lab.button("Next impact").click();
  await expect(lab.lane("cascade")).toContainText("energy 0.5 → 0.25 · 0 → 1 collision");
  await lab.example("One ball splits a pair");
  await lab.button("Next impact").click();
  await expect(page.getByRole("region", { name: "Round under serial" })).toContainText("2 rounds");
  await expect(page.getByText("The run ends otherwise")).toHaveCount(0);
});
