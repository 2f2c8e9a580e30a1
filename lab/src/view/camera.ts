// From where every lane is seen. There is no perspective, so lengths can be compared.
import type { Figure } from "../model";
import { add, between, clamp, cornersOf, cross, dot, minus, norm, turnedAbout, unit, type Vec } from "../vector";

export type Pixel = [number, number];

export const distance = (a: Pixel, b: Pixel): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Camera {
  centre: Vec;
  right: Vec = [1, 0, 0];
  up: Vec = [0, 1, 0];
  toward: Vec = [0, 0, 1];
  width = 1;
  height = 1;
  readonly extent: number;
  private zoom = 1;
  private readonly vertical: Vec;
  /** The half width and half height of what must fit. */
  private readonly reach: Pixel;

  constructor(figure: Figure, region = figure.region) {
    this.centre = between(region[0], region[1]);
    this.extent = norm(minus(region[1], region[0]));
    this.vertical = figure.up;
    if (figure.dimension === 3) this.lookFrom(figure.toward);
    const half = (axis: Vec) =>
      Math.max(...cornersOf(region).map((corner) => dot(minus(corner, this.centre), axis)), this.extent / 100);
    this.reach = [half(this.right), half(this.up)];
  }

  private lookFrom(toward: Vec): void {
    // From straight above, a table lies along x, and is seen from a little nearer its side.
    const overhead = Math.abs(dot(toward, this.vertical)) > 0.9999;
    const side = cross(Math.abs(this.vertical[0]) > 0.9 ? [0, 1, 0] : [1, 0, 0], this.vertical);
    this.toward = unit(overhead ? add(toward, side, 0.55) : toward);
    this.right = unit(cross(this.vertical, this.toward));
    this.up = cross(this.toward, this.right);
  }

  /** Pixels for each unit of length. */
  get scale(): number {
    return 0.47 * this.zoom * Math.min(this.width / this.reach[0], this.height / this.reach[1]);
  }

  /** Of what must fit. */
  get aspect(): number {
    return this.reach[0] / this.reach[1];
  }

  project(point: Vec): Pixel {
    const offset = minus(point, this.centre);
    const scale = this.scale;
    return [this.width / 2 + scale * dot(offset, this.right), this.height / 2 - scale * dot(offset, this.up)];
  }

  pointAt([x, y]: Pixel): Vec {
    return add(
      add(this.centre, this.right, (x - this.width / 2) / this.scale),
      this.up,
      (this.height / 2 - y) / this.scale,
    );
  }

  pan([x, y]: Pixel): void {
    this.centre = this.pointAt([this.width / 2 - x, this.height / 2 - y]);
  }

  orbit([x, y]: Pixel): void {
    const height = Math.asin(dot(this.toward, this.vertical));
    const raised = turnedAbout(this.right, height - clamp(height + y / 150, -1.5, 1.5), this.toward);
    this.lookFrom(turnedAbout(this.vertical, -x / 150, raised));
  }

  /** A copy, unless this one is near enough already. */
  closingInOn(centre: Vec, radius: number): Camera {
    const factor = Math.min(this.width, this.height) / 2 / radius / this.scale;
    if (!(factor > 1.1)) return this;
    const near = Object.assign(Object.create(Camera.prototype) as Camera, this, { centre });
    near.magnify(factor);
    return near;
  }

  magnify(factor: number): void {
    this.zoom = clamp(this.zoom * factor, 0.02, 200);
  }
}
