import { distance, expect, green, test } from "./lab";

const arrowColor = "#d55e00";

test("a dragged body snaps to exact touch, and that can be undone @short", async ({ lab }) => {
  const at = await lab.openWithScale();
  await lab.drag(at(3, 0.2), at(-0.75, 0.95));
  await expect.poll(async () => distance((await lab.body("green")).position, [0, 0])).toBeCloseTo(1, 13);
  await lab.button("Undo").click();
  await expect.poll(async () => (await lab.body("green")).position).toEqual([3, 0]);
  await lab.button("Redo").click();
  await expect.poll(async () => (await lab.body("green")).position[0]).toBeLessThan(0);
});

test("a velocity arrow can be dragged", async ({ lab }) => {
  const at = await lab.openWithScale();
  const arrow = await lab.find(arrowColor);
  const length = arrow.right - at(0, 0).x;
  await lab.drag({ x: arrow.right, y: arrow.y }, { x: at(0, 0).x, y: arrow.y - length / 2 });
  await expect.poll(async () => distance((await lab.body("red")).velocity, [0, 0.5])).toBeLessThan(0.05);
  expect((await lab.body("red")).position).toEqual([0, 0]);
});

test("a moving body follows the mouse, and the scrubber replays that", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  await page.getByLabel("Speed", { exact: true }).selectOption("0.1");
  await lab.button("Play").click();
  await lab.drag(at(3, 0), at(5, 2), false);
  await expect
    .poll(async () => distance(Object.values(await lab.find(green)), Object.values(at(5, 2))))
    .toBeLessThan(3);
  await page.mouse.up();
  await lab.pause();
  const share = Number(await page.getByRole("slider", { name: "Time" }).inputValue());
  await lab.scrub(0, 0);
  expect(Math.abs((await lab.find(green)).y - at(3, 0).y)).toBeLessThanOrEqual(1);
  await lab.scrub(share);
  await expect.poll(async () => Math.abs((await lab.find(green)).y - at(5, 2).y)).toBeLessThan(10);
});

test("balls, boxes, walls and pins can be added and deleted", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  const use = async (tool, x, y, bodies, joints = 0) => {
    await lab.button(tool).click();
    await page.mouse.click(at(x, y).x, at(x, y).y);
    await expect
      .poll(() => lab.scene().then((scene) => [scene.bodies.length, scene.joints?.length ?? 0]))
      .toEqual([bodies, joints]);
  };
  await use("Ball", 4.08, 0, 3);
  await use("Ball", 3.52, 0.92, 4);
  const top = (await lab.body("ball 2")).position;
  for (const name of ["green", "ball 1"]) expect(distance(top, (await lab.body(name)).position)).toBeCloseTo(1, 13);
  await use("Box", -2, -2.45, 5);
  expect((await lab.body("box 1")).position[1]).toBeCloseTo(-2.5, 13);
  await use("Wall", 7, 0, 6);
  expect((await lab.body("wall 1")).normal).toEqual([-1, 0]);
  await use("Pin", 3, -0.3, 6, 1);
  await use("Delete", 3, -0.3, 6, 0);
  await use("Pin", 3, -0.3, 6, 1);
  await use("Delete", 2.8, 0.25, 5, 0);
  expect(await lab.body("green")).toBeUndefined();
});

test("a change in mid-run starts from that moment", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  await lab.button("Next impact").click();
  await expect.poll(lab.time).toBe(2);
  await lab.scrub(0.1);
  await expect.poll(lab.time).toBeGreaterThan(2);
  await lab.button("Ball").click();
  await page.mouse.click(at(-2, 2).x, at(-2, 2).y);
  await expect.poll(lab.time).toBe(0);
  expect((await lab.body("red")).position[0]).toBeCloseTo(2, 12);
});

test("the sliders change the scene", async ({ lab, page }) => {
  await lab.example("One puck hits two that touch");
  const slide = async (name, value) => {
    await lab.tab("Adjust");
    await lab.slider(name).fill(value);
  };
  await slide("Gap", "2");
  await expect.poll(async () => (await lab.body("right")).radius).toBeCloseTo(0.49, 12);
  await slide("Restitution", "0.5");
  await expect.poll(async () => (await lab.scene()).restitution).toBe(0.5);
  await slide("Starting angle", "30");
  await expect.poll(async () => (await lab.body("left")).velocity[1]).toBeCloseTo(1, 12);
  await slide("Gravity", "3");
  await expect.poll(async () => (await lab.scene()).gravity).toEqual([0, -3]);
  await slide("Gap", "0");
  await expect.poll(async () => (await lab.body("right")).radius).toBe(0.5);
  await page.getByLabel("Law 2").selectOption("reflections");
  await expect(lab.lane("reflections")).toBeVisible();
  await slide("Friction", "0.2");
  await expect(lab.lane("reflections")).toContainText("friction");
  await expect(lab.lane("cascade")).toContainText("energy");
});

test("the JSON pane shows an error at its line, and keeps the last good scene @short", async ({ lab, page }) => {
  const textWith = (key) => `{\n"title": "Typed",\n"bodies": [\n{"radius": 1},\n{${key}, "position": [5, 0]}\n]}`;
  for (const [key, complaint] of [
    ['"radiu": 1', 'Did you mean "radius"?'],
    ['"radius": -1', "must be positive"],
  ]) {
    await lab.type(textWith(key));
    await expect(page.locator("#json-error")).toContainText(complaint);
    await expect(page.locator(".faulty")).toContainText(key);
    const number = await page.locator(".cm-gutterElement", { hasText: "5" }).boundingBox();
    expect((await page.locator(".faulty").boundingBox()).y).toBeCloseTo(number.y, 0);
    await expect(lab.title()).toContainText("break");
  }
  await lab.type(textWith('"radius": "1/2"'));
  await expect(lab.title()).toHaveText("Typed");
  await expect(page.locator("#json-error")).toBeHidden();
  expect(await lab.text()).toBe(textWith('"radius": "1/2"'));
});

test("the three disks follow the closed form of the commutator", async ({ lab, page }) => {
  await lab.button("Three disks").click();
  const row = (disk) =>
    page.getByRole("table", { name: "Velocities after" }).locator("tbody tr").nth(disk).getByRole("cell");
  const expectAt = async (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const shown = (disk) => expect.poll(async () => Number(await row(disk).last().textContent()));
    await shown(0).toBeCloseTo(Math.abs(Math.cos(angle)), 3);
    await shown(2).toBeCloseTo(Math.abs(2 * Math.cos(angle) * Math.sin(angle / 2)), 2);
  };
  await expectAt(72);
  await expect(row(2)).toContainText(["1.37, −0.18", "1.37, 0.18", "1.40, 0.00"]);
  const slider = page.getByRole("slider", { name: "Angle from A to B" });
  await slider.fill("90");
  await expectAt(90);
  const { x, y, width, height } = await page.locator("#disks").boundingBox();
  const at = (degrees) => ({
    x: x + width / 2 + 90 * Math.cos((degrees * Math.PI) / 180),
    y: y + height / 2 - 90 * Math.sin((degrees * Math.PI) / 180),
  });
  await lab.drag(at(234), at(270));
  await expect(slider).toHaveValue("126");
  await expectAt(126);
  await expect(page.getByRole("img", { name: "The commutator against the angle" }).locator("canvas")).toBeVisible();
});
