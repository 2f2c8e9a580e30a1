// Joints and springs: adding them, and swinging what hangs from them.
import type { Scene, Tie } from "../model";
import { add, minus, norm, turnedAbout, type Vec, vec } from "../vector";
import { bodiesOf, carry, freshName, inScene, isFixed, linksOf, nameOf, removeTies, spanOf } from "./edits";

export type Tether = "rod" | "rope" | "spring";

/** With no body, it is on the ground. */
export interface End {
  body?: number;
  place: Vec;
}

const rounded = (value: number): number => Number(value.toPrecision(2));

/** Pins one body to the ground, or two to each other. Returns its place among the links. */
export function addPin(scene: Scene, bodies: number[], place: Vec): number {
  const joints = (scene.joints ??= []);
  const names = bodies.map((index) => nameOf(scene, index));
  return joints.push({ name: freshName(joints, "pin"), type: "pin", bodies: names, point: inScene(scene, place) }) - 1;
}

/** A turn takes about three seconds at this pace, and the motor is strong enough for what is there. */
export function addMotor(scene: Scene, link: number, extent: number, pace: number): void {
  const mass = bodiesOf(scene).reduce((sum, body) => sum + (isFixed(body) ? 0 : (body.mass ?? 1)), 0);
  const torque = mass * extent * (norm(vec(scene.gravity)) + extent / pace ** 2);
  linksOf(scene)[link].motor ??= { speed: rounded(2 / pace), max_force: rounded(torque) };
}

/** The first end must be on a body. A spring swings in about a second and a half. Returns its place among the links. */
export function addTether(scene: Scene, type: Tether, ends: End[], pace: number): number {
  const bodies = ends.flatMap(({ body }) => (body === undefined ? [] : nameOf(scene, body)));
  const points = ends.map(({ place }) => inScene(scene, place));
  const joints = (scene.joints ??= []);
  if (type !== "spring") {
    const length = type === "rope" ? spanOf(points) : undefined;
    return joints.push({ name: freshName(joints, type), type, bodies, points, length }) - 1;
  }
  const mass = bodiesOf(scene)[ends[0].body ?? 0].mass ?? 1;
  return (
    joints.length +
    (scene.springs ??= []).push({
      bodies,
      points,
      length: spanOf(points),
      stiffness: rounded((20 * mass) / pace ** 2),
    }) -
    1
  );
}

export function removeLink(scene: Scene, link: number): void {
  const chosen = linksOf(scene)[link];
  removeTies(scene, (tie) => tie === chosen);
}

export interface Hanger {
  pivot: Vec;
  /** The body, and all that hangs from it. */
  bodies: number[];
  isPinned: boolean;
}

/** The bodies that joints other than `cut` tie to one, or undefined if they reach the ground. */
function looseAssembly(scene: Scene, first: string | undefined, cut: Tie): number[] | undefined {
  const indices = new Map(bodiesOf(scene).map((_, index) => [nameOf(scene, index), index]));
  const found = new Set([first]);
  const members: number[] = [];
  for (const name of found) {
    const index = name === undefined ? undefined : indices.get(name);
    if (name === undefined || index === undefined || isFixed(bodiesOf(scene)[index])) return undefined;
    members.push(index);
    for (const joint of scene.joints ?? [])
      if (joint !== cut && joint.bodies.includes(name)) found.add(joint.bodies[0]).add(joint.bodies.at(1));
  }
  return members;
}

/** In 2D: the one rod, rope or pin by which a body hangs from something that is held. */
export function hangerOf(scene: Scene, index: number): Hanger | undefined {
  const name = nameOf(scene, index);
  for (const joint of scene.dimension === 2 ? (scene.joints ?? []) : []) {
    const end = joint.bodies.indexOf(name);
    if (end < 0 || !["rod", "rope", "pin"].includes(joint.type)) continue;
    const bodies = looseAssembly(scene, name, joint);
    if (!bodies || looseAssembly(scene, joint.bodies.at(1 - end), joint)) continue;
    const pivot = vec(joint.points?.[1 - end] ?? joint.point);
    // A wheel on its axle hangs no way in particular.
    if (norm(minus(pivot, vec(bodiesOf(scene)[index].position))) > 0)
      return { pivot, bodies, isPinned: joint.type === "pin" };
  }
  return undefined;
}

export function swing(scene: Scene, { pivot, bodies, isPinned }: Hanger, angle: number): void {
  const turn = (v: Vec) => turnedAbout([0, 0, 1], angle, v);
  carry(scene, bodies, (point) => add(pivot, turn(minus(point, pivot))));
  for (const body of bodies.map((index) => bodiesOf(scene)[index])) {
    if (body.shape || isPinned) body.angle = (body.angle ?? 0) + angle;
    body.velocity &&= inScene(scene, turn(vec(body.velocity)));
  }
}

/** From straight down, anticlockwise. */
export function hangingAngle(scene: Scene, { pivot, bodies }: Hanger): number {
  const [x, y] = minus(vec(bodiesOf(scene)[bodies[0]].position), pivot);
  const [downX, downY] = scene.gravity ?? [0, -1];
  return Math.atan2(downX * y - downY * x, downX * x + downY * y);
}
