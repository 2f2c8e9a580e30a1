// Lines through other bodies' centres, to which a place is drawn, so that a row placed by eye is straight.
import { isTouched } from "../dom";
import { isRemoved, type Posed, positionOf } from "../model";
import { palette } from "../theme";
import { type Vec, vec } from "../vector";
import type { Camera } from "../view/camera";
import { traceLine } from "../view/flat";
import type { Scenery } from "../view/lane";

/** In pixels. */
const reach = isTouched ? 13 : 6;
/** Among more, some line is always near. */
const mostMarks = 200;

/** The places that others line up with. */
export function landmarks({ figure }: Scenery, { poses, links }: Posed, except?: number): Vec[] {
  const bodies = [...figure.bodies.keys()].filter(
    (body) => body !== except && figure.bodies[body].size > 0 && !isRemoved(poses, body),
  );
  const ends = except === undefined ? links.flatMap((link) => link.ends) : [];
  return bodies.length > mostMarks ? [] : [...bodies.map((body) => positionOf(poses, body)), ...ends];
}

/** On each axis: a landmark's own number if one is near, and otherwise no more digits than a pixel is worth. */
export function guided(place: Vec, marks: Vec[], { scale }: Camera): Vec {
  const digit = Math.floor(Math.log10(1 / scale));
  const parts = [0, 1].map((axis) => {
    const off = (value: number) => Math.abs(value - place[axis]);
    const nearest = marks.reduce((best, mark) => (off(mark[axis]) < off(best) ? mark[axis] : best), Infinity);
    return off(nearest) * scale <= reach ? nearest : Number(`${Math.round(place[axis] / 10 ** digit)}e${digit}`);
  });
  return vec(parts);
}

export function paintGuides(pen: CanvasRenderingContext2D, camera: Camera, place: Vec, marks: Vec[]): void {
  Object.assign(pen, { strokeStyle: palette.accent, lineWidth: 1 });
  pen.setLineDash([3, 4]);
  pen.beginPath();
  for (const mark of marks) {
    if ([0, 1].some((axis) => Math.abs(mark[axis] - place[axis]) * camera.scale < 1e-6))
      traceLine(pen, camera, [mark, place]);
  }
  pen.stroke();
  pen.setLineDash([]);
}
