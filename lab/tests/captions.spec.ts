// Each scene of the gallery does what its caption says by its last frame, under each law that it shows.
// One that plays on is judged after ten seconds. This needs no browser, since the package has the lab's bits.
import { expect, test } from "@playwright/test";
import * as carom from "carom";

import { cardsOf, shelves } from "../src/gallery/catalogue";

const near = (a, b, within = 1e-6) => [a].flat().every((part, k) => Math.abs(part - ([b].flat()[k] ?? 0)) <= within);
const size = (vector) => Math.hypot(...[vector].flat());

class Ending {
  constructor(scene, { duration, pace }) {
    if (scene.contacts) {
      this.result = carom.resolve(scene);
    } else {
      this.world = new carom.World(scene);
      this.start = this.world.copy();
      this.world.recordEvents();
      this.world.advanceTo(duration ?? 10 * pace);
      this.result = this.world.result();
    }
    this.scene = scene;
    this.bodies = this.result.bodies.filter((_, k) => !scene.bodies?.[k].fixed && scene.bodies?.[k].shape !== "plane");
  }

  body = (name) => this.bodies.find((body) => body.name === name);
  was = (name) => this.scene.bodies.find((body) => body.name === name);
  goes = (...speeds) =>
    near(
      this.bodies.map(({ velocity }) => velocity[0]),
      speeds,
      1e-3,
    );
  moving = (least = 1e-6) => this.bodies.filter(({ velocity }) => size(velocity) > least).length;
  spinning = () => this.bodies.filter(({ spin }) => size(spin) > 1e-6).length;
  rests = () => this.moving() + this.spinning() === 0;
  noted = (code) => this.result.notes.some((note) => note.code === code);
  keptEnergy = () => this.result.energy.after / this.result.energy.before;
  conserves = () => near(this.keptEnergy(), 1) && near(this.result.momentum.after, this.result.momentum.before);
  velocities = () => this.bodies.flatMap(({ velocity }) => velocity);
  differsFrom = (other) => !near(this.velocities(), other.velocities(), 1e-2);
  /** About the x axis. */
  isMirrored = (within = 1e-6) =>
    this.bodies.every(({ velocity: [x, y] }) => this.bodies.some(({ velocity }) => near(velocity, [x, -y], within)));
  /** How far each body has come. */
  travels = () =>
    this.bodies.map(({ position }, k) => size(position.map((x, axis) => x - this.start.state(k).position[axis])));
  /** The balls that the cue ball has met. */
  struck = () => {
    const pairs = this.world.takeEvents().map(({ a, b }) => [a, b].map((id) => this.world.bodyName(id)));
    return [...new Set(pairs.filter((pair) => pair.includes("cue")).flat())].filter((name) => /^\d/.test(name)).join();
  };
  /** ⟨v⁴⟩ / ⟨v²⟩², which is 2 for Maxwell's curve in 2D, and 1 for equal speeds. */
  kurtosis = () => {
    const mean = (power) =>
      this.bodies.reduce((sum, { velocity }) => sum + size(velocity) ** power, 0) / this.bodies.length;
    return mean(4) / mean(2) ** 2;
  };
  /** Of a copy of the start, at so many times. */
  along = (count, read) => {
    const world = this.start.copy();
    return Array.from(
      { length: count },
      (_, k) => (world.advanceTo((this.result.time * (k + 1)) / count), read(world)),
    );
  };
}

const missesThe8 = (end) => end.struck() === "1";
const isElastic = (end) => near(end.keptEnergy(), 1) && end.result.collisions > 3;

