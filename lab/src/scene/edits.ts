// Changes to a scene's bodies. Each works in place, on a copy that the caller has made.
import type { Body, Scene, Tie } from "../model";
import { add, minus, norm, type Vec, vec } from "../vector";

export const isFixed = (body: Body): boolean => body.fixed === true || body.shape === "plane";
export const bodiesOf = (scene: Scene): Body[] => (scene.bodies ??= []);
export const nameOf = (scene: Scene, index: number): string => bodiesOf(scene)[index].name ?? String(index);
export const inScene = (scene: Scene, v: Vec): number[] => v.slice(0, scene.dimension);
export const median = (values: number[]): number | undefined => [...values].sort((a, b) => a - b)[values.length >> 1];

export const spanOf = ([from, to]: number[][]): number => norm(minus(vec(from), vec(to)));

/** In the order of a figure's links. */
export const linksOf = (scene: Scene): Tie[] => [...(scene.joints ?? []), ...(scene.springs ?? [])];
const tiesOf = (scene: Scene): Tie[] => [...linksOf(scene), ...(scene.contacts ?? []), ...(scene.dents ?? [])];

/** Their own ends of rods, ropes and springs go with them, and so does a joint that holds no other body. */
export function carry(scene: Scene, indices: number[], move: (point: Vec) => Vec): void {
  const moved = (point: number[]) => inScene(scene, move(vec(point)));
  const names = new Set(indices.map((index) => nameOf(scene, index)));
  for (const body of indices.map((index) => bodiesOf(scene)[index])) body.position = moved(body.position);
  for (const tie of tiesOf(scene)) {
    if (tie.point && tie.bodies.every((name) => names.has(name))) tie.point = moved(tie.point);
    if (!tie.points || !tie.bodies.some((name) => names.has(name))) continue;
    // A spring is stretched, and a rope that is too short is let out.
    if (!tie.type) tie.length ??= spanOf(tie.points);
    tie.points = tie.points.map((point, end) => (names.has(tie.bodies[end]) ? moved(point) : point));
    if (tie.type === "rope" && tie.length !== undefined) tie.length = Math.max(tie.length, spanOf(tie.points));
  }
}

export function shiftBody(scene: Scene, index: number, shift: Vec): void {
  carry(scene, [index], (point) => add(point, shift));
}

/** Exactly there, which a shift would miss by round-off. */
export function placeBody(scene: Scene, index: number, place: Vec): void {
  const centre = vec(bodiesOf(scene)[index].position);
  carry(scene, [index], (point) => add(place, minus(point, centre)));
}

export function setVelocity(scene: Scene, index: number, velocity: Vec): void {
  bodiesOf(scene)[index].velocity = inScene(scene, velocity);
}

/** Such as "ball 3". */
export function freshName(taken: { name?: string }[], kind: string): string {
  const names = new Set(taken.map(({ name }) => name));
  let number = 1;
  while (names.has(`${kind} ${number}`)) number++;
  return `${kind} ${number}`;
}

function addBody(scene: Scene, kind: string, shape: Partial<Body>, place: Vec): number {
  const bodies = bodiesOf(scene);
  return bodies.push({ name: freshName(bodies, kind), ...shape, position: inScene(scene, place) }) - 1;
}

/** It is as heavy as the others. Returns its index. */
export function addBlock(scene: Scene, kind: "ball" | "box", place: Vec, size: number, angle?: number): number {
  const mass = median(bodiesOf(scene).flatMap((body) => (isFixed(body) ? [] : (body.mass ?? 1))));
  return addBody(
    scene,
    kind,
    kind === "ball" ? { radius: size / 2, mass } : { shape: kind, size: [size, size], angle, mass },
    place,
  );
}

export const addWall = (scene: Scene, place: Vec, normal: Vec): number =>
  addBody(scene, "wall", { shape: "plane", normal: inScene(scene, normal) }, place);

export function renameBody(scene: Scene, index: number, name: string): void {
  const old = nameOf(scene, index);
  bodiesOf(scene)[index].name = name || undefined;
  for (const tie of tiesOf(scene)) tie.bodies = tie.bodies.map((end) => (end === old ? nameOf(scene, index) : end));
}

export function removeTies(scene: Scene, goes: (tie: Tie) => boolean): void {
  const stays = (tie: Tie) => !goes(tie);
  scene.joints &&= scene.joints.filter(stays);
  scene.springs &&= scene.springs.filter(stays);
  scene.contacts &&= scene.contacts.filter(stays);
  scene.dents &&= scene.dents.filter(stays);
}

export function removeBody(scene: Scene, index: number): void {
  // Ties go by name, and a body with none goes by its index.
  if (tiesOf(scene).length > 0) bodiesOf(scene).forEach((body, place) => (body.name ??= String(place)));
  const name = nameOf(scene, index);
  removeTies(scene, (tie) => tie.bodies.includes(name));
  bodiesOf(scene).splice(index, 1);
}

/** Sets each body back along its path, so that an impact at the start can be seen coming. */
export function setBack(scene: Scene, time: number): void {
  for (const body of bodiesOf(scene))
    body.position = inScene(scene, add(vec(body.position), vec(body.velocity), -time));
}
