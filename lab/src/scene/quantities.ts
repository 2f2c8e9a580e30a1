// What the sliders show and set. Each is read from the scene itself, so it holds through any edit, undo or link.
import type { Body, Scene, Surface } from "../model";
import { norm, scaled, turnedAbout, unit, type Vec, vec } from "../vector";
import { bodiesOf, inScene, isFixed } from "./edits";
import { hangerOf, hangingAngle, swing } from "./links";

/** Every value that something in the scene has. */
export function valuesOf(scene: Scene, key: keyof Surface, otherwise: number): number[] {
  const usual = scene[key] ?? otherwise;
  const paired = new Set(scene.pairs?.flatMap((pair) => (pair[key] === undefined ? [] : pair.between)));
  const holders = [
    ...(scene.bodies ?? []).filter((body) => !body.pocket && !body.sensor),
    ...(scene.domain ? [scene.domain] : []),
  ];
  const values = [
    ...holders.flatMap((holder) => holder[key] ?? (paired.has(holder.material ?? "") ? [] : usual)),
    ...(scene.contacts ?? []).flatMap((contact) => contact[key] ?? []),
    ...(scene.pairs ?? []).flatMap(({ [key]: given = [] }) =>
      typeof given === "number" ? given : given.map(([, value]) => value),
    ),
    ...(scene.gas ? [usual] : []),
  ];
  return values.length > 0 ? [...new Set(values)] : [usual];
}

/** For every contact, whatever its bodies had of their own. */
export function setEverywhere(scene: Scene, key: keyof Surface, value: number | undefined): void {
  for (const holder of [scene.bodies, scene.pairs, scene.contacts, scene.domain].flat())
    if (holder) holder[key] = undefined;
  scene[key] = value;
}

export const directionOf = (parts?: number[]): Vec | undefined => (norm(vec(parts)) > 0 ? unit(vec(parts)) : undefined);

export function setGravity(scene: Scene, strength: number, down?: Vec): void {
  down ??= scene.dimension === 2 ? [0, -1, 0] : [0, 0, -1];
  scene.gravity = strength === 0 ? undefined : inScene(scene, scaled(down, strength));
}

export const canShrink = (body: Body): boolean => !isFixed(body) && (body.shape ?? "box") === "box";
export const widthOf = (body: Body): number => (body.size ? Math.min(...body.size) : 2 * (body.radius ?? 0));

/** Shrinks balls and boxes, which opens this much more gap wherever two of them are side by side. */
export function widenGaps(scene: Scene, gap: number): void {
  const less = (length: number, by: number) => Number((length - by).toPrecision(14));
  for (const body of bodiesOf(scene).filter(canShrink)) {
    body.radius &&= less(body.radius, gap / 2);
    body.size &&= body.size.map((side) => less(side, gap));
  }
}

/** The fastest body that can move, or else the first. */
export function strikerOf(scene: Scene): number | undefined {
  const speeds = (scene.bodies ?? []).map((body) => (isFixed(body) ? -1 : norm(vec(body.velocity))));
  const best = speeds.reduce((best, speed, index) => (speed > speeds[best] ? index : best), 0);
  return speeds[best] >= 0 ? best : undefined;
}

export interface StartingAngle {
  verb: "Swings" | "Tilts" | "Aims";
  radians: number;
  /** Of the same body in a copy of the scene. */
  set(copy: Scene, radians: number): void;
}

/** About z: a hanging body swings, another flat shape tilts, and anything else that moves changes its aim. */
export function startingAngleOf(scene: Scene, index: number): StartingAngle | undefined {
  const body = bodiesOf(scene)[index];
  const hanger = hangerOf(scene, index);
  if (hanger) {
    const radians = hangingAngle(scene, hanger);
    return { verb: "Swings", radians, set: (copy, next) => swing(copy, hanger, next - radians) };
  }
  if (scene.dimension === 2 && body.shape) {
    const radians = Math.atan2(Math.sin(body.angle ?? 0), Math.cos(body.angle ?? 0));
    return { verb: "Tilts", radians, set: (copy, next) => void (bodiesOf(copy)[index].angle = next) };
  }
  const [x, y, z] = vec(body.velocity);
  if (x === 0 && y === 0) return undefined;
  const aimed = (next: number) => inScene(scene, turnedAbout([0, 0, 1], next, [Math.hypot(x, y), 0, z]));
  return {
    verb: "Aims",
    radians: Math.atan2(y, x),
    set: (copy, next) => void (bodiesOf(copy)[index].velocity = aimed(next)),
  };
}

export const shakerOf = (scene: Scene): Body["oscillation"] =>
  scene.bodies?.find((body) => body.oscillation)?.oscillation;
