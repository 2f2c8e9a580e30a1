// The sliders tell the truth about the scene, and change what they name.
import { expect, test, twoBalls } from "./lab";

const [red, green] = twoBalls.bodies;

test("the starting angle is that of the selected body", async ({ lab }) => {
  const at = await lab.openWithScale({ ...twoBalls, bodies: [red, { ...green, velocity: [0, 0.5] }] });
  await lab.tab("Adjust");
  await lab.slider("Starting angle").fill("30");
  await expect.poll(async () => (await lab.body("red")).velocity[1]).toBeCloseTo(0.5, 12);
  await lab.click(at(3.25, -0.25));
  await expect(lab.box("Starting angle, exactly")).toHaveValue("90");
  await lab.enter("Starting angle, exactly", 180);
  await expect.poll(async () => (await lab.body("green")).velocity[0]).toBeCloseTo(-0.5, 12);
  expect((await lab.body("red")).velocity[1]).toBeCloseTo(0.5, 12);
});

test("the gap and the angle outlast other edits and a reload", async ({ lab }) => {
  await lab.example("Newton's cradle, hanging");
  await lab.tab("Adjust");
  await expect(lab.box("Starting angle, exactly")).toHaveValue("-30");
  await lab.slider("Gap").fill("2");
  await expect.poll(async () => (await lab.body("b")).radius).toBe(0.49);
  await lab.slider("Starting angle").fill("-90");
  await expect.poll(async () => (await lab.body("a")).position[1]).toBeCloseTo(4, 12);
  await lab.tab("Inspect");
  await lab.box("Selected").selectOption({ label: "c" });
  await lab.reloadAfter(() => lab.enter("Mass", 2));
  await lab.tab("Adjust");
  await expect(lab.box("Gap, exactly")).toHaveValue("2");
  await expect(lab.box("Starting angle, exactly")).toHaveValue("-90");
  await lab.slider("Gap").fill("0");
  await expect.poll(async () => (await lab.body("b")).radius).toBe(0.5);
});

test("bodies' own values are shown, and gravity keeps its direction", async ({ lab, page }) => {
  const bodies = [{ ...red, restitution: 0.25 }, green];
  await lab.open({ ...twoBalls, bodies, restitution: 0.75, gravity: [981, 0] });
  await lab.tab("Adjust");
  await expect(page.getByText("Now from 0.25 to 0.75")).toBeVisible();
  await expect(lab.box("Gravity, exactly")).toHaveValue("981");
  await lab.slider("Gravity").fill("0");
  await expect.poll(async () => (await lab.scene()).gravity).toBeUndefined();
  await lab.slider("Gravity").fill("500");
  await expect.poll(async () => (await lab.scene()).gravity).toEqual([500, 0]);
});

test("an edit inside an impact starts from the round that is shown", async ({ lab, page }) => {
  await lab.open(twoBalls);
  for (const [rounds, speed] of [
    [0, 1],
    [1, undefined],
  ]) {
    await lab.button("Next impact").click();
    await expect(page.getByText("Just before the impact")).toBeVisible();
    if (rounds > 0) await lab.button("Next round").click();
    await lab.canvas().focus();
    for (const key of ["Escape", "Shift+N", "Alt+ArrowRight"]) await page.keyboard.press(key);
    await expect.poll(async () => (await lab.body("red")).position[0]).toBeCloseTo(2, 9);
    expect((await lab.body("red")).velocity?.[0]).toBe(speed);
    await lab.button("Undo").click();
    await expect.poll(async () => (await lab.body("red")).position).toEqual([0, 0]);
  }
});

test("a scene with listed contacts leaves the user in their tab", async ({ lab, page }) => {
  await lab.example("Kane's double pendulum");
  await lab.tab("Adjust");
  await lab.slider("Restitution").fill("0.2");
  await expect.poll(async () => (await lab.scene()).restitution).toBe(0.2);
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Adjust");
  await lab.type((await lab.text()).replace("Kane's double", "My"));
  await expect(lab.title()).toHaveText("My pendulum");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("JSON");
});
