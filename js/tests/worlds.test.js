// Each expected value is a closed form, or the command line's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { carom, folder, inProject, near, refused, run, write } from "./installed.js";

const table = () =>
  new carom.World({
    domain: { min: [0, 0], max: [10, 10] },
    bodies: [
      { name: "spare", radius: 0.5, position: [1, 8] },
      { name: "cue", radius: 0.5, position: [1, 1], velocity: [1, 0] },
      { name: "ball", radius: 0.5, position: [4, 1] },
    ],
  });

test("ids outlast edits, and name the bodies of events", () => {
  const world = table();
  const [spare, cue, ball] = ["spare", 1, "ball"].map((body) => world.bodyId(body));
  world.removeBody(spare);
  assert.deepEqual([world.hasBody(spare), world.bodyIndex(cue), world.bodyCount], [false, 0, 2]);
  world.recordEvents();
  assert.ok(world.advanceToNextImpact(10));
  world.advance(6);
  const [first, second] = world.takeEvents();
  assert.deepEqual([first.kind, first.a, first.b], ["impact", cue, ball]);
  near([first.time, first.impulse, first.point, second.time, second.impulse], [2, 1, 3.5, 1, 0, 7.5, 2]);
  assert.match(world.bodyName(second.a) + world.bodyName(second.b), /x/);
  assert.deepEqual(world.takeEvents(), []);
  near([...world.states().positions], [3, 1, 0, 9, 1, 0]);
  refused(() => world.state(spare), /removed|no body/);
});

test("forces, impulses, strokes and states", () => {
  const world = table();
  const box = world.addBody({ shape: "box", size: [1, 1], position: [5, 5], mass: 6 });
  world.applyImpulse(box, [6, 0], [5, 5.5]);
  near([world.state(box).velocity, world.state(box).spin], [1, 0, 0, 0, 0, -3]);
  world.setState(box, { velocity: [0, 0], spin: 0, angle: 1 });
  world.setForce(box, [0, 12], 4);
  world.setDrag("cue", 1);
  world.setSpin("ball", 2);
  world.strike("spare", { speed: 1 });
  world.advanceTo(1);
  near([world.state(box).position, world.state(box).angle, world.states().angles[2]], [5, 6, 0, 3, 2]);
  assert.ok(Math.abs(world.state("cue").velocity[0] - Math.exp(-1)) < 1e-7);
  near(world.state("spare").velocity, [(1.73 * 10) / 13, 0, 0]);
});

test("joints", () => {
  const world = table();
  const pin = world.addJoint({ type: "pin", name: "axle", bodies: ["spare"], point: [1, 8] });
  assert.deepEqual([world.jointId("axle"), world.jointCount], [pin, 1]);
  world.setJointForce(pin, 0.25);
  world.advance(1);
  near(Object.values(world.jointState(pin)), [1, 2]);
  world.setMotor("axle", -1, 100);
  world.advance(1);
  near([world.jointState(0).speed, world.links()[0].ends[0]], [-1, 1, 8, 0]);
  world.removeJoint(pin);
  assert.deepEqual(world.links(), []);
});

test("a 2D world takes its own vectors, and a 3D one gives unit quaternions", () => {
  const world = table();
  const { position, velocity } = world.state("cue");
  const copy = world.addBody({ radius: 0.5, position: [1, 5, 0], velocity, spin: [0, 0, 3] });
  near([world.state(copy).velocity, world.state(copy).spin], [1, 0, 0, 0, 0, 3]);
  assert.deepEqual(world.bodiesIn({ radius: 0.1, position }), [world.bodyId("cue")]);
  refused(() => world.addBody({ radius: 0.5, position: [5, 5, 1] }), /^"position" has a list of 3/);

  const solid = { bodies: [{ shape: "box", size: [1, 2, 3], orientation: [3, 0, 0, 4] }] };
  near(
    [new carom.World(solid).state(0).orientation, carom.figure(solid).bodies[0].orientation],
    [0.6, 0, 0, 0.8, 0.6, 0, 0, 0.8],
  );
});

