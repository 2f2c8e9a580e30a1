// Written against release 0.2.0. It must keep working unchanged.
import { compare, example, init, InputError, outcomes, resolve, resolveBodies, resolveMatrices, World } from "carom";
import assert from "node:assert/strict";

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

await init();
near(resolve({ ...example("cradle"), law: "simultaneous" }).bodies[0].velocity[0], -0.6);
near(compare("cradle").laws[0].energy.after, 0.5);
near(outcomes("one-hits-two-side-by-side", { samples: 10 }).outcomes[0].share, 0.5);
near(
  resolveBodies([{ velocity: [0, -2] }], [{ a: "ground", b: 0, normal: [0, 1], restitution: 0.5 }]).velocities[0][1],
  1,
);
near(resolveMatrices({ mass: [[2]], jacobian: [[1]], velocity: [-3] }).impulses[0], 12);

const world = new World({ bodies: [{ name: "cue", radius: 0.5, velocity: [2, 0] }] });
const ball = world.addBody({ radius: 0.5, position: [4, 0] });
world.recordEvents();
world.advanceTo(10);
near(world.takeEvents()[0].time, 1.5);
near(World.restore(world.checkpoint()).state(ball).position[0], 21);
near(world.states().positions[0], 3);
near(world.castRay([0, 0], [1, 0]).distance, 2.5);
assert.throws(() => world.setVelocity("nobody", [0, 0]), InputError);
world.dispose();
