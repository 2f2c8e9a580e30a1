// What a World takes and gives.
import type { Quaternion, Vector3, VectorLike } from "./results.js";

/** Names a body, a wall of the domain or a joint for as long as it is in its world, and in that world's copies. */
export type Id = bigint;
/** A name, an index or an id. Indices move down as earlier ones are removed. */
export type Key = string | number | Id;

export interface BodyState {
  position: Vector3;
  velocity: Vector3;
  spin: Vector3;
  /** 2D only. */
  angle: number;
  /** 3D only. */
  orientation: Quaternion;
  /** A pocket took it. */
  removed: boolean;
}

/** What is left out stays as it is. */
export interface StateChange {
  position?: VectorLike;
  velocity?: VectorLike;
  spin?: number | VectorLike;
  angle?: number;
  orientation?: ArrayLike<number>;
  removed?: boolean;
}

/** Every body's state, by index. A vector takes three places, and an orientation four. */
export interface StateArrays {
  positions: Float64Array;
  velocities: Float64Array;
  spins: Float64Array;
  angles: Float64Array;
  orientations: Float64Array;
  removed: Uint8Array;
}

/** A stroke of a pool cue, as in docs/pool.md. */
export interface Stroke {
  speed: number;
  /** Where the cue points, seen from above. The default is along x. */
  aim?: VectorLike;
  /** Where the tip touches: to the right of the centre and above it, as shares of the radius. */
  side?: number;
  height?: number;
  /** Of the butt above the level, in radians. */
  elevation?: number;
  /** The cue pins the ball to the table, as in a massé. */
  pinned?: boolean;
}

export interface WorldEvent {
  /** A pocket that takes a body is an impact. The other two are at a sensor. */
  kind: "impact" | "enter" | "leave";
  time: number;
  a: Id;
  b: Id;
  point: Vector3;
  /** From `a` to `b`. */
  normal: Vector3;
  /** On `b`. */
  impulse: number;
  frictionImpulse: Vector3;
}

/** When a note came, and where the last impact was. */
export interface NoteEvent {
  code: string;
  time: number;
  point?: Vector3;
}

export interface CastOptions {
  maxDistance?: number;
  /** Bodies to pass through. */
  ignored?: Key[];
}

export interface Hit {
  body: Id;
  distance: number;
  point: Vector3;
  /** Out of the body. */
  normal: Vector3;
}

export interface Proximity {
  /** Between the surfaces, and negative if they overlap. */
  distance: number;
  onA: Vector3;
  onB: Vector3;
  normal: Vector3;
}
