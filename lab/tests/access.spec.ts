import { expect, green, red, test, twoBalls } from "./lab";

test("the keyboard does it all @short", async ({ lab, page }) => {
  await lab.open(twoBalls);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await lab.canvas().focus();
  await press("i");
  await expect(page.getByText("Just before the impact at time 2")).toBeVisible();
  await press(".");
  await expect(page.getByText("Round 1 of 1")).toBeVisible();
  await press("r");
  await expect.poll(lab.time).toBe(0);
  const before = await lab.find(green);
  await press("n", "n", "ArrowUp", "ArrowUp");
  await expect.poll(async () => Math.round(before.y - (await lab.find(green)).y)).toBe(24);
  await press("Delete");
  await expect.poll(() => lab.find(green)).toBeNull();
  await press("Control+z");
  await expect.poll(() => lab.find(green)).not.toBeNull();
  await press("Space");
  await expect.poll(lab.time).toBeGreaterThan(0);
  await press("g", ..."newton", "Enter");
  await expect(lab.title()).toHaveText("Newton's cradle");
  await press("Space");
  await expect.poll(lab.time).toBeGreaterThan(0);
  await expect(page.getByRole("dialog")).toBeHidden();
});

test.describe("on a phone @chromium", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 });

  test("nothing is wider than the screen", async ({ lab, page }) => {
    const expectToFit = async () => {
      await lab.drawn();
      const widths = await page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll("dialog")].map((part) => part.scrollWidth),
      );
      expect(Math.max(...widths)).toBeLessThanOrEqual(360);
    };
    for (const tab of ["Plots", "Impact", "Adjust", "Inspect", "JSON"]) await lab.tab(tab).then(expectToFit);
    for (const game of ["Play pool", "A pinball table"]) await lab.example(game).then(expectToFit);
    for (const dialog of ["Gallery", "Three disks"]) {
      await lab.button(dialog).tap();
      await expectToFit();
      await lab.button("Close").tap();
    }
  });

  async function swipe({ page }, from, to) {
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: from.x, y: from.y }] });
    for (const share of [0.25, 0.5, 1]) {
      const touchPoints = [{ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }];
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  test("a finger drags a body, adds a ball and draws a rod", async ({ lab, page }) => {
    const at = await lab.openWithScale();
    await swipe(lab, at(3, 0), at(3, 2));
    await expect.poll(async () => (await lab.body("green")).position[1]).toBeCloseTo(2, 1);
    await lab.button("Ball").tap();
    await page.evaluate(() => scrollTo(0, 0));
    await page.touchscreen.tap(at(6, -1.5).x, at(6, -1.5).y);
    await expect.poll(() => lab.body("ball 1")).toBeDefined();
    await lab.button("Rod").tap();
    await page.evaluate(() => scrollTo(0, 0));
    await swipe(lab, at(6, -1.5), at(6, 1));
    await expect.poll(async () => (await lab.scene()).joints?.[0].bodies).toEqual(["ball 1"]);
  });

  test("no flag covers the pile, and a tap explains a note", async ({ lab }) => {
    await lab.example("Fifty blocks fall into a pile");
    await lab.scrub(0.1, 2);
    await lab.lane("cascade").getByRole("button", { name: "rest" }).tap();
    await expect(lab.alert()).toContainText("Bounces too small");
    expect(await lab.find("#1b2530")).toBeNull();
  });
});

test("it follows the system into the dark, and has a switch that it remembers @chromium", async ({ lab, page }) => {
  await lab.open(twoBalls);
  const [light, dark] = ["#ffffff", "#1a212a"];
  expect(await lab.find(dark)).toBeNull();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => lab.find(light)).toBeNull();
  expect(await lab.find(dark)).not.toBeNull();
  await lab.button("Light or dark").click();
  await expect.poll(() => lab.find(light)).not.toBeNull();
  await page.reload();
  await expect.poll(() => lab.find(light)).not.toBeNull();
});

test("a heavy scene slows the clock, and not the page", async ({ lab, page }) => {
  await lab.open({ title: "Heavy", gas: { count: 20_000, packing: 0.7, temperature: 1 } });
  await page.getByLabel("Speed", { exact: true }).selectOption("16");
  await lab.button("Play").click();
  await expect(page.getByText(/A heavy scene: the clock runs at \d+%/)).toBeVisible();
  await lab.button("Pause").click();
  await expect(lab.button("Play")).toBeVisible();
});

test("an impact that takes minutes can be left for another scene", async ({ lab, page }) => {
  const rack = Array.from({ length: 190 }, (_, row) =>
    Array.from({ length: row + 1 }, (_, k) => ({ radius: 0.5, position: [row * Math.sqrt(0.75), k - row / 2] })),
  );
  await lab.open({
    title: "Slow",
    restitution: 0.95,
    bodies: [{ radius: 0.5, position: [-1, 0], velocity: [1, 0] }, ...rack.flat()],
  });
  await lab.button("Play").click();
  await expect(page.getByText("Still working")).toBeVisible();
  await lab.open(twoBalls);
  expect(await lab.find(red)).not.toBeNull();
});
