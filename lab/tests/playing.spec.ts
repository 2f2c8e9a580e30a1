// The outcomes, the games and the gallery.
import { expect, test } from "./lab";

const moment = async (lab) => JSON.parse(await lab.download("Save this moment as JSON"));

test("an impact shows the cloud of its outcomes", async ({ lab, page }) => {
  const cloudColor = "#7b2fbe";
  await lab.example("One ball splits a pair");
  await lab.button("Next impact").click();
  await lab.button("Show the possible outcomes").click();
  // Either contact may close first, and the scene is its own mirror image.
  await expect(page.locator("#outcomes tbody tr")).toHaveText(["150%0.5", "250%0.5"]);
  expect(await lab.find(cloudColor)).not.toBeNull();
  await lab.button("Restart").click();
  await expect.poll(() => lab.find(cloudColor)).toBeNull();
});

test("the cue strikes away from where it is drawn, and a potted cue ball comes back", async ({ lab }) => {
  const cue = { name: "cue", radius: 0.5, position: [0, 0], color: "#ff0000" };
  const pocket = { radius: 0.5, position: [3, 0], fixed: true, pocket: true, color: "#00c000" };
  await lab.open({ title: "Small table", domain: { min: [-4, -3], max: [8, 3] }, bodies: [cue, pocket] });
  await expect(lab.slider("Height")).toBeDisabled();
  const { x, y } = await lab.find(cue.color);
  await lab.drag({ x, y }, { x: x - 90, y });
  expect(Math.abs(await lab.box("Aim, exactly").inputValue())).toBeLessThan(1);
  await expect.poll(() => lab.find(cue.color)).toBeNull();
  await lab.button("Put it back").click();
  await expect.poll(async () => (await lab.find(cue.color))?.x).toBeCloseTo(x, -0.5);
});

test("the pool table is broken with a stroke, which undo takes back", async ({ lab }) => {
  await lab.example("Play pool");
  await lab.enter("Power, exactly", 100);
  await lab.enter("Height, exactly", 0.2);
  await lab.button("Strike").click();
  await expect(lab.lane("hertz")).toContainText(/\d\d collisions/);
  await lab.pause();
  const [{ velocity, spin, radius }] = (await lab.scene()).bodies;
  // A level blow at a height b spins a ball at 5 v b / 2 R², less a little for the squirt.
  expect((spin[1] * radius) / velocity[0]).toBeCloseTo(2.5 * 0.2, 0.7);
  await lab.button("Undo").click();
  await expect(lab.lane("hertz")).toContainText(" 0 collisions");
});

test("a key raises its flipper, and S serves @short", async ({ lab, page }) => {
  await lab.example("A pinball table");
  const angles = async () =>
    (await moment(lab)).bodies.slice(1, 3).map(({ angle = 0 }) => Math.round(100 * angle) / 100 + 0);
  await page.keyboard.down("z");
  await expect.poll(angles).toEqual([1, 0]);
  await page.keyboard.up("z");
  await page.keyboard.down("ArrowRight");
  await expect.poll(angles).toEqual([0, -1]);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.press("s");
  await expect.poll(async () => (await lab.scene()).bodies[0].position).toEqual([0.2, 0.62]);
});

test("the shaken bed has its sliders, and the pile its force chains", async ({ lab, page }) => {
  await lab.example("A shaken bed");
  await lab.tab("Adjust");
  await lab.slider("Shaking frequency").fill("1");
  await expect(page.getByText("The peak acceleration is 1.974 g")).toBeVisible();
  await lab.slider("Shaking amplitude").fill("0.1");
  await expect.poll(async () => (await lab.body("plate")).oscillation).toEqual({ amplitude: [0, 0.1], frequency: 1 });

  const forceColor = "#d55e00";
  await lab.example("Force chains in a pile");
  await expect(lab.slider("Shaking amplitude")).toBeHidden();
  await lab.scrub(0.4, 4);
  await expect.poll(() => lab.find(forceColor)).not.toBeNull();
  await lab.button("Forces").click();
  await expect.poll(() => lab.find(forceColor)).toBeNull();
});

test("the gallery can be searched, and its sections jumped to", async ({ lab, page }) => {
  await lab.button("Gallery").click();
  await lab.button("Machines and rooms").click();
  await expect(page.getByRole("heading", { name: "Machines and rooms" })).toBeInViewport();
  await lab.box("Search the gallery").fill("SHOT masse");
  await expect(page.locator(".card:visible b")).toHaveText(["A massé shot"]);
  await lab.box("Search the gallery").fill("zebra");
  await expect(page.getByText("No scene has all those words.")).toBeVisible();
});
