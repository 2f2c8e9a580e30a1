// The structs of carom.h, field by field.
import { count, double, doubles, flag, id, type Kind, struct, word } from "./memory.js";
import type { Quaternion, Vector3 } from "./results.js";

export const noId = 2n ** 64n - 1n;
export const ground = 2 ** 32 - 1;

export const vector = doubles<Vector3>(3, 2);
/** A number is a spin about z. */
export const axial: Kind<Vector3> = {
  ...vector,
  write: (at, value, name) => doubles(3).write(at, typeof value === "number" ? [0, 0, value] : value, name),
};

export const options = struct({ law: word, stepLimit: count, order: word, seed: count });
export const rigidBody = struct({
  position: vector,
  velocity: vector,
  spin: axial,
  mass: double,
  inertia: doubles(9),
  fixed: flag,
});
export const contact = struct({
  a: word,
  b: word,
  point: vector,
  normal: vector,
  restitution: double,
  friction: double,
  tangentialRestitution: double,
  stiffness: double,
  gap: double,
  kind: word,
});
const matrix = struct({
  rows: word,
  columns: word,
  values: word,
  entryRows: word,
  entryColumns: word,
  entryCount: word,
});
export const matrixProblem = struct({
  mass: matrix,
  jacobian: matrix,
  joints: matrix,
  tangents: matrix,
  velocity: word,
  restitution: word,
  friction: word,
  tangentialRestitution: word,
  wallSpeed: word,
  stiffness: word,
  gap: word,
  tangentWallSpeed: word,
});
export const note = struct({ code: word, text: word, count, energy: double });
export const impact = struct({
  velocity: word,
  impulse: word,
  frictionImpulse: word,
  jointImpulse: word,
  residual: double,
  collisions: count,
  notes: word,
  noteCount: word,
});

export const state = struct({
  position: vector,
  velocity: vector,
  spin: axial,
  angle: double,
  orientation: doubles<Quaternion>(4),
  removed: flag,
});
export const stroke = struct({
  speed: double,
  aim: vector,
  side: double,
  height: double,
  elevation: double,
  pinned: flag,
});
export const event = struct({
  time: double,
  a: id,
  b: id,
  point: vector,
  normal: vector,
  impulse: double,
  frictionImpulse: vector,
  kind: word,
});
export const cast = struct({ direction: vector, maxDistance: double, ignored: word, ignoredCount: word });
export const hit = struct({ body: id, distance: double, point: vector, normal: vector });
export const proximity = struct({ distance: double, onA: vector, onB: vector, normal: vector });
