// What the package gives, in the forms that the page draws from.
import * as carom from "carom";

import { type Figure, poseSize, type Scene, type Sight, type Trace, velocityOf } from "../model";
import { isFixed } from "../scene/edits";
import { minus, norm, type Vec, vec } from "../vector";

const mostBodies = 20_000;
const mostHits = 64;
const emptyRegion: Vec[] = [
  [-6, -4, 0],
  [6, 4, 0],
];

export function readSmall(file: string | Uint8Array, name?: string): Scene {
  const scene = carom.readScene(file, name) as Scene;
  const count = scene.gas?.count ?? scene.bodies?.length ?? 0;
  if (count > mostBodies) {
    throw new carom.InputError(
      `the lab takes at most ${mostBodies} bodies, and this scene has ${count}. Run it with the command line.`,
    );
  }
  return scene;
}

export function figureOf(scene: Scene): Figure {
  const figure = carom.figure(scene);
  const poses = figure.bodies.flatMap((body) => [
    ...body.position,
    ...body.velocity,
    ...body.orientation,
    Number(body.removed),
  ]);
  const isEmpty = figure.bodies.length === 0 && !figure.domain;
  return { ...figure, region: isEmpty ? emptyRegion : figure.region, poses: Float64Array.from(poses) };
}

export function posesOf(world: carom.World): Float64Array {
  const { positions, velocities, angles, orientations, removed } = world.states();
  const poses = new Float64Array(poseSize * removed.length);
  const isFlat = world.dimension === 2;
  removed.forEach((isRemoved, body) => {
    const at = poseSize * body;
    for (let k = 0; k < 3; k++) {
      poses[at + k] = positions[3 * body + k];
      poses[at + 3 + k] = velocities[3 * body + k];
    }
    if (isFlat) [poses[at + 6], poses[at + 9]] = [Math.cos(angles[body] / 2), Math.sin(angles[body] / 2)];
    else poses.set(orientations.subarray(4 * body, 4 * body + 4), at + 6);
    poses[at + 10] = isRemoved;
  });
  return poses;
}

/** What has happened in a world since it was last looked at. */
export class News {
  hits: Sight["hits"] = [];
  marks: Sight["marks"] = [];

  /** Call it often, so that the world's own record stays short. */
  gather(world: carom.World): void {
    this.hits.push(...world.takeEvents(mostHits - this.hits.length).map(({ point }) => point));
    this.marks.push(...world.takeNotes().slice(0, mostHits - this.marks.length));
  }
}

export function sightOf(world: carom.World, { hits, marks }: News): Sight {
  const { collisions, energy, momentum, notes } = world.summary();
  const totals = { collisions, energy: energy.after, momentum: momentum.after, notes };
  return { poses: posesOf(world), links: world.links(), ...totals, hits, marks };
}

export function forcesIn(world: carom.World, scene: Scene): Sight["forces"] {
  const { bodies, contacts } = world.result();
  const moving = bodies.filter((_, index) => !scene.bodies || !isFixed(scene.bodies[index]));
  const centres = new Map(moving.map(({ name, position }) => [name, vec(position)]));
  // Through a periodic side, a contact is far from one of its bodies.
  const reach = scene.domain?.min && scene.domain.max && norm(minus(vec(scene.domain.max), vec(scene.domain.min))) / 3;
  return contacts.flatMap(({ bodies: names, point, force = 0 }) =>
    names.flatMap((name) => {
      const centre = centres.get(name);
      return centre && norm(minus(centre, vec(point))) < (reach ?? Infinity)
        ? { ends: [centre, vec(point)], force }
        : [];
    }),
  );
}

export function traceOf(scene: Scene, law: carom.Law, collisions = 0): Trace {
  const { poses, links } = figureOf(scene);
  return { poses, links, scene, collisions, result: carom.trace({ ...scene, law }) };
}

/** A run draws its random order otherwise than `resolve`. Where the orders are few, some seed gives the run's. */
export function inTheRunsOrder(trace: Trace, law: carom.Law, after: Float64Array): Trace {
  const [mostContacts, mostSeeds] = [12, 200];
  const ends = (result: Trace["result"]) => result.bodies.map(({ velocity }) => vec(velocity));
  if (trace.result.contacts.length > mostContacts || trace.result.bodies.length > 4 * mostContacts) return trace;
  const speed = Math.max(...ends(trace.result).map(norm));
  for (let seed = 1, { result } = trace; seed <= mostSeeds && result.collisions < 1000; seed++) {
    if (ends(result).every((end, body) => norm(minus(end, velocityOf(after, body))) <= 1e-6 * speed))
      return { ...trace, result };
    result = carom.trace({ ...trace.scene, law, seed });
  }
  return trace;
}
