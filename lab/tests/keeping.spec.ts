// Nothing that a user has made is lost, and what is saved is what was seen.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

import { distance, expect, green, inProject, test, twoBalls } from "./lab";

function commandsRun(text, until) {
  const folder = test.info().outputDir;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/saved.json`, text);
  const words = ["run", `${folder}/saved.json`, "--until", String(until), "--json"];
  return JSON.parse(execFileSync(inProject("build/bin/carom"), words, { encoding: "utf8" }));
}

const written = `// By hand.
{
  "title": "Written", /* soft */ "Restitution": "4/5",
  "bodies": [
    {"name": "red", "diameter": 1, "velocity": ["sqrt(2)", 0]}, // the striker
    {"name": "green", "radius": "1/2", "position": ["2*pi", 0]},
  ],
}`;

test("the first lane's law is the scene's, both ways @short", async ({ lab, page }) => {
  await lab.example("Newton's cradle");
  await lab.tab("Adjust");
  await lab.slider("Restitution").fill("0.8");
  await expect.poll(async () => (await lab.scene()).restitution).toBe(0.8);
  await lab.button("Remove cascade").click();
  await expect(lab.lane("cascade")).toBeHidden();
  await lab.scrub(1);
  // The row of four leaves as one body: 1/2 − (1 − e²) × 2/5.
  await expect(lab.lane("simultaneous")).toContainText("energy 0.356");
  const text = await lab.text();
  expect(commandsRun(text, 6).energy.after).toBeCloseTo(0.356, 12);
  await lab.type(text.replace('"law": "simultaneous"', '"law": "hertz"'));
  await expect(page.getByLabel("Law 1")).toHaveValue("hertz");
});

test("undo takes back one click, one drag or one typed change", async ({ lab, page }) => {
  await lab.open(twoBalls);
  await lab.tab("Adjust");
  const restitution = async () => (await lab.scene()).restitution;
  const { x, y, width, height } = await lab.slider("Restitution").boundingBox();
  const at = (share) => ({ x: x + share * width, y: y + height / 2 });
  const values = [await restitution()];
  const record = async () => {
    await expect.poll(restitution).toBe(Number(await lab.slider("Restitution").inputValue()));
    values.push(await restitution());
  };
  for (const share of [0.2, 0.5]) await lab.click(at(share)).then(record);
  await lab.drag(at(0.5), at(0.8)).then(record);
  for (const typed of [0.11, 0.22]) {
    await lab.type(JSON.stringify({ ...twoBalls, restitution: typed }));
    await expect(page.locator("#json-tab")).not.toHaveClass("unmended");
    await lab.button("Play").click();
    await expect.poll(lab.time).toBeGreaterThan(0);
    await lab.pause();
    values.push(typed);
  }
  expect(new Set(values).size).toBe(6);
  for (const value of values.reverse().slice(1)) {
    await lab.button("Undo").click();
    await expect.poll(restitution).toBe(value);
  }
});

test("JSON with a mistake outlasts Restart, a slider, a law, a reload and another scene", async ({ lab, page }) => {
  const broken = '{"title": "Two balls", "bodies": [oops';
  await lab.open(twoBalls);
  await lab.type(broken);
  await lab.button("Restart").click();
  await lab.tab("Adjust");
  await lab.slider("Gravity").fill("3");
  // Mending the text would take the change back, so it must wait.
  await expect(lab.alert()).toContainText("cannot change yet");
  await expect(lab.box("Gravity, exactly")).toHaveValue("0");
  await page.getByLabel("Law 1").selectOption("serial");
  await expect(page.getByLabel("Law 1")).toHaveValue("cascade");
  await lab.reloadAfter(() => page.getByLabel("Law 2").selectOption("hertz"));
  await lab.example("Newton's cradle");
  await lab.button("Undo").click();
  await expect(lab.lane("hertz")).toBeVisible();
  await lab.tab("JSON");
  await expect(lab.pane()).toHaveText(broken);
  expect(await lab.text()).toBe(broken);
  await expect(lab.alert()).toContainText("mistake");
  await lab.button("Discard these changes").click();
  expect(await lab.scene()).toEqual(twoBalls);
});

test("comments and expressions outlast a file, a slider and a law", async ({ lab, page }) => {
  await lab.choose("written.json", written);
  await expect(lab.title()).toHaveText("Written");
  expect(await lab.text()).toBe(written);
  await lab.tab("Adjust");
  await lab.slider("Restitution").fill("0.5");
  await expect.poll(lab.text).toBe(written.replace('"4/5"', "0.5"));
  await page.getByLabel("Law 1").selectOption("serial");
  await expect.poll(lab.text).toBe(written.replace('"4/5"', "0.5").replace("  ],\n}", '  ],\n  "law": "serial",\n}'));
});

test("a pull is in the link and the saved file, and Restart's forgetting it can be undone", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  await page.getByLabel("Speed", { exact: true }).selectOption("0.1");
  await lab.reloadAfter(async () => {
    await lab.button("Play").click();
    await lab.drag(at(3, 0), at(5, 2), false);
    await expect.poll(async () => (await lab.find(green)).y).toBeLessThan(at(5, 1.9).y);
    await page.mouse.up();
    await lab.pause();
  });
  const pulled = await lab.scene();
  await expect(lab.alert()).toContainText("pulls");
  expect(distance(pulled.bodies[1].position, [5, 2])).toBeLessThan(0.2);
  await lab.scrub(0.5);
  await expect.poll(lab.time).toBeGreaterThan(pulled.time);
  const now = JSON.parse(await lab.download("Save this moment as JSON"));
  expect(
    distance(commandsRun(JSON.stringify(pulled), now.time).bodies[1].position, now.bodies[1].position),
  ).toBeLessThan(1e-9);
  await lab.button("Restart").click();
  await expect.poll(() => lab.body("green")).toEqual(twoBalls.bodies[1]);
  await lab.button("Undo").click();
  await expect.poll(lab.scene).toEqual(pulled);
});

test("a scene too large for a link outlasts a reload", async ({ lab, page }) => {
  const bodies = Array.from({ length: 19_000 }, (_, k) => ({
    radius: 0.3 + Math.sin(k) / 9,
    position: [(k % 140) + Math.cos(k) / 99, Math.floor(k / 140) + Math.sin(2 * k) / 99],
    velocity: [Math.sin(3 * k), Math.cos(5 * k)],
  }));
  await lab.reloadAfter(() => lab.open(twoBalls));
  await lab.reloadAfter(() => lab.open({ title: "Large", bodies }));
  await expect(lab.title()).toHaveText("Large");
  await lab.tab("Adjust");
  await lab.enter("Restitution, exactly", 0.5);
  expect((await lab.scene()).restitution, "Save waits for a change").toBe(0.5);
  await lab.menu("Copy a link to this scene");
  await expect(lab.alert()).toContainText("too large");
  expect(page.url()).not.toContain("#");
});

test("a law that is refused does not name the lane", async ({ lab, page }) => {
  await lab.example("A thrown die");
  await page.getByLabel("Law 1").selectOption("symmetric");
  await expect(lab.alert()).toContainText("friction");
  await expect(page.getByLabel("Law 1")).toHaveValue("cascade");
});
