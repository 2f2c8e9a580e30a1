// All that the page may ask of its worker.
import * as carom from "carom";

import type { Pull, Scene } from "../model";
import { naturalPace } from "../pace";
import { Bench } from "./bench";
import { figureOf, readSmall } from "./sights";
import { threeDisks } from "./three-disks";

export interface Listing {
  laws: carom.LawInfo[];
  examples: { name: string; scene: Scene }[];
}

const mostEvents = 1_000_000;
let bench: Bench | undefined;

function current(): Bench {
  if (!bench) throw new carom.InputError("no scene is open.");
  return bench;
}

export const service = {
  list: (): Listing => ({
    laws: carom.laws(),
    examples: carom.examples().map((name) => ({ name, scene: carom.example(name) as Scene })),
  }),
  /** Any file that holds a scene. */
  read: (name: string, file: Uint8Array) => readSmall(file, name.replace(/\s/g, " ")),
  describe: (text: string) => figureOf(readSmall(text)),

  /** If it throws, the earlier scene stays open. */
  open(text: string, laws: carom.Law[], foresight?: { duration?: number }) {
    const scene = readSmall(text);
    const figure = figureOf(scene);
    const next = new Bench(scene, laws);
    if (next.refusal) throw new carom.InputError(next.refusal);
    bench?.close();
    bench = next;
    const roams = foresight && !figure.domain && figure.bodies.length <= 100;
    const foreseen = roams ? next.foresee(0.85 * (foresight.duration ?? 3 * naturalPace(scene, figure))) : [];
    return { scene, figure, foreseen, frame: next.frame() };
  },

  seek: (time: number, pull?: Pull) => current().seek(time, pull),
  nextImpact: (latest: number) => current().nextImpact(latest),
  sceneNow: (lane: number) => current().lane(lane).scene(),
  eventLog: (lane: number) => current().lane(lane).eventLog(mostEvents),
  speeds: (lane: number) => current().lane(lane).speeds(),
  snap: (scene: Scene, body: number, reach: number) => carom.snap(scene, body, reach),
  threeDisks: (sets: number[][]) => sets.map(threeDisks),
};

export type Service = typeof service;
