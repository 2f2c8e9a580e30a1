// The narrowest gap between the bodies that a slider can shrink.
import { World } from "carom";

import type { Figure, Law, Scene } from "../model";
import { canShrink, widthOf } from "../scene/quantities";
import { minus, norm } from "../vector";

export interface Gap {
  length: number;
  /** What it is a share of: the narrowest body's width with the gap, which shrinking does not change. */
  pitch: number;
}

const mostBodies = 200;
const widestShare = 0.1;

/** Undefined if no two are near, or if there are too many. `law` must be one that can run the scene. */
export function leastGap(scene: Scene, { bodies: looks }: Figure, law: Law): Gap | undefined {
  const { bodies = [] } = scene;
  const chosen = [...bodies.keys()].filter((index) => canShrink(bodies[index]));
  if (scene.contacts || chosen.length < 2 || chosen.length > mostBodies) return undefined;
  const width = Math.min(...chosen.map((index) => widthOf(bodies[index])));
  const roundOff = 1e-9 * width;
  const isNear = (a: number, b: number) =>
    norm(minus(looks[a].position, looks[b].position)) < looks[a].size + looks[b].size;
  const world = new World({ ...scene, law });
  const gaps = chosen.flatMap((a) =>
    chosen.filter((b) => a < b && isNear(a, b)).map((b) => world.proximity(a, b).distance),
  );
  world.dispose();
  // Those that overlap are joined, or do not collide.
  const least = Math.min(...gaps.filter((gap) => gap > -roundOff));
  const length = least < roundOff ? 0 : least;
  return length <= widestShare * (width + length) + roundOff && length < Infinity
    ? { length, pitch: width + length }
    : undefined;
}
