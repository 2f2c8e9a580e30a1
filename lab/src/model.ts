// What passes between the page and its worker.
import type * as carom from "carom";

import { add, cross, type Vec, vec } from "./vector";

export type { BodyFigure as Look, Law, Outline } from "carom";

/** As the core writes it: every body has its position, and is named by text. */
export interface Scene extends carom.Scene {
  dimension: 2 | 3;
  bodies?: Body[];
  joints?: Named<carom.Joint>[];
  springs?: Named<carom.Spring>[];
  contacts?: Named<carom.Contact>[];
  dents?: Named<NonNullable<carom.Scene["dents"]>[number]>[];
}

export type Body = carom.Body & { position: number[] };
type Named<Kind> = Omit<Kind, "bodies"> & { bodies: string[] };
export type Tie = Named<Partial<carom.Joint & carom.Spring>>;
export type Surface = Pick<carom.Scene, "restitution" | "friction">;

export interface Posed {
  /** `poseSize` numbers for each body. */
  poses: Float64Array;
  links: carom.Link[];
}

/** A scene at its start, ready to draw. */
export type Figure = carom.Figure & Posed;
export type Mark = carom.NoteEvent;

/** One law's world at one moment. */
export interface Sight extends Posed {
  collisions: number;
  energy: number;
  momentum: number[];
  notes: carom.Note[];
  /** These two are new since the last sight. */
  hits: Vec[];
  marks: Mark[];
  /** If they were asked for: from a body's centre to each lasting contact on it. */
  forces?: { ends: Vec[]; force: number }[];
}

export interface Sample {
  time: number;
  /** For each law, its energy and then its momentum. */
  totals: (number[] | undefined)[];
}

export interface Frame {
  time: number;
  /** A law that could not start has no sight, and one that cannot go on keeps its last. */
  lanes: { sight?: Sight; error?: string }[];
  /** Those that the clock has passed for the first time. They do not depend on where the frames fall. */
  samples: Sample[];
}

/** The inside of one impact. The scene and the poses are those just before it. */
export interface Trace extends Posed {
  scene: Scene;
  /** Of the run so far. */
  collisions: number;
  result: carom.TracedResult;
}

/** What the values of each kind of input are. Links hold them. */
export const inputValues = {
  pull: ["x", "y", "the time in which to get there"],
  motor: ["speed", "greatest force"],
  strike: ["speed", "aim's x", "aim's y", "side", "height"],
  /** The body starts again. */
  serve: [],
};

/** Something that the user did to a run. */
export interface Input {
  time: number;
  kind: keyof typeof inputValues;
  /** The index of a body, or of a motor's joint. */
  target: number;
  values: number[];
}

/** A new input takes the place of all that came later. */
export const withInputs = (earlier: Input[], added: Input[]): Input[] => [
  ...earlier.filter(({ time }) => time <= added[0].time),
  ...added,
];

export interface Speeds {
  speeds: number[];
  maxwell: number[];
  density: number[];
}

export const poseSize = 11;
export const positionOf = (poses: Float64Array, body: number): Vec => vec(poses.subarray(poseSize * body));
export const velocityOf = (poses: Float64Array, body: number): Vec => vec(poses.subarray(poseSize * body + 3));
export const turnOf = (poses: Float64Array, body: number): Float64Array =>
  poses.subarray(poseSize * body + 6, poseSize * body + 10);
export const isRemoved = (poses: Float64Array, body: number): boolean => poses[poseSize * body + 10] !== 0;

export function turned(poses: Float64Array, body: number, v: Vec): Vec {
  const [w, ...rest] = turnOf(poses, body);
  const axis = vec(rest);
  return add(v, cross(axis, add(cross(axis, v), v, w)), 2 / (w * w + axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2));
}

export const placed = (poses: Float64Array, body: number, point: Vec): Vec =>
  add(positionOf(poses, body), turned(poses, body, point));

/** The poses after so many rounds. */
export function afterRounds(figure: Figure, { poses, links, result }: Trace, rounds: number): Posed {
  const indices = new Map(figure.bodies.map((body, index) => [body.name, index]));
  const changed = poses.slice();
  for (const { name, velocity } of result.trace.slice(0, rounds).flatMap((round) => round.bodies)) {
    const index = indices.get(name);
    if (index !== undefined) changed.set(velocity, poseSize * index + 3);
  }
  return { poses: changed, links };
}

/** The scene after so many rounds. */
export function sceneAfterRounds({ scene, result }: Trace, rounds: number): Scene {
  const changed = structuredClone(scene);
  const indices = new Map(result.bodies.map((body, index) => [body.name, index]));
  for (const { name, velocity, spin } of result.trace.slice(0, rounds).flatMap((round) => round.bodies))
    Object.assign(changed.bodies?.[indices.get(name) ?? -1] ?? {}, { velocity, spin });
  return changed;
}

export const isGas = (figure: Figure): boolean =>
  figure.domain !== undefined &&
  figure.bodies.length >= 100 &&
  figure.bodies.every((body) => body.outlines[0]?.kind === "ball");
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