test("a joint's id is no body's, and a body's no joint's", () => {
  const world = table();
  const pin = world.addJoint({ type: "pin", bodies: ["ball"], point: world.state("ball").position });
  refused(() => world.removeBody(pin), /is a joint's/);
  refused(() => world.removeJoint(world.bodyId(0)), /is a body's/);
  refused(() => world.state(world.castRay([5, 5], [1, 0]).body), /wall/);
  refused(() => world.logEvents(async () => world.advance(1)), /async/);
});

test("queries", () => {
  const world = table();
  const [cue, ball] = [world.bodyId("cue"), world.bodyId("ball")];
  const hit = world.castRay([1, 1], [1, 0], { ignored: ["cue"] });
  near([hit.distance, hit.point, hit.normal], [2.5, 3.5, 1, 0, -1, 0, 0]);
  assert.equal(hit.body, ball);
  assert.equal(world.castRay([2, 1], [1, 0], { maxDistance: 1 }), undefined);
  near(world.castShape({ radius: 0.25, position: [2, 1] }, [1, 0]).distance, 1.25);
  assert.deepEqual(world.bodiesAt([1.2, 1]), [cue]);
  near(world.proximity(cue, ball).distance, 2);
  const gas = new carom.World({ gas: { count: 200, packing: 0.3, periodic: false } });
  assert.equal(gas.bodiesIn({ radius: 1000 }).filter((body) => gas.hasBody(body)).length, 200);
});

test("a run, its log and its checkpoints are the command line's, bit for bit", () => {
  const command = (...words) => JSON.parse(run(inProject("build/bin/carom"), "run", ...words, "--json"));
  const world = new carom.World("break-on-a-table");
  const log = world.logEvents(() => world.advanceTo(2));
  const theirs = command("break-on-a-table", "--until", "2", "--events", "log.csv", "--checkpoint", "theirs.carom");
  assert.deepEqual(world.result().bodies, theirs.bodies);
  assert.equal(log, readFileSync(join(folder, "log.csv"), "utf8"));

  write("ours.carom", world.checkpoint());
  const expected = command("ours.carom", "--until", "4").bodies;
  for (const twin of [world.copy(), carom.World.restore(readFileSync(join(folder, "theirs.carom"))), world]) {
    twin.advanceTo(4);
    assert.deepEqual(twin.result().bodies, expected);
  }
});

test("a gas, its limit of collisions and its measures", () => {
  const gas = new carom.World({ gas: { count: 100_000, packing: 0.3 } });
  gas.advanceTo(Infinity, 1000);
  assert.equal(gas.summary().collisions, 1000);
  const { density, maxwell } = gas.measure("speeds");
  assert.ok(density.every((value, bin) => Math.abs(value - maxwell[bin]) < 0.05));
  refused(() => gas.measure("sped"), /speeds/);
});

test("a note comes with its time and place", () => {
  const floor = { shape: "plane", normal: [0, 1] };
  const world = new carom.World({
    gravity: [0, -2],
    restitution: 0.5,
    bodies: [floor, { radius: 1, position: [7, 2] }],
  });
  world.recordEvents();
  world.advanceTo(10);
  // It falls for one unit of time, and its bounces take two more.
  const [{ code, time, point }] = world.takeNotes();
  assert.equal(code, world.summary().notes[0].code);
  assert.ok(Math.abs(time - 3) < 0.01);
  near(point[0], 7);
  assert.deepEqual(world.takeNotes(), []);
});

test("bad input is named, and changes nothing", () => {
  const world = table();
  const before = world.scene();
  refused(() => world.advanceTo("3"), /the time is "3"/);
  refused(() => world.setVelocity("cue", [NaN, 0]), /finite/);
  refused(() => world.setVelocity(1.5, [0, 0]), /whole number/);
  refused(() => world.setState("cue", { position: [4, 1] }), /overlap/);
  refused(() => world.state("queue"), /no body "queue"/);
  refused(() => carom.World.restore(Uint8Array.of(1, 2, 3)), /checkpoint/);
  assert.deepEqual(world.scene(), before);
  world.dispose();
  world.dispose();
  refused(() => world.time, /disposed/);
});
