// How the gallery presents the project's examples.
import type { Setup } from "../lab";
import type { Law, Scene } from "../model";
import { setBack } from "../scene/edits";
import { textOf } from "../scene/text";
import { norm, vec } from "../vector";
import { experiments } from "./experiments";

interface Staging {
  laws?: Law[];
  /** The time that it plays before it starts again, and the seconds that this takes. An impact needs neither. */
  play?: [number, number];
  /** For a scene that plays on: its time for each second. */
  pace?: number;
  /** In place of a description that does not say, in two sentences, what to watch under these laws. */
  watch?: string;
  forces?: boolean;
}

const usual: Law[] = ["cascade", "simultaneous"];
const alone: Law[] = ["cascade"];
const real: Law[] = ["hertz"];
const withSerial: Law[] = ["cascade", "serial"];
const four: Law[] = ["cascade", "simultaneous", "serial", "hybrid"];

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
    "hanging-cradle": {
      play: [16, 16],
      watch:
        "The first of five balls is let go from 30 degrees. Under cascade the middle three hang still for ever, and under simultaneous the striker bounces off the row.",
    },
    pi: { laws: alone, play: [15, 15] },
    "pool-table": {
      laws: real,
      play: [10, 16],
      watch:
        "A tight rack on a nine-foot table, with cloth, cushions and pockets. See the balls slide before they roll, and drag to look around.",
    },
    pile: {
      laws: alone,
      play: [20, 18],
      watch:
        "There is no friction, so they slide into every gap until the pile has settled. Once the impacts crowd, it steps through time.",
    },
    gas: {
      laws: alone,
      pace: 2,
      watch:
        "The disks start on a lattice, which melts within a few collisions each. Their speeds follow Maxwell's curve.",
    },
    "cooling-gas": {
      laws: alone,
      pace: 12,
      watch:
        "Each collision loses energy, and dense places lose it fastest. So the gas cools, and draws together into clumps.",
    },
  },
  "Play and experiment": {
    "pool-game": {
      laws: real,
      pace: 1,
      watch:
        "Draw the cue back from the white ball, and let go to strike. Side and Height move the tip, for spin, follow and draw.",
    },
    pinball: {
      laws: alone,
      pace: 0.7,
      watch:
        "Z and M, or the arrow keys, raise the flippers, which are pins with motors. If nobody plays the ball drains, and S serves it again.",
    },
    "shaken-bed": {
      laws: alone,
      pace: 1,
      watch:
        "The plate throws the grains up, and their collisions take the energy away again. In the Adjust tab, shake it below 1 g, and the bed lies still.",
    },
    "force-chains": {
      laws: alone,
      pace: 1,
      forces: true,
      watch:
        "Each line is a force between two grains, as thick as it is strong. At rest, a few chains carry much more of the weight than their neighbours.",
    },
    "equal-speeds": {
      laws: alone,
      pace: 1.5,
      watch:
        "All 900 disks start with the same speed. Within a few collisions each, their speeds spread out into Maxwell's curve.",
    },
  },
  "Pucks in a row": {
    "one-hits-one": {},
    "one-hits-two": {},
    "one-hits-two-with-a-gap": {
      watch:
        "Two separate collisions pass the blow along under every law. Cascade is the limit of this as the gap vanishes.",
    },
    "one-hits-two-inelastic": {
      watch:
        "Under cascade three collisions send all three pucks forward. Under simultaneous the pair leaves together, and the striker comes back.",
    },
    "head-on": { watch: "They swap velocities under every law. The next example puts a puck between them." },
    "two-hit-one": {
      laws: four,
      watch:
        "Under cascade and serial the outer pucks swap velocities, as if the middle one were not there. Simultaneous and hybrid set it moving instead.",
    },
    "cradle-two-in": {
      watch:
        "Under cascade two come in and two go out. Simultaneous keeps the energy and the momentum too, and sends three on and two back.",
    },
    "soft-one-hits-two": {
      laws: ["spring", "hertz", "cascade"],
      watch:
        "Under spring and hertz each contact gives, so all three pucks end up moving. Under cascade only the last one does.",
    },
    "soft-one-hits-two-with-a-gap": {
      laws: ["spring", "hertz", "cascade"],
      watch:
        "The same three laws, with a gap between the two at rest. Now only the last one moves on, under all of them.",
    },
  },
  "Blocks and corners": {
    "one-hits-one-blocks": {
      laws: withSerial,
      watch:
        "Under cascade both corners strike at once, and the blocks swap velocities with no spin. Serial takes one corner first, and sets both spinning.",
    },
    "block-hits-wall": {
      laws: withSerial,
      watch:
        "Under cascade both corners strike at once, and the block comes straight back. Serial takes the corners one at a time, and makes it spin.",
    },
    "tilted-block-hits-wall": {
      laws: withSerial,
      watch:
        "A hundredth of a radian puts one corner first, and the other follows at once. Now both laws agree, and the block leaves spinning.",
    },
    "bar-hits-two": {
      laws: four,
      watch:
        "Under cascade, simultaneous and hybrid the bar stops without spin, and both blocks leave together. Serial takes one corner at a time, and sets all three spinning.",
    },
    "tilted-bar-hits-two": {
      laws: four,
      watch:
        "A hundredth of a radian breaks the tie, so one block is struck before the other. All four laws then agree, and all three bodies spin.",
    },
    "one-hits-two-blocks": {
      laws: four,
      watch:
        "Under cascade and hybrid only the far block leaves, without spin. Simultaneous throws the striker back, and serial sets all three spinning.",
    },
    "one-hits-two-blocks-with-a-gap": {
      laws: four,
      watch:
        "The gap splits the blow into two impacts, each on two corners. Only serial, which takes one corner at a time, sets the blocks spinning.",
    },
    "box-lands-flat-3d": {
      laws: withSerial,
      watch:
        "Under cascade four corners share the impulse evenly, and the box gets no spin. Serial takes them one at a time, and tips it.",
    },
  },
  "Where engines loop or go lopsided": {
    "balls-in-a-frame": { laws: withSerial },
    "heavy-on-light": { laws: withSerial },
    collapse: { laws: withSerial },
    "one-hits-jointed-pair": { laws: withSerial },
    "one-hits-two-side-by-side": {
      laws: withSerial,
      watch:
        "Under cascade the pair parts evenly, and the striker comes back at a fifth of its speed. Serial takes one contact first, and is lopsided.",
    },
    "three-disks": {
      laws: ["symmetric", "serial"],
      watch:
        "The scene is its own mirror image, and so is the result under symmetric. Serial takes one collision first, and is lopsided.",
    },
    "three-disks-right-angle": { laws: ["symmetric", "serial"] },
    "three-disks-skew": {
      laws: ["symmetric", "serial"],
      watch:
        "Neither striker aims at the centre. Both laws keep the momentum, the angular momentum and the energy, and still end differently.",
    },
    "four-disks": {
      laws: ["symmetric", "serial"],
      watch:
        "Three disks strike at once, and both laws keep the energy and the momentum. They still end with different velocities.",
    },
    "one-hits-three-3d": {
      laws: withSerial,
      watch:
        "Under cascade the triangle bursts evenly, and the striker goes straight back up. Serial takes one contact first, and is lopsided.",
    },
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
      play: [13, 13],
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
    "break-on-a-table": {
      play: [6, 15],
      watch:
        "The rack is tight, so all 31 contacts take part in one instant, and the two laws break it differently. Each table stays its own mirror image until round-off has grown.",
    },
    "wrecking-ball": { laws: alone, play: [6, 8] },
    linkage: {
      laws: alone,
      play: [20, 20],
      watch: "A cart on a damped spring carries two pinned bars and a weight. Watch the damper drain the energy.",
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

function cardOf(example: Scene, staging: Staging): Card {
  const { laws = usual, watch = example.description, forces } = staging;
  const scene = { ...structuredClone(example), description: watch, law: laws[0] };
  let play = staging.play;
  if (!play && !staging.pace && !scene.contacts) {
    // These examples start at their impact, with bodies of about unit size.
    const lead = 2 / Math.max(...(scene.bodies ?? []).map((body) => norm(vec(body.velocity))));
    setBack(scene, lead);
    play = [3 * lead, 4.5];
  }
  const pace = play ? play[0] / play[1] : staging.pace;
  return { scene, setup: { text: textOf(scene), laws, duration: play?.[0], pace, forces } };
}

/** By name. */
export function cardsOf(examples: { name: string; scene: Scene }[]): Map<string, Card> {
  const scenes = Object.fromEntries(examples.map(({ name, scene }) => [name, scene]));
  const all = { ...scenes, ...experiments((name) => scenes[name]) };
  const stagings = Object.values(shelves).flatMap((shelf) => Object.entries(shelf));
  return new Map(stagings.map(([name, staging]) => [name, cardOf(all[name], staging)]));
}
