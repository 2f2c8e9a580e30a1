// How the gallery presents the project's examples.
import { setBack, textOf } from "./edits";
import type { Setup } from "./lab";
import type { Scene } from "./model";
import { norm, vec } from "./vector";

interface Staging {
  laws?: string[];
  /** The time that it plays before it starts again, and the seconds that this takes. An impact needs neither. */
  play?: [number, number];
  /** For a gas, which plays on: its time for each second. */
  pace?: number;
  /** In place of a description that does not say what to watch in two sentences. */
  watch?: string;
}

const usual = ["cascade", "simultaneous"];
const alone = ["cascade"];
const real = ["hertz"];
const withSerial = ["cascade", "serial"];
const four = ["cascade", "simultaneous", "serial", "hybrid"];

export const firstExample = "break";

export const shelves: Record<string, Record<string, Staging>> = {
  "Start here": {
    break: {
      laws: ["cascade", "simultaneous", "serial", "hertz"],
      watch:
        "Four laws get the same perfect rack and the same blow. All keep the energy and the momentum, and no two agree.",
    },
    cradle: {
      watch:
        "Under cascade one ball comes in and one goes out. The simultaneous law treats the row as a wall, and throws the striker back.",
    },
    "hanging-cradle": { play: [16, 16] },
    pi: { laws: alone, play: [9, 12] },
    "pool-table": {
      laws: real,
      play: [8, 14],
      watch:
        "A tight rack on a nine-foot table, with cloth, cushions and pockets. See the balls slide before they roll, and drag to look around.",
    },
    pile: { laws: alone, play: [8, 10] },
    gas: {
      laws: alone,
      pace: 2,
      watch:
        "The disks start on a lattice, which melts within a few collisions each. Their speeds follow Maxwell's curve.",
    },
    "cooling-gas": { laws: alone, pace: 12 },
  },
  "Pucks in a row": {
    "one-hits-one": {},
    "one-hits-two": {},
    "one-hits-two-with-a-gap": {
      watch:
        "Two separate collisions pass the blow along under every law. Cascade is the limit of this as the gap vanishes.",
    },
    "one-hits-two-inelastic": {},
    "head-on": {},
    "two-hit-one": { laws: four },
    "cradle-two-in": {},
    "soft-one-hits-two": { laws: ["spring", "hertz", "cascade"] },
    "soft-one-hits-two-with-a-gap": { laws: ["spring", "hertz", "cascade"] },
  },
  "Blocks and corners": {
    "one-hits-one-blocks": { laws: withSerial },
    "block-hits-wall": { laws: withSerial },
    "tilted-block-hits-wall": { laws: withSerial },
    "bar-hits-two": { laws: four },
    "tilted-bar-hits-two": { laws: four },
    "one-hits-two-blocks": { laws: four },
    "one-hits-two-blocks-with-a-gap": {
      laws: four,
      watch:
        "The gap splits the blow into two impacts, each on two corners. Only a law that takes one corner at a time sets the blocks spinning.",
    },
    "box-lands-flat-3d": { laws: withSerial },
  },
  "Where engines loop or go lopsided": {
    "balls-in-a-frame": { laws: withSerial },
    "heavy-on-light": { laws: withSerial },
    collapse: { laws: withSerial },
    "one-hits-jointed-pair": { laws: withSerial },
    "one-hits-two-side-by-side": { laws: withSerial },
    "three-disks": { laws: ["symmetric", "serial"] },
    "three-disks-right-angle": { laws: ["symmetric", "serial"] },
    "three-disks-skew": { laws: ["symmetric", "serial"] },
    "four-disks": { laws: ["symmetric", "serial"] },
    "one-hits-three-3d": { laws: withSerial },
    "contact-matrix": { laws: ["bilateral", "cascade"] },
    "kane-pendulum": {
      watch:
        "Its tip strikes a rough floor, and the slip reverses during the impact. A full rebound would add energy, so Carom lowers the restitution and says so.",
    },
  },
  "Friction and spin": {
    "draw-shot": {
      laws: real,
      play: [1.2, 6],
      watch:
        "The cue ball arrives with backspin and stops dead. The spin outlasts the impact, and the cloth pulls the ball back.",
    },
    "follow-shot": {
      laws: real,
      play: [0.8, 6],
      watch: "A rolling cue ball cuts another, and leaves along the tangent. Its topspin then bends its path forward.",
    },
    "swerve-shot": {
      laws: real,
      play: [1.5, 6],
      watch: "A raised cue gives spin about the line of travel. The ball slides on a parabola, round the 8 to the 1.",
    },
    "cue-stroke": { laws: alone, play: [1, 6] },
    "jump-shot": { laws: real, play: [0.7, 6] },
    "masse-shot": { laws: real, play: [2, 6] },
    dominoes: {
      laws: alone,
      play: [1.2, 7],
      watch:
        "The first is tipped about its edge. Each leans on the next and slides down its back, while friction holds its foot.",
    },
    "rocking-block": {
      laws: alone,
      play: [8, 8],
      watch:
        "Friction holds each corner as it lands, and the block rocks on with 31/34 of its spin. It stands still after a finite time.",
    },
    "thrown-die": {
      laws: alone,
      play: [1.5, 7],
      watch:
        "It bounces on corners and edges, and trades speed for spin through friction. Then it comes to rest on a face.",
    },
    "tumbling-book": { laws: alone, play: [20, 20] },
  },
  "Machines and rooms": {
    "break-on-a-table": { play: [6, 15] },
    "wrecking-ball": { laws: alone, play: [6, 8] },
    linkage: {
      laws: alone,
      play: [20, 20],
      watch: "A cart on a damped spring carries two pinned bars and a weight. Watch the damper drain the energy.",
    },
    pinball: {
      laws: alone,
      play: [8, 8],
      watch:
        "The flippers are pins with motors and limits, and the dashed zones are sensors. Here nobody plays, so the ball drains.",
    },
    "compass-walker": { laws: alone, play: [7, 7] },
    ragdoll: { laws: alone, play: [4, 6] },
    "eulers-disk": { laws: alone, play: [6, 12] },
    "box-falls-over": { laws: alone, play: [3, 6] },
    tumbling: { laws: alone, pace: 1 },
    obstacles: { laws: alone, pace: 2 },
    glass: { laws: alone, pace: 0.4 },
    crystal: { laws: alone, pace: 0.5 },
    "gas-3d": { laws: alone, pace: 2 },
  },
};

export interface Card {
  scene: Scene;
  setup: Setup;
}

export function cardOf(name: string, example: Scene): Card {
  const staging = Object.values(shelves).find((shelf) => name in shelf)?.[name] ?? { pace: 1 };
  const scene = structuredClone(example);
  scene.description = staging.watch ?? scene.description;
  let play = staging.play;
  if (!play && !staging.pace && !scene.contacts) {
    // These examples start at their impact, with bodies of about unit size.
    const lead = 2 / Math.max(...(scene.bodies ?? []).map((body) => norm(vec(body.velocity))));
    setBack(scene, lead);
    play = [3 * lead, 4.5];
  }
  const pace = play ? play[0] / play[1] : staging.pace;
  return { scene, setup: { text: textOf(scene), laws: staging.laws ?? usual, duration: play?.[0], pace } };
}
