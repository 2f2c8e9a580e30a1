// Bodies on a 2D canvas. Solids can be drawn too, roughly, for small pictures and where there is no WebGL.
import { type Figure, isRemoved, type Look, type Outline, placed, poseSize, positionOf, turned } from "../model";
import { palette } from "../theme";
import { add, cornersOf, cross, dot, minus, unit, type Vec } from "../vector";
import type { Camera } from "./camera";
import { DiskSheet } from "./disks";

type Pen = CanvasRenderingContext2D;

const mostSpinMarks = 60;
/** Its radius in pixels. */
const largestSmallDisk = 20;
export const sensorOpacity = 0.25;
const validColors = new Map<string, boolean>();

export function colorOf(body: Look): string {
  if (body.color && !validColors.has(body.color)) validColors.set(body.color, CSS.supports("color", body.color));
  if (validColors.get(body.color)) return body.color;
  if (body.sensor) return palette.sensor;
  return body.pocket ? palette.pocket : body.fixed ? palette.fixed : palette.body;
}

export function traceLine(pen: Pen | Path2D, camera: Camera, points: Vec[]): void {
  points.forEach((point, place) =>
    place === 0 ? pen.moveTo(...camera.project(point)) : pen.lineTo(...camera.project(point)),
  );
}

/** In pixels. A plane's is all that lies behind it. */
export function pathOf({ kind, points, radius }: Outline, camera: Camera, poses: Float64Array, body: number): Path2D {
  const path = new Path2D();
  const corners = points.map((point) => placed(poses, body, point));
  if (kind === "ball" || kind === "segment") {
    const [from, to] = [corners[0], corners.at(-1) ?? corners[0]].map((end) => camera.project(end));
    const across = Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2;
    const width = Math.max(radius * camera.scale, kind === "ball" ? 0.5 : 1);
    path.arc(...from, width, across, across + Math.PI);
    path.arc(...to, width, across + Math.PI, across + 2 * Math.PI);
  } else if (kind === "plane") {
    const normal = unit(turned(poses, body, points[1]));
    const foot = add(camera.centre, normal, dot(minus(corners[0], camera.centre), normal));
    const far = (camera.width + camera.height) / camera.scale;
    const along = cross(normal, camera.toward);
    const [left, right] = [add(foot, along, far), add(foot, along, -far)];
    traceLine(path, camera, [left, right, add(right, normal, -2 * far), add(left, normal, -2 * far)]);
  } else {
    traceLine(path, camera, corners);
  }
  if (kind !== "mark") path.closePath();
  return path;
}

function faces(outline: Outline, camera: Camera, poses: Float64Array, body: number): boolean {
  const [a, b, c] = outline.points;
  return outline.kind !== "face" || dot(turned(poses, body, cross(minus(b, a), minus(c, a))), camera.toward) > 0;
}

function paintBody(pen: Pen, camera: Camera, figure: Figure, poses: Float64Array, index: number): void {
  const body = figure.bodies[index];
  const outlines: Outline[] =
    body.outlines.length > 0 ? body.outlines : [{ kind: "ball", points: [[0, 0, 0]], radius: 4 / camera.scale }];
  pen.fillStyle = colorOf(body);
  pen.setLineDash(body.sensor ? [4, 3] : []);
  for (const outline of outlines) {
    if (!faces(outline, camera, poses, index) || (outline.kind === "plane" && figure.dimension === 3)) continue;
    const path = pathOf(outline, camera, poses, index);
    pen.globalAlpha = body.sensor ? sensorOpacity : 1;
    if (outline.kind !== "mark") pen.fill(path);
    pen.globalAlpha = 1;
    pen.stroke(path);
  }
  pen.setLineDash([]);
  const [{ kind, radius }] = outlines;
  const hasTurned = poses[poseSize * index + 9] !== 0;
  if (kind !== "ball" || figure.dimension === 3 || figure.bodies.length > mostSpinMarks || !hasTurned) return;
  pen.beginPath();
  traceLine(pen, camera, [placed(poses, index, [radius / 2, 0, 0]), placed(poses, index, [radius, 0, 0])]);
  pen.stroke();
}

export function paintBodies(pen: Pen, camera: Camera, figure: Figure, poses: Float64Array): void {
  Object.assign(pen, { strokeStyle: palette.edge, lineWidth: 1, lineJoin: "round" });
  const order = figure.bodies.map((_, index) => index).filter((index) => !isRemoved(poses, index));
  const depths = figure.bodies.map((body, index) =>
    figure.dimension === 3 ? dot(positionOf(poses, index), camera.toward) : -Number(body.fixed),
  );
  order.sort((a, b) => depths[a] - depths[b]);
  const scale = camera.scale;
  const radiusOf = ({ outlines, sensor }: Look) =>
    !sensor && outlines.length === 1 && outlines[0].kind === "ball" ? outlines[0].radius * scale : Infinity;
  const sheet = order.length > mostSpinMarks ? new DiskSheet(pen) : undefined;
  const others = order.filter((index) => {
    const [body, at] = [figure.bodies[index], poseSize * index];
    if (!sheet || radiusOf(body) > largestSmallDisk) return true;
    sheet.add(...camera.project([poses[at], poses[at + 1], poses[at + 2]]), radiusOf(body), colorOf(body));
    return false;
  });
  if (others.length < order.length) sheet?.finish();
  for (const index of others) paintBody(pen, camera, figure, poses, index);
}

/** Walls are solid, and periodic sides dotted. */
export function paintDomain(pen: Pen, camera: Camera, { domain, periodic, dimension }: Figure): void {
  if (!domain || !periodic) return;
  const corners = cornersOf(domain);
  Object.assign(pen, {
    strokeStyle: dimension === 2 ? palette.edge : palette.faint,
    lineWidth: dimension === 2 ? 1.5 : 0.75,
  });
  for (let corner = 0; corner < 2 ** dimension; corner++) {
    for (let axis = 0; axis < dimension; axis++) {
      if ((corner >> axis) & 1) continue;
      pen.setLineDash(periodic.slice(0, dimension).every((is, other) => is || other === axis) ? [2, 4] : []);
      pen.beginPath();
      traceLine(pen, camera, [corners[corner], corners[corner | (1 << axis)]]);
      pen.stroke();
    }
  }
  pen.setLineDash([]);
}
