// All that the page may ask of its worker.
import * as carom from "carom";

import type { Setup } from "../lab";
import type { Input, Law, Scene } from "../model";
import { naturalPace, timeSpanOf } from "../pace";
import { Bench } from "./bench";
import { leastGap } from "./gap";
import { figureOf, readSmall } from "./sights";
import { changed, textFor } from "./texts";
import { threeDisks } from "./three-disks";

export interface Listing {
  laws: carom.LawInfo[];
  examples: { name: string; scene: Scene }[];
}

export interface Opening {
  /** The text is changed to hold this. */
  edited?: Scene;
  /** The text's law takes the first lane. Otherwise the first lane's law goes into the text. */
  isTyped?: boolean;
  isNew?: boolean;
}

const mostEvents = 1_000_000;
const mostCloudBodies = 200;
let bench: Bench | undefined;

function current(): Bench {
  if (!bench) throw new carom.InputError("no scene is open.");
  return bench;
}

/** If another lane had that law, the two change places. */
const ledBy = (law: Law, laws: Law[]): Law[] =>
  law === laws[0] ? laws : [law, ...laws.slice(1).map((other) => (other === law ? laws[0] : other))];

export const service = {
  list: (): Listing => ({
    laws: carom.laws(),
    examples: carom.examples().map((name) => ({ name, scene: carom.example(name) as Scene })),
  }),

  /** Any file that holds a scene. A scene file keeps its own text. */
  read(name: string, file: Uint8Array) {
    const scene = readSmall(file, name.replace(/\s/g, " "));
    return { text: textFor(scene, new TextDecoder().decode(file)), law: scene.law ?? "cascade" };
  },
  describe: (text: string) => figureOf(readSmall(text)),

  /** If it throws, the earlier scene stays open. */
  open(setup: Setup, { edited, isTyped, isNew }: Opening) {
    const read = readSmall(setup.text);
    const laws = isTyped ? ledBy(read.law ?? "cascade", setup.laws) : setup.laws;
    const { text, scene } =
      edited || read.law !== laws[0]
        ? changed(setup.text, read, { ...(edited ?? read), law: laws[0] })
        : { text: setup.text, scene: read };
    const figure = figureOf(scene);
    const pace = setup.pace ?? naturalPace(scene, figure);
    const next = new Bench({ scene, inputs: setup.inputs ?? [] }, laws, timeSpanOf(setup.duration, pace));
    if (next.refusal) throw new carom.InputError(next.refusal);
    bench?.close();
    bench = next;
    next.showsForces = setup.forces === true;
    const roams = isNew && !figure.domain && figure.bodies.length <= 100;
    const foreseen = roams ? next.foresee(0.85 * (setup.duration ?? 3 * pace)) : [];
    return { text, laws, scene, figure, foreseen, gap: leastGap(scene, figure, next.runningLaw), frame: next.frame() };
  },

  seek(time: number, inputs: Input[], view: Pick<Bench, "span" | "showsForces">) {
    return Object.assign(current(), view).seek(time, inputs);
  },
  nextImpact: (latest: number, loops: boolean) => current().nextImpact(latest, loops),
  sceneNow: (lane: number) => current().lane(lane).scene(),
  /** The open scene's text, changed to hold another state of it. */
  textAs: (text: string, scene: Scene) => changed(text, readSmall(text), scene).text,
  sceneAfterInputs: () => current().lane(0).sceneAfterInputs(),
  eventLog: (lane: number) => current().lane(lane).eventLog(mostEvents),
  speeds: (lane: number) => current().lane(lane).speeds(),
  snap: (scene: Scene, body: number, reach: number) => carom.snap(scene, body, reach),
  threeDisks: (sets: number[][]) => sets.map(threeDisks),

  outcomes(scene: Scene): carom.Outcomes {
    if ((scene.bodies?.length ?? 0) > mostCloudBodies)
      throw new carom.InputError(
        `the lab draws the outcomes of at most ${mostCloudBodies} bodies. Use: carom outcomes`,
      );
    return carom.outcomes({ ...scene, law: "cascade", soft: undefined }, { samples: 400 });
  },
};

export type Service = typeof service;
