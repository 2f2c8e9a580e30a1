// What a tool would add at a place. The same plan is drawn beforehand and then carried out.
import { type Posed, positionOf, turned } from "../model";
import { median } from "../scene/edits";
import type { End, Tether } from "../scene/links";
import { palette } from "../theme";
import {
  add,
  between,
  boundsOf,
  degree,
  dot,
  heading,
  minus,
  scaled,
  turnedAbout,
  unit,
  type Vec,
  vec,
} from "../vector";
import { type Camera, distance, type Pixel } from "../view/camera";
import { pathOf } from "../view/flat";
import type { Scenery } from "../view/lane";
import { paintLinks } from "../view/marks";
import { snapReach } from "./editor";
import { guided, landmarks, paintGuides } from "./guides";
import { bodiesAt } from "./picking";

export type Plan =
  | { kind: "ball" | "box"; place: Vec; size: number; angle?: number }
  | { kind: "wall"; place: Vec; normal: Vec }
  | { kind: Tether; place: Vec; ends: End[] };

/** A lane as it is drawn, and whether Alt is held. */
export interface Site {
  scenery: Scenery;
  shown: Posed;
  isFree: boolean;
}

/** In pixels. Any shorter, and it was a click. */
export const shortestDrag = 12;

function placeAt({ scenery, shown, isFree }: Site, pixel: Pixel, marks: Vec[] = []): Vec {
  const place = scenery.camera.pointAt(pixel);
  return isFree ? place : guided(place, [...marks, ...landmarks(scenery, shown)], scenery.camera);
}

/** As large as the others. A box lies flat on a wall that it is near. */
export function planBlock(site: Site, kind: "ball" | "box", pixel: Pixel): Plan {
  const { figure, camera } = site.scenery;
  const sizes = figure.bodies
    .filter((body) => !body.fixed)
    .map(({ outlines: [first], size }) => (first?.kind === "ball" ? size : size / Math.SQRT2));
  const size = Number(median(sizes)?.toPrecision(6)) || Number((camera.extent / 12).toPrecision(1));
  const place = placeAt(site, pixel);
  const slopes = figure.bodies.flatMap(({ outlines: [first] }, body) => {
    if (kind !== "box" || first?.kind !== "plane") return [];
    const normal = unit(turned(site.shown.poses, body, first.points[1]));
    const height = dot(minus(place, positionOf(site.shown.poses, body)), normal);
    return height < size ? [Math.atan2(-normal[0], normal[1]) % (Math.PI / 2)] : [];
  });
  return { kind, place, size, angle: site.isFree ? undefined : slopes.find((slope) => slope !== 0) };
}

/** It faces the bodies. A click puts it across the axis on which it is farthest outside them, and a drag lays it, in steps of five degrees. */
export function planWall(site: Site, from: Pixel, to: Pixel): Plan {
  const { figure, camera } = site.scenery;
  const place = placeAt(site, from);
  const centres = figure.bodies.flatMap((body, index) => (body.fixed ? [] : [positionOf(site.shown.poses, index)]));
  const [low, high] = boundsOf(centres.length > 0 ? centres : [camera.centre]);
  const inward = minus(between(low, high), place);
  let normal: Vec;
  if (distance(from, to) >= shortestDrag) {
    const slope = Math.atan2(from[1] - to[1], to[0] - from[0]) / degree;
    normal = heading(90 + (site.isFree ? slope : 5 * Math.round(slope / 5)));
  } else {
    const outside = (axis: number) => Math.max(low[axis] - place[axis], place[axis] - high[axis]);
    normal = outside(0) > Math.max(outside(1), 0) ? [1, 0, 0] : [0, 1, 0];
  }
  const faces = normal[0] * inward[0] + normal[1] * inward[1] >= 0;
  return { kind: "wall", place, normal: scaled(normal, faces ? 1 : -1) };
}

/** On a body that can move, or else on the ground. Near a body's centre, or within this `share` of its radius, it goes there. */
export function endAt(site: Site, pixel: Pixel, marks: Vec[] = [], share = 0): End {
  const { figure, camera } = site.scenery;
  const body = bodiesAt(site.scenery, site.shown, pixel, 0).find((index) => !figure.bodies[index].fixed);
  if (body === undefined) return { place: placeAt(site, pixel, marks) };
  const centre = positionOf(site.shown.poses, body);
  const isCentred =
    !site.isFree &&
    distance(camera.project(centre), pixel) <=
      Math.max(snapReach, share * (figure.bodies[body].outlines[0]?.radius ?? 0) * camera.scale);
  return { body, place: isCentred ? centre : placeAt(site, pixel, marks) };
}

export function planTether(site: Site, kind: Tether, from: Pixel, to: Pixel): Plan {
  const first = endAt(site, from, [], 0.8);
  const second = endAt(site, to, [first.place], 0.8);
  return { kind, place: second.place, ends: first.body === undefined ? [second, first] : [first, second] };
}

function shapeOf(plan: Exclude<Plan, { kind: Tether }>, camera: Camera): Path2D {
  const pose = Float64Array.of(...plan.place, 0, 0, 0, 1, 0, 0, 0, 0);
  if (plan.kind === "wall") return pathOf({ kind: "plane", points: [vec(), plan.normal], radius: 0 }, camera, pose, 0);
  const half = plan.size / 2;
  if (plan.kind === "ball") return pathOf({ kind: "ball", points: [vec()], radius: half }, camera, pose, 0);
  const corners = [0, 1, 3, 2]
    .map((sides) => add([-half, -half, 0], [sides & 1, sides >> 1, 0], plan.size))
    .map((corner) => turnedAbout([0, 0, 1], plan.angle ?? 0, corner));
  return pathOf({ kind: "polygon", points: corners, radius: 0 }, camera, pose, 0);
}

export function paintPlan(pen: CanvasRenderingContext2D, plan: Plan, scenery: Scenery, shown: Posed): void {
  const { camera } = scenery;
  if (plan.kind !== "wall") paintGuides(pen, camera, plan.place, landmarks(scenery, shown));
  if ("ends" in plan) {
    const links = [{ ends: plan.ends.map(({ place }) => place), spring: plan.kind === "spring" }];
    return paintLinks(pen, camera, { links }, palette.accent);
  }
  const shape = shapeOf(plan, camera);
  Object.assign(pen, { fillStyle: palette.accent, strokeStyle: palette.accent, lineWidth: 2, globalAlpha: 0.2 });
  pen.fill(shape);
  pen.globalAlpha = 1;
  pen.stroke(shape);
}
