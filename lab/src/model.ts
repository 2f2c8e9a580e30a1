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
}

export type Body = carom.Body & { position: number[] };
type Named<Kind> = Omit<Kind, "bodies"> & { bodies: string[] };
export type Tie = Named<Partial<carom.Joint>>;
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
}

export interface Frame {
  time: number;
  /** A law that could not start has no sight, and one that cannot go on keeps its last. */
  lanes: { sight?: Sight; error?: string }[];
}

/** The inside of one impact. The poses are those just before it. */
export interface Trace extends Posed {
  result: carom.TracedResult;
}

export interface Pull {
  body: number;
  place: Vec;
  /** The time in which it should get there. */
  within: number;
}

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

export const isGas = (figure: Figure): boolean =>
  figure.domain !== undefined &&
  figure.bodies.length >= 100 &&
  figure.bodies.every((body) => body.outlines[0]?.kind === "ball");
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
