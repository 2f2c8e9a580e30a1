// An experiment, built without JSON.
import { distance, expect, green, test, twoBalls } from "./lab";

const accent = "#0067a3";
const count = (lab, key) => expect.poll(async () => (await lab.scene())[key]?.length ?? 0);

test("a row placed by eye in an empty scene is a cradle @short", async ({ lab, page }) => {
  await lab.menu("New, empty scene");
  await expect(lab.title()).toHaveText("My experiment");
  const { x, y, width, height } = await lab.canvas().boundingBox();
  const unit = 0.47 * Math.min(width / 6.3, height / 4.3);
  const at = (across, pixelsOff) => ({ x: x + width / 2 + across * unit, y: y + height / 2 + pixelsOff });
  await lab.button("Ball").click();
  for (const [k, place] of [at(0, 0), at(1.05, 4), at(2.05, -3), at(-3, 5)].entries()) {
    await lab.click(place);
    await count(lab, "bodies").toBe(k + 1);
  }
  expect(new Set((await lab.scene()).bodies.map(({ position }) => position[1])).size).toBe(1);
  await lab.tab("Inspect");
  await lab.enter("Name", "striker");
  await lab.enter("Velocity x", 2);
  await expect.poll(async () => (await lab.body("striker"))?.velocity).toEqual([2, 0]);
  await lab.button("Next impact").click();
  await expect(
    page.getByRole("region", { name: "Final velocities under cascade" }).locator("td:last-child"),
  ).toHaveText(["0, 0", "0, 0", "2, 0", "0, 0"]);
});

test("the inspector sets a body and a joint, and a value that is refused goes back", async ({ lab }) => {
  const joints = [
    {
      type: "rope",
      bodies: ["green"],
      points: [
        [3, 0],
        [3, 2],
      ],
    },
  ];
  const at = await lab.openWithScale({ ...twoBalls, joints });
  await lab.tab("Inspect");
  await lab.click(at(3.25, -0.25));
  for (const [name, value] of Object.entries({ Name: "bob", Mass: 3, Radius: 0.25, Material: "steel", Friction: 0.2 }))
    await lab.enter(name, value);
  await expect.poll(() => lab.body("bob")).toMatchObject({ mass: 3, radius: 0.25, material: "steel", friction: 0.2 });
  await lab.enter("Mass", -1);
  await expect(lab.alert()).toContainText("must be positive");
  await expect(lab.box("Mass")).toHaveValue("3");
  await lab.click(at(3, 1.2));
  await lab.enter("Length", 2.5);
  await expect.poll(async () => (await lab.scene()).joints).toMatchObject([{ bodies: ["bob"], length: 2.5 }]);
  await lab.button("Delete it").click();
  await count(lab, "joints").toBe(0);
});

test("rods, ropes, springs and motors are drawn on, and work", async ({ lab, page }) => {
  const at = await lab.openWithScale({
    ...twoBalls,
    bodies: twoBalls.bodies.map((body) => ({ ...body, velocity: [0, 0] })),
  });
  await lab.button("Rod").click();
  await lab.drag(at(0.04, 2), at(0.03, 0.03));
  await count(lab, "joints").toBe(1);
  await lab.button("Rope").click();
  await lab.click(at(0, 0));
  await lab.click(at(3, 0));
  await count(lab, "joints").toBe(2);
  await lab.button("Spring").click();
  await lab.drag(at(3, 0), at(6, 0.04));
  await count(lab, "springs").toBe(1);
  await lab.button("Motor").click();
  await page.mouse.dblclick(at(3.03, 0).x, at(3, 0).y);
  await count(lab, "joints").toBe(3);
  const { joints, springs } = await lab.scene();
  expect(joints).toMatchObject([
    {
      type: "rod",
      bodies: ["red"],
      points: [
        [0, 0],
        [0, expect.closeTo(2, 1)],
      ],
    },
    { type: "rope", bodies: ["red", "green"], length: 3 },
    { type: "pin", bodies: ["green"], point: [3, 0] },
  ]);
  expect(springs[0].points[1][1]).toBe(0);
  await lab.scrub(0.3);
  await expect.poll(lab.time).toBeGreaterThan(0);
  expect(JSON.parse(await lab.download("Save this moment as JSON")).bodies[1].spin).toBeCloseTo(
    joints[2].motor.speed,
    6,
  );
});

