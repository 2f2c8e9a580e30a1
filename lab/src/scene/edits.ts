// Changes to a scene. Each works in place, on a copy that the caller has made.
import type { Body, Scene, Surface, Tie } from "./model";
import { add, minus, norm, scaled, turnedAbout, unit, type Vec, vec } from "./vector";

export const isFixed = (body: Body): boolean => body.fixed === true || body.shape === "plane";
const bodiesOf = (scene: Scene): Body[] => (scene.bodies ??= []);
const nameOf = (scene: Scene, index: number): string => bodiesOf(scene)[index].name ?? String(index);
const tiesOf = (scene: Scene): Tie[] => [...(scene.joints ?? []), ...(scene.springs ?? []), ...(scene.contacts ?? [])];
const inScene = (scene: Scene, v: Vec): number[] => v.slice(0, scene.dimension);

/** With a line for each key and for each body. */
export function textOf(scene: Scene): string {
  const line = (value: unknown) => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  const entries = Object.entries(scene).filter(([, value]) => value !== undefined);
  const lines = entries.map(([key, value]: [string, unknown]) => {
    const listed = Array.isArray(value) && typeof value[0] === "object";
    return `  "${key}": ${listed ? `[\n    ${value.map(line).join(",\n    ")}\n  ]` : line(value)}`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** Its own ends of rods, ropes and springs go with it, and so does a pin to the ground. */
function carry(scene: Scene, index: number, move: (point: Vec) => Vec): void {
  const body = bodiesOf(scene)[index];
  body.position = inScene(scene, move(vec(body.position)));
  for (const tie of tiesOf(scene)) {
    const end = tie.bodies.indexOf(nameOf(scene, index));
    if (end < 0) continue;
    if (tie.point && tie.bodies.length === 1) tie.point = inScene(scene, move(vec(tie.point)));
    if (!tie.points) continue;
    tie.points[end] = inScene(scene, move(vec(tie.points[end])));
    if (tie.type === "rope")
      tie.length = Math.max(tie.length ?? 0, norm(minus(vec(tie.points[0]), vec(tie.points[1]))));
  }
}

export function shiftBody(scene: Scene, index: number, shift: Vec): void {
  carry(scene, index, (point) => add(point, shift));
}

export function setVelocity(scene: Scene, index: number, velocity: Vec): void {
  bodiesOf(scene)[index].velocity = inScene(scene, velocity);
}

export type Addition = "ball" | "box" | "wall";

/** A wall faces `middle`, along the nearest axis. Returns the body's index. */
export function addBody(scene: Scene, kind: Addition, place: Vec, size: number, middle: Vec): number {
  const bodies = bodiesOf(scene);
  const taken = new Set(bodies.map((body) => body.name));
  let number = 1;
  while (taken.has(`${kind} ${number}`)) number++;
  const [x, y] = minus(middle, place);
  const masses = bodies.filter((body) => !isFixed(body)).map((body) => body.mass ?? 1);
  const mass = masses.sort((a, b) => a - b)[masses.length >> 1];
  const shapes: Record<Addition, Partial<Body>> = {
    ball: { radius: size / 2, mass },
    box: { shape: "box", size: [size, size], mass },
    wall: { shape: "plane", normal: Math.abs(x) > Math.abs(y) ? [Math.sign(x), 0] : [0, Math.sign(y) || 1] },
  };
  return bodies.push({ name: `${kind} ${number}`, ...shapes[kind], position: inScene(scene, place) }) - 1;
}

export function removeBody(scene: Scene, index: number): void {
  // Ties go by name, and a body with none goes by its index.
  if (tiesOf(scene).length > 0) bodiesOf(scene).forEach((body, place) => (body.name ??= String(place)));
  const name = nameOf(scene, index);
  const stays = (tie: Tie) => !tie.bodies.includes(name);
  scene.joints &&= scene.joints.filter(stays);
  scene.springs &&= scene.springs.filter(stays);
  scene.contacts &&= scene.contacts.filter(stays);
  bodiesOf(scene).splice(index, 1);
}

/** Pins one body to the ground, or two to each other. */
export function addPin(scene: Scene, bodies: number[], place: Vec): void {
  (scene.joints ??= []).push({
    type: "pin",
    bodies: bodies.map((index) => nameOf(scene, index)),
    point: inScene(scene, place),
  });
}

/** Returns whether there was one within reach. */
export function removePin(scene: Scene, place: Vec, reach: number): boolean {
  const found = scene.joints?.findIndex((joint) => joint.point && norm(minus(vec(joint.point), place)) <= reach) ?? -1;
  if (found >= 0) scene.joints?.splice(found, 1);
  return found >= 0;
}

/** For every contact, whatever its bodies had of their own. */
export function setEverywhere(scene: Scene, key: keyof Surface, value: number | undefined): void {
  for (const holder of [...(scene.bodies ?? []), ...(scene.pairs ?? []), ...(scene.contacts ?? []), scene.domain ?? {}])
    holder[key] = undefined;
  scene[key] = value;
}

export function setGravity(scene: Scene, strength: number): void {
  const down: Vec =
    norm(vec(scene.gravity)) > 0 ? unit(vec(scene.gravity)) : scene.dimension === 2 ? [0, -1, 0] : [0, 0, -1];
  scene.gravity = strength > 0 ? inScene(scene, scaled(down, strength)) : undefined;
}

/** Shrinks balls and boxes, which opens this gap wherever two of them touched. */
export function openGaps(scene: Scene, gap: number): void {
  for (const body of scene.bodies?.filter((body) => !isFixed(body)) ?? []) {
    if (body.radius) body.radius = Math.max(body.radius - gap / 2, body.radius / 10);
    body.size &&= body.size.map((side) => Math.max(side - gap, side / 10));
  }
}

/** The body that a starting angle is for: the fastest, or else the first. */
export function strikerOf(scene: Scene): number {
  const speeds = (scene.bodies ?? []).map((body) => (isFixed(body) ? -1 : norm(vec(body.velocity))));
  return speeds.reduce((best, speed, index) => (speed > speeds[best] ? index : best), 0);
}

/** About z: a hanging body swings, another flat shape tilts, and anything else changes its aim. */
export function turnStart(scene: Scene, index: number, angle: number): void {
  const body = scene.bodies?.at(index);
  if (!body) return;
  const turn = (v: Vec) => turnedAbout([0, 0, 1], angle, v);
  const hanger = scene.joints?.find((joint) => joint.bodies.length === 1 && joint.bodies[0] === nameOf(scene, index));
  const pivot = hanger?.points?.[1] ?? hanger?.point;
  if (pivot) carry(scene, index, (point) => add(vec(pivot), turn(minus(point, vec(pivot)))));
  if (scene.dimension === 2 && (pivot || body.shape)) body.angle = (body.angle ?? 0) + angle;
  else body.velocity &&= inScene(scene, turn(vec(body.velocity)));
}

/** Sets each body back along its path, so that an impact at the start can be seen coming. */
export function setBack(scene: Scene, time: number): void {
  for (const body of bodiesOf(scene))
    body.position = inScene(scene, add(vec(body.position), vec(body.velocity), -time));
}
