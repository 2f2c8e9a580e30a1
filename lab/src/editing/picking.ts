// What lies under a pixel of a lane.
import { isRemoved, type Posed, velocityOf } from "../model";
import { add, clamp, dot, minus, norm, scaled } from "../vector";
import { distance, type Pixel } from "../view/camera";
import { pathOf } from "../view/flat";
import { handleOf, mostArrows, type Scenery } from "../view/lane";

/** With those that can move first. Only if none holds the pixel, those within `slack` of it. */
export function bodiesAt({ figure, camera }: Scenery, { poses }: Posed, pixel: Pixel, slack: number): number[] {
  const { bodies } = figure;
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const within = (width: number) => {
    pen.lineWidth = 2 * width;
    const holds = (path: Path2D) =>
      width === 0 ? pen.isPointInPath(path, ...pixel) : pen.isPointInStroke(path, ...pixel);
    return [...bodies.keys()].filter(
      (index) =>
        !isRemoved(poses, index) &&
        bodies[index].outlines.some((outline) => holds(pathOf(outline, camera, poses, index))),
    );
  };
  const inside = within(0);
  return (inside.length > 0 || slack === 0 ? inside : within(slack)).sort(
    (a, b) => Number(bodies[a].fixed) - Number(bodies[b].fixed),
  );
}

export function pinAt({ camera }: Scenery, { links }: Posed, pixel: Pixel, slack: number): number | undefined {
  const found = links.findIndex(
    ({ ends: [a, b] }) => norm(minus(a, b)) === 0 && distance(camera.project(a), pixel) <= slack,
  );
  return found < 0 ? undefined : found;
}

/** A rod, a rope or a spring. */
export function tetherAt({ camera }: Scenery, { links }: Posed, pixel: Pixel, slack: number): number | undefined {
  const point = camera.pointAt(pixel);
  const found = links.findIndex(({ ends: [a, b] }) => {
    const along = minus(b, a);
    const nearest = add(a, along, clamp(dot(minus(point, a), along) / dot(along, along), 0, 1));
    return distance(camera.project(nearest), pixel) <= slack;
  });
  return found < 0 ? undefined : found;
}

/** The body whose arrow's tip is there. */
export function arrowAt(scenery: Scenery, { poses }: Posed, pixel: Pixel, slack: number): number | undefined {
  const { figure, camera, arrowTime, selected } = scenery;
  const shown = [
    ...(selected === undefined ? [] : [selected]),
    ...(figure.bodies.length <= mostArrows ? figure.bodies.keys() : []),
  ];
  return shown.find((body) => {
    const reach = scaled(velocityOf(poses, body), arrowTime);
    const isShown = (body === selected && !figure.bodies[body].fixed) || norm(reach) * camera.scale > slack;
    return isShown && distance(pixel, handleOf(scenery, poses, body)) < slack;
  });
}
