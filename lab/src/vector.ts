export type Vec = [number, number, number];

export const zero: Vec = [0, 0, 0];
export const vec = (parts: ArrayLike<number> = zero): Vec => [parts[0], parts[1], parts[2] ?? 0];
export const add = (a: Vec, b: Vec, times = 1): Vec => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
export const minus = (a: Vec, b: Vec): Vec => add(a, b, -1);
export const scaled = (a: Vec, times: number): Vec => add(zero, a, times);
export const dot = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a: Vec): number => Math.hypot(...a);
export const unit = (a: Vec): Vec => scaled(a, 1 / norm(a));
export const between = (a: Vec, b: Vec): Vec => scaled(add(a, b), 0.5);
export const cross = (a: Vec, b: Vec): Vec => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export const degree = Math.PI / 180;
/** In the plane, and exact along the axes. */
export const heading = (degrees: number): Vec =>
  vec([Math.cos, Math.sin].map((part) => Number(part(degrees * degree).toFixed(15)) + 0));

export function turnedAbout(axis: Vec, angle: number, v: Vec): Vec {
  return add(
    add(scaled(v, Math.cos(angle)), cross(axis, v), Math.sin(angle)),
    axis,
    dot(axis, v) * (1 - Math.cos(angle)),
  );
}

export function boundsOf(points: Vec[]): Vec[] {
  return [Math.min, Math.max].map((pick) =>
    points.reduce((bound, point) => vec(bound.map((part, axis) => pick(part, point[axis])))),
  );
}

/** The eight corners of a box, with bit k of the index for the side of axis k. */
export function cornersOf([low, high]: Vec[]): Vec[] {
  return Array.from({ length: 8 }, (_, sides) =>
    vec([0, 1, 2].map((axis) => ((sides >> axis) & 1 ? high : low)[axis])),
  );
}
