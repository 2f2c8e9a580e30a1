// 3D scenes, by three.js. One renderer serves every lane, since a page may have only a few.
import * as three from "three";

import { type Figure, isRemoved, type Outline, positionOf, turnOf } from "../model";
import { palette } from "../theme";
import { add, between, cornersOf, cross, dot, minus, norm, unit, type Vec } from "../vector";
import type { Camera } from "./camera";
import { colorOf, sensorOpacity } from "./flat";

/** A gentler fold is part of a curved surface, and has no line. */
const creaseDegrees = 15;
const point = (v: Vec) => new three.Vector3(...v);

/** Spots, which show how a ball turns. */
function spots(): three.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 64 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, 128, 64);
  pen.fillStyle = "#777";
  for (const x of [16, 48, 80, 112]) pen.fill(new Path2D(`M${x - 4} 32a4 4 0 1 0 8 0a4 4 0 1 0-8 0`));
  for (const y of [0, 60]) pen.fillRect(0, y, 128, 4);
  return new three.CanvasTexture(canvas);
}

function fans(polygons: Vec[][]): three.BufferGeometry {
  const triangles = polygons.flatMap((corners) =>
    corners.slice(2).flatMap((corner, k) => [corners[0], corners[k + 1], corner]),
  );
  const geometry = new three.BufferGeometry().setFromPoints(triangles.map(point));
  geometry.computeVertexNormals();
  return geometry;
}

/** A patch under the scene, in the frame of a plane that has not turned. */
function patch(normal: Vec, position: Vec, region: Vec[]): Vec[] {
  const middle = minus(between(region[0], region[1]), position);
  const foot = add(middle, normal, -dot(middle, normal));
  const u = unit(cross(normal, Math.abs(normal[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(normal, u);
  const half = (axis: Vec) =>
    1.05 *
    Math.max(
      ...cornersOf(region).map((corner) => dot(minus(minus(corner, position), middle), axis)),
      norm(minus(region[1], region[0])) / 6,
    );
  return [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map(([a, b]) => add(add(foot, u, a * half(u)), v, b * half(v)));
}

function roundShape({ kind, points: [from, to], radius }: Outline, thinnest: number): three.BufferGeometry {
  if (kind === "ball") return new three.SphereGeometry(radius, 28, 18).translate(...from);
  const axis = point(minus(to, from));
  const capsule = new three.CapsuleGeometry(Math.max(radius, thinnest), axis.length(), 6, 14);
  return capsule
    .applyQuaternion(new three.Quaternion().setFromUnitVectors(new three.Vector3(0, 1, 0), axis.normalize()))
    .translate(...between(from, to));
}

export class Solids {
  private readonly renderer = new three.WebGLRenderer({ antialias: true, alpha: true });
  private readonly eye = new three.OrthographicCamera();
  private readonly sun = new three.DirectionalLight("#fff", 1.9);
  private readonly texture = spots();
  private scene = new three.Scene();
  private owned: { dispose(): void }[] = [];
  /** A group for each body, or else its place among the plain balls. */
  private bodies: (three.Group | number)[] = [];
  private balls?: three.InstancedMesh;
  private figure?: Figure;
  private paletteUsed = palette;

  private own<Thing extends { dispose(): void }>(thing: Thing): Thing {
    this.owned.push(thing);
    return thing;
  }

  private build(figure: Figure, region: Vec[], extent: number): void {
    for (const thing of this.owned.splice(0)) thing.dispose();
    this.figure = figure;
    this.paletteUsed = palette;
    this.scene = new three.Scene().add(new three.AmbientLight("#fff", 1.5), this.sun, this.sun.target);
    const few = figure.bodies.length <= 100;
    const sphere = this.own(new three.SphereGeometry(1, few ? 32 : 12, few ? 20 : 8));
    const balls = this.own(
      new three.InstancedMesh(
        sphere,
        this.own(new three.MeshLambertMaterial({ map: few ? this.texture : null })),
        figure.bodies.length,
      ),
    );
    Object.assign(balls, { count: 0, frustumCulled: false });
    this.scene.add((this.balls = balls));
    this.bodies = figure.bodies.map((body, index) => {
      const color = new three.Color(colorOf(body));
      const [first] = body.outlines;
      if (body.outlines.length === 1 && first.kind === "ball" && !body.pocket && !body.sensor) {
        balls.setColorAt(balls.count, color);
        return balls.count++;
      }
      const material = this.own(new three.MeshLambertMaterial({ color, polygonOffset: true, polygonOffsetFactor: 1 }));
      if (body.sensor) Object.assign(material, { transparent: true, opacity: sensorOpacity, depthWrite: false });
      const faces = body.outlines.filter(({ kind }) => kind === "face").map(({ points }) => points);
      // A plane that is a pocket only catches what has left the table.
      if (first?.kind === "plane" && !body.pocket)
        faces.push(patch(unit(first.points[1]), positionOf(figure.poses, index), region));
      const rounds = body.outlines.filter(({ kind }) => kind === "ball" || kind === "segment");
      const shapes = [fans(faces), ...rounds.map((outline) => roundShape(outline, extent / 500))];
      const ink = this.own(new three.LineBasicMaterial({ color: palette.edge }));
      const edges = new three.LineSegments(this.own(new three.EdgesGeometry(shapes[0], creaseDegrees)), ink);
      const marks = body.outlines.filter(({ kind }) => kind === "mark");
      for (const { points } of marks)
        edges.add(new three.Line(this.own(new three.BufferGeometry().setFromPoints(points.map(point))), ink));
      const group = new three.Group().add(edges, ...shapes.map((shape) => new three.Mesh(this.own(shape), material)));
      this.scene.add(group);
      return group;
    });
  }

  private pose(figure: Figure, poses: Float64Array): void {
    const spare = new three.Object3D();
    this.bodies.forEach((body, index) => {
      const object = typeof body === "number" ? spare : body;
      const [w, x, y, z] = turnOf(poses, index);
      object.position.set(...positionOf(poses, index));
      object.quaternion.set(x, y, z, w).normalize();
      object.visible = !isRemoved(poses, index);
      if (typeof body !== "number") return;
      spare.scale.setScalar(object.visible ? figure.bodies[index].outlines[0].radius : 0);
      spare.updateMatrix();
      this.balls?.setMatrixAt(body, spare.matrix);
    });
    if (this.balls) this.balls.instanceMatrix.needsUpdate = true;
  }

  paint(pen: CanvasRenderingContext2D, camera: Camera, figure: Figure, poses: Float64Array, region: Vec[]): void {
    if (figure !== this.figure || palette !== this.paletteUsed) this.build(figure, region, camera.extent);
    this.pose(figure, poses);
    const [right, top] = [camera.width / 2 / camera.scale, camera.height / 2 / camera.scale];
    Object.assign(this.eye, {
      left: -right,
      right,
      top,
      bottom: -top,
      near: -20 * camera.extent,
      far: 20 * camera.extent,
    });
    this.eye.position.set(...camera.centre);
    this.eye.quaternion.setFromRotationMatrix(
      new three.Matrix4().makeBasis(point(camera.right), point(camera.up), point(camera.toward)),
    );
    this.eye.updateProjectionMatrix();
    this.sun.position.set(...add(add(camera.toward, camera.up, 0.9), camera.right, -0.5));
    const { width, height } = pen.canvas;
    const canvas = this.renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    this.renderer.render(this.scene, this.eye);
    pen.drawImage(canvas, 0, 0, camera.width, camera.height);
  }
}
