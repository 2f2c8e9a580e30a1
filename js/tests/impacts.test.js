// Each expected value is a closed form.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";

import { carom, near, refused } from "./installed.js";

const row = [{ velocity: [1, 0] }, { position: [1, 0] }, { position: [2, 0] }];
const touches = [0, 1].map((a) => ({ a, b: a + 1, normal: [1, 0] }));
const along = (velocities) => velocities.map(([x]) => x);

test("a row of bodies under two laws", () => {
  near(along(carom.resolveBodies(row, touches).velocities), [0, 0, 1]);
  const together = carom.resolveBodies(row, touches, { law: "simultaneous" });
  near(along(together.velocities), [-1 / 3, 2 / 3, 2 / 3]);
  near(together.impulses, [4 / 3, 2 / 3]);
  const joined = [touches[0], { ...touches[1], kind: "joint" }];
  near(along(carom.resolveBodies(row, joined, { law: "serial", order: "listed" }).velocities), [-1 / 3, 2 / 3, 2 / 3]);
});

test("a disk and a sphere that land on rough ground roll", () => {
  const floor = [{ a: "ground", b: 0, point: [0, 0], normal: [0, 1], friction: 1, restitution: 0 }];
  const falling = { position: [0, 1], velocity: Float64Array.of(21, -90) };
  const disk = carom.resolveBodies([{ ...falling, inertia: 0.5 }], floor);
  near([disk.velocities, disk.spins, disk.frictionImpulses], [14, 0, 0, 0, 0, -14, -7, 0, 0]);
  const inertia = [0, 1, 2].map((axis) => [0, 0, 0].map((_, other) => (axis === other ? 0.8 : 0)));
  near(carom.resolveBodies([{ ...falling, mass: 2, inertia }], floor).velocities, [15, 0, 0]);
});

test("matrices, dense and sparse", () => {
  const mass = { rows: 3, columns: 3, entries: [1, 1, 0.1].map((value, k) => [k, k, value]) };
  const problem = { mass, jacobian: [[0, 1, 0]], tangents: [[1, 0, 0.5]], velocity: [7, -10, 0] };
  const impact = carom.resolveMatrices({ ...problem, restitution: 0.5, friction: [0.5] });
  near([impact.velocity, impact.impulses, impact.frictionImpulses], [5, 5, -10, 15, -2]);
  const held = carom.resolveMatrices({ ...problem, tangents: undefined, joints: problem.tangents });
  near(held.jointImpulses, -2);
  assert.equal(held.notes[0].code, "joint");
  refused(() => carom.resolveMatrices({ ...problem, velocity: [1, 2] }), /velocity has 2 numbers, but needs 3/);
  refused(() => carom.resolveMatrices({ ...problem, jacobian: [[0, 1, 0], [1]] }), /jacobian\[1\]/);
});

test("scenes", () => {
  const cradle = carom.example("cradle");
  near(along(carom.resolve(cradle).bodies.map((body) => body.velocity)), [0, 0, 0, 0, 1]);
  assert.equal(carom.trace("cradle").trace.length, 4);
  assert.deepEqual(
    carom.compare("one-hits-one").laws.map(({ law }) => law),
    carom.laws().map(({ name }) => name),
  );
  assert.equal(carom.outcomes("one-hits-two-side-by-side").outcomes[0].share, 0.5);
  near(carom.differentiate("one-hits-one").derivative.by_restitution, [-1, 0, 0, 1, 0, 0]);
  for (const name of carom.examples()) assert.ok(carom.figure(name).bodies.length > 0);
});

test("a table as a spreadsheet saves it, and a body snapped into touch", () => {
  const text = "\ufeffname;x;y;radius\r\né球;0;0;1\r\nb;2,125;0;1\r\n";
  for (const file of [text, Buffer.from(text), Buffer.from(text, "utf16le")]) {
    const scene = carom.readScene(file, "balls.csv");
    assert.equal(scene.bodies[0].name, "é球");
    near(carom.snap(scene, 1, 0.25), [-0.125, 0, 0]);
  }
});

test("bad input is named", () => {
  refused(() => carom.resolve("cradel"), /cradle/);
  refused(() => carom.resolve("scenes/mine.json"), /readScene/);
  refused(() => carom.resolveBodies([{ inertia: 1 }, {}], [touches[0]]), /contacts\[0\].point/);
  refused(() => carom.resolve(), /the scene is undefined/);
  refused(() => carom.resolve({ bodies: [{ radius: NaN }] }), /NaN/);
  refused(() => carom.readScene("{\n[", "mine.json"), /mine.json, line 2/);
  refused(() => carom.resolveBodies(row, [{ ...touches[0], restitusion: 0 }]), /no key "restitusion"/);
  refused(() => carom.resolveBodies(row, [{ ...touches[0], a: -1 }]), /contacts\[0\].a is -1/);
  refused(() => carom.resolveBodies(row, [{ ...touches[0], gap: 0 }]), /gap is 0/);
  refused(() => carom.resolveBodies([{ velocity: [1] }], []), /2 or 3 numbers/);
  refused(() => carom.resolveBodies([{ mass: "2" }], []), /mass is "2"/);
  refused(() => carom.resolveBodies(row, touches, { law: "cascades" }), /cascade/);
});
