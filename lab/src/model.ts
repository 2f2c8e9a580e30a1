// What passes between the page and its worker.
import { add, cross, type Vec, vec } from "./vector";

/** A scene file as the core writes it: with keys in lower case, and numbers as numbers. */
export interface Scene extends Surface {
  title?: string;
  description?: string;
  dimension: number;
  time?: number;
  law?: string;
  gravity?: number[];
  domain?: Surface;
  pairs?: Pair[];
  gas?: object;
  bodies?: Body[];
  joints?: Tie[];
  springs?: Tie[];
  contacts?: Tie[];
}

export interface Surface {
  restitution?: number;
  friction?: number;
}

/** A coefficient may be a table of [speed, value]. */
export type Pair = { [Key in keyof Surface]: number | [number, number][] };

export interface Body extends Surface {
  name?: string;
  shape?: string;
  position: number[];
  velocity?: number[];
  angle?: number;
  radius?: number;
  size?: number[];
  normal?: number[];
  mass?: number;
  fixed?: boolean;
}

export interface Tie extends Surface {
  type?: string;
  bodies: string[];
  point?: number[];
  points?: number[][];
  length?: number;
}

/** In the body's frame. frontend/outlines.hpp says what each kind's points are. */
export interface Outline {
  kind: "ball" | "segment" | "polygon" | "face" | "plane" | "mark";
  points: Vec[];
  radius: number;
}

export interface Look {
  name: string;
  color: string;
  fixed: boolean;
  pocket: boolean;
  sensor: boolean;
  size: number;
  outlines: Outline[];
}

export interface Posed {
  /** `poseSize` numbers for each body. */
  poses: Float64Array;
  links: { ends: Vec[]; spring: boolean }[];
}

/** A scene at its start, ready to draw. */
export interface Figure extends Posed {
  dimension: number;
  bodies: Look[];
  region: Vec[];
  up: Vec;
  toward: Vec;
  domain?: Vec[];
  periodic?: boolean[];
}

export interface Note {
  code: string;
  text: string;
  count: number;
}

/** Where and when a note came. */
export interface Mark {
  code: string;
  time: number;
  point?: Vec;
}

/** One law's world at one moment. */
export interface Sight extends Posed {
  collisions: number;
  energy: number;
  momentum: number[];
  notes: Note[];
  /** These two are new since the last sight. */
  hits: Vec[];
  marks: Mark[];
}

export interface Frame {
  time: number;
  /** A law that could not start has no sight, and one that cannot go on keeps its last. */
  lanes: { sight?: Sight; error?: string }[];
}

export interface Round {
  contacts: number[];
  impulses: number[];
  bodies: { name: string; velocity: number[] }[];
}

/** The inside of one impact. The poses are those just before it. */
export interface Trace extends Posed {
  result: {
    contacts: { bodies: string[]; point: number[]; normal: number[] }[];
    trace: Round[];
    notes: Note[];
  };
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