test("a double click adds one pin, and deletes one thing", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  const twice = async (tool) => {
    await lab.button(tool).click();
    await page.mouse.dblclick(at(3, -0.3).x, at(3, -0.3).y);
    await page.waitForTimeout(500);
    const { bodies, joints = [] } = await lab.scene();
    return [bodies.length, joints.length];
  };
  expect(await twice("Pin")).toEqual([2, 1]);
  expect(await twice("Pin")).toEqual([2, 1]);
  expect(await twice("Delete")).toEqual([2, 0]);
});

test("a wall is shown before it is placed, and a click under a row's end gives a floor", async ({ lab, page }) => {
  const at = await lab.openWithScale();
  await lab.button("Wall").click();
  await page.mouse.move(at(3.4, -1).x, at(3.4, -1).y);
  await expect.poll(() => lab.find(accent)).not.toBeNull();
  expect(Math.abs((await lab.find(accent)).y - at(0, -1).y)).toBeLessThan(2);
  await lab.click(at(3.4, -1));
  await expect.poll(async () => (await lab.body("wall 1"))?.normal).toEqual([0, 1]);
  await lab.drag(at(5, 2), at(6, 1));
  await expect
    .poll(async () => distance((await lab.body("wall 2"))?.normal ?? [], [-Math.SQRT1_2, -Math.SQRT1_2]))
    .toBeLessThan(0.05);
});

test("dragging a hanging bob swings it, with what hangs from it", async ({ lab }) => {
  const joints = [
    {
      type: "rod",
      bodies: ["green"],
      points: [
        [3, 0],
        [3, 2],
      ],
    },
    {
      type: "rod",
      bodies: ["green", "lower"],
      points: [
        [3, 0],
        [3, -1.5],
      ],
    },
  ];
  const bodies = [...twoBalls.bodies, { name: "lower", radius: 0.25, position: [3, -1.5] }];
  const at = await lab.openWithScale({ ...twoBalls, bodies, joints });
  await lab.drag(at(3, -0.2), at(7, 2));
  await expect.poll(async () => distance((await lab.body("lower")).position, [6.5, 2])).toBeLessThan(0.1);
  expect(distance((await lab.body("green")).position, [3, 2])).toBeCloseTo(2, 12);
  const { x, y } = await lab.find(green);
  await lab.drag({ x: x + 12, y }, at(3.05, -0.5));
  await expect.poll(async () => distance((await lab.body("green")).position, [3, 0])).toBeLessThan(1e-12);
});

test("dragging a mass stretches its spring", async ({ lab }) => {
  const springs = [
    {
      bodies: ["green"],
      points: [
        [3, 0],
        [3, 2],
      ],
      stiffness: 8,
    },
  ];
  const at = await lab.openWithScale({ ...twoBalls, springs });
  await lab.click(at(3, 0));
  await lab.drag(at(3, 0), at(3, -1));
  await expect.poll(async () => (await lab.body("green")).position[1]).toBeCloseTo(-1, 1);
  expect((await lab.scene()).springs[0].length).toBe(2);
});

test("a box lies flat on a ramp", async ({ lab }) => {
  const at = await lab.openWithScale();
  await lab.button("Wall").click();
  await lab.drag(at(4, -2), at(7, -0.3));
  await lab.tab("Inspect");
  await expect(lab.box("Slope in degrees")).toHaveValue("30");
  await lab.button("Box").click();
  await lab.click(at(5.5, -0.5));
  await expect.poll(async () => (await lab.body("box 1"))?.angle).toBeCloseTo(Math.PI / 6, 12);
  const [box, wall] = [await lab.body("box 1"), await lab.body("wall 1")];
  expect(
    wall.normal.reduce((height, part, axis) => height + part * (box.position[axis] - wall.position[axis]), 0),
  ).toBeCloseTo(0.5, 12);
});