/** Each takes the endings by law. `all` has them in a list, and `end` is the first. */
const claims = {
  break: ({ all }) =>
    all.every((end) => end.conserves() && all.every((other) => other === end || end.differsFrom(other))),
  cradle: ({ cascade, simultaneous }) => cascade.goes(0, 0, 0, 0, 1) && simultaneous.goes(-0.6, 0.4, 0.4, 0.4, 0.4),
  "hanging-cradle": ({ cascade, simultaneous }) =>
    near(cascade.travels().slice(1, 4), []) && simultaneous.moving() === 5,
  pi: ({ end }) => end.result.collisions === 314 && !end.world.advanceToNextImpact(1e6),
  "pool-table": ({ end }) => end.rests() && end.noted("pocket"),
  pile: ({ end }) => end.moving(0.1) === 0 && end.noted("crowd"),
  gas: ({ end }) => near(end.kurtosis(), 2, 0.3),
  "cooling-gas": ({ end }) => {
    const counts = Array(64).fill(0);
    const [side] = end.world.scene().domain.max;
    const cell = (place) => Math.floor((8 * place) / side);
    for (const { position } of end.bodies) counts[8 * cell(position[0]) + cell(position[1])]++;
    // Scattered at random, the variance of the counts would be their mean, 16.
    return end.keptEnergy() < 0.01 && counts.reduce((sum, count) => sum + (count - 16) ** 2, 0) / 64 > 2 * 16;
  },
  "pool-game": ({ end }) => end.rests(),
  pinball: ({ end }) => end.body("ball").position[1] < 0.03,
  "shaken-bed": ({ end }) => {
    const gentle = structuredClone(end.scene);
    gentle.bodies[0].oscillation.amplitude = [0, 0.08];
    const top = ({ bodies }) => Math.max(...bodies.map(({ position }) => position[1]));
    // Five rows lie under 5 high, on a plate at 2.
    return top(end) > 10 && top(new Ending(gentle, { duration: 4 })) < 7;
  },
  "force-chains": ({ end }) => {
    const forces = end.result.contacts.map(({ force }) => force).sort((a, b) => a - b);
    return end.moving(0.01) === 0 && forces.at(-10) > 3 * forces[forces.length >> 1];
  },
  "equal-speeds": ({ end }) =>
    near(new Ending(end.scene, { duration: 0 }).kurtosis(), 1, 1e-3) && near(end.kurtosis(), 2, 0.2),
  "one-hits-one": ({ all }) => all.every((end) => end.goes(0, 2)),
  "one-hits-two": ({ cascade, simultaneous }) => cascade.goes(0, 0, 2) && simultaneous.goes(-2 / 3, 4 / 3, 4 / 3),
  "one-hits-two-with-a-gap": ({ all }) => all.every((end) => end.goes(0, 0, 2) && end.result.collisions === 2),
  "one-hits-two-inelastic": ({ cascade, simultaneous }) =>
    cascade.goes(0.182, 0.198, 1.62) && cascade.result.collisions === 3 && simultaneous.goes(-0.4, 1.2, 1.2),
  "head-on": ({ all }) => all.every((end) => end.goes(-1, 2)),
  "two-hit-one": ({ cascade, serial, simultaneous, hybrid }) =>
    cascade.goes(-1, 0, 2) && serial.goes(-1, 0, 2) && simultaneous.moving() === 3 && hybrid.moving() === 3,
  "cradle-two-in": ({ cascade, simultaneous }) =>
    cascade.goes(0, 0, 0, 1, 1) && simultaneous.goes(-0.2, -0.2, 0.8, 0.8, 0.8),
  "soft-one-hits-two": ({ spring, hertz, cascade }) =>
    spring.moving() === 3 && hertz.moving() === 3 && cascade.goes(0, 0, 1),
  "soft-one-hits-two-with-a-gap": ({ all }) => all.every((end) => end.goes(0, 0, 1)),
  "one-hits-one-blocks": ({ cascade, serial }) =>
    cascade.goes(0, 2) && cascade.spinning() === 0 && serial.spinning() === 2,
  "block-hits-wall": ({ cascade, serial }) => cascade.goes(-2) && cascade.spinning() === 0 && serial.spinning() === 1,
  "tilted-block-hits-wall": ({ all, end }) =>
    end.result.collisions === 2 && all.every((other) => !end.differsFrom(other) && other.spinning()),
  "bar-hits-two": ({ all, serial }) =>
    all.every((end) => (end === serial ? end.spinning() === 3 : end.goes(0, 2, 2) && end.spinning() === 0)),
  "tilted-bar-hits-two": ({ all, end }) => all.every((other) => !end.differsFrom(other) && other.spinning() === 3),
  "one-hits-two-blocks": ({ cascade, hybrid, simultaneous, serial }) =>
    [cascade, hybrid].every((end) => end.goes(0, 0, 2) && end.spinning() === 0) &&
    simultaneous.goes(-2 / 3, 4 / 3, 4 / 3) &&
    serial.spinning() === 3,
  "one-hits-two-blocks-with-a-gap": ({ all, serial }) => all.every((end) => end.spinning() > 0 === (end === serial)),
  "box-lands-flat-3d": ({ cascade, serial }) =>
    cascade.result.collisions === 4 && cascade.spinning() === 0 && serial.spinning() === 1,
  "balls-in-a-frame": ({ all }) => all.every((end) => end.goes(1, 1, 1, -1) && end.conserves() && end.noted("locked")),
  "heavy-on-light": ({ all }) => all.every((end) => end.rests()),
  collapse: ({ all }) => all.every((end) => end.goes(1, 1, 1)),
  "one-hits-jointed-pair": ({ all }) =>
    all.every((end) => Math.abs(end.body("left").angle - end.body("right").angle) > 0.1),
  "one-hits-two-side-by-side": ({ cascade, serial }) =>
    cascade.goes(-0.2, 0.6, 0.6) && cascade.isMirrored() && !serial.isMirrored(),
  "three-disks": ({ symmetric, serial }) => symmetric.isMirrored() && !serial.isMirrored(),
  "three-disks-right-angle": ({ symmetric, serial }) => !symmetric.differsFrom(serial),
  "three-disks-skew": ({ all }) =>
    all.every((end) => end.conserves() && near(end.result.angular_momentum.after, end.result.angular_momentum.before)),
  "four-disks": ({ all, symmetric, serial }) => all.every((end) => end.conserves()) && symmetric.differsFrom(serial),
  "one-hits-three-3d": ({ cascade, serial }) =>
    near(cascade.body("top").velocity, [0, 0, 1 / 3]) && size(serial.body("top").velocity.slice(0, 2)) > 0.1,
  "contact-matrix": ({ all }) =>
    all.every(
      (end) =>
        end.result.contacts.every(({ after }) => near(after, 0)) &&
        near(end.body("m3").velocity, end.was("m3").velocity),
    ),
  "kane-pendulum": ({ all }) => all.every((end) => end.noted("gain") && end.keptEnergy() <= 1 + 1e-9),
  "draw-shot": ({ end }) => end.struck() === "1" && end.body("cue").velocity[0] < 0,
  "follow-shot": ({ end }) => {
    const [[x, y], [u, v]] = ["cue", "1"].map((name) => end.body(name).velocity);
    // Along the tangent, the two would part at a right angle.
    return (x * u + y * v) / Math.hypot(x, y) / Math.hypot(u, v) > 0.5;
  },
  "swerve-shot": ({ end }) => missesThe8(end),
  "cue-stroke": ({ end }) => {
    const [[x, y]] = end.along(50, (world) => world.state("cue").velocity).filter(([x]) => x > 0);
    return near((Math.atan2(y, x) * 180) / Math.PI, 1.6, 0.1) && end.body("1").velocity[1] < 0;
  },
  "jump-shot": ({ end }) => missesThe8(end),
  "masse-shot": ({ end }) => missesThe8(end),
  dominoes: ({ end }) => end.rests() && end.bodies.every(({ angle }) => Math.abs(angle) > 1),
  "rocking-block": ({ end }) => end.rests() && near(end.body("block").angle, 0),
  "thrown-die": ({ end }) => end.rests() && end.result.contacts.length >= 3,
  "tumbling-book": ({ end }) => {
    const sides = end.along(100, (world) => world.state(0).orientation).map(([, x, , z]) => x * x + z * z > 0.5);
    return sides.filter((side, k) => k > 0 && side !== sides[k - 1]).length >= 2;
  },
  "break-on-a-table": ({ all, cascade, simultaneous }) =>
    cascade.differsFrom(simultaneous) && all.every(({ scene }) => new Ending(scene, { duration: 1 }).isMirrored()),
  "wrecking-ball": ({ end }) => end.bodies.slice(1).filter(({ position }) => position[0] > 3).length >= 1,
  linkage: ({ end }) =>
    end.along(20, (world) => world.summary().energy.after).every((energy, k, all) => energy < (all[k - 1] ?? 0)),
  "compass-walker": ({ end }) =>
    Math.min(...end.travels()) > 3 && end.bodies.every(({ angle }) => Math.abs(angle) < 0.5),
  ragdoll: ({ end }) => end.rests() && Math.min(...end.travels()) > 1,
  "eulers-disk": ({ end }) => {
    const [, x, y] = end.bodies[0].orientation;
    return end.rests() && near(Math.abs(1 - 2 * (x * x + y * y)), 1);
  },
  "box-falls-over": ({ end }) =>
    end.rests() && near(end.bodies[0].position[0], end.scene.bodies.find(({ size }) => size).position[0]),
  tumbling: ({ end }) => isElastic(end),
  obstacles: ({ end }) => isElastic(end),
  // Those that cross a periodic side seem to have come far.
  glass: ({ end }) => end.travels().filter((way) => way < 1).length > 0.85 * end.bodies.length,
  crystal: ({ end }) => end.travels().filter((way) => way < 0.5).length > 0.7 * end.bodies.length,
  "gas-3d": ({ end }) => end.result.compressibility > 1,
};

let cards;
test.beforeAll(async () => {
  await carom.init();
  cards = cardsOf(carom.examples().map((name) => ({ name, scene: carom.example(name) })));
});

for (const [title, shelf] of Object.entries(shelves)) {
  test(`the captions of "${title}" hold`, () => {
    for (const name of Object.keys(shelf)) {
      const { scene, setup } = cards.get(name);
      const all = setup.laws.map((law) => new Ending({ ...scene, law }, setup));
      const byLaw = Object.fromEntries(setup.laws.map((law, lane) => [law, all[lane]]));
      expect.soft(claims[name]({ ...byLaw, all, end: all[0] }), `${name}: ${scene.description}`).toBeTruthy();
      const differ = all.some((end) => end.differsFrom(all[0]));
      const namesALaw = new RegExp(`${setup.laws.join("|")}|laws`, "i").test(scene.description);
      expect.soft(!differ || namesALaw, `${name} ends differently in its lanes, but names no law`).toBe(true);
    }
  });
}
