// A world that is given the user's inputs as their times come.
import { InputError, type World } from "carom";

import type { Input, Scene } from "../model";
import { add, minus, scaled, vec } from "../vector";

/** What all the lanes and their copies play. */
export interface Script {
  scene: Scene;
  inputs: Input[];
}

const servingTries = 20;

/** Where it started, or beside that if another body is there. */
function serve(world: World, { bodies }: Scene, index: number): void {
  const { position, velocity, spin = 0, radius = 0 } = bodies?.at(index) ?? {};
  for (let shift = 0; ; shift++) {
    const place = add(vec(position), [radius, 0, 0], shift % 2 === 0 ? shift : -1 - shift);
    try {
      return world.setState(index, { position: place, velocity: vec(velocity), spin, removed: false });
    } catch (error) {
      if (!(error instanceof InputError) || shift === servingTries) throw error;
    }
  }
}

function apply(world: World, scene: Scene, { kind, target, values }: Input): void {
  if (kind === "motor") return world.setMotor(target, values[0], values[1]);
  if (kind === "serve") return serve(world, scene, target);
  const { position, removed } = world.state(target);
  if (removed) return;
  if (kind === "pull") {
    const [x, y, within] = values;
    return world.setVelocity(target, scaled(minus([x, y, 0], position), 1 / within));
  }
  const [speed, x, y, side, height] = values;
  world.strike(target, { speed, aim: [x, y], side, height });
}

export class Replay {
  constructor(
    readonly world: World,
    private readonly script: Script,
    /** How many of the inputs it has had. */
    private applied = 0,
  ) {}

  get time(): number {
    return this.world.time;
  }

  copy(): Replay {
    return new Replay(this.world.copy(), this.script, this.applied);
  }

  /** Stops early after so many collisions. Returns how many there were. An input at `time` is still to come. */
  advance(time: number, most = Number.MAX_SAFE_INTEGER): number {
    const { world } = this;
    const before = world.collisions;
    for (;;) {
      const input = this.script.inputs.at(this.applied);
      const due = input !== undefined && input.time < time;
      world.advanceTo(Math.max(world.time, due ? input.time : time), most - (world.collisions - before));
      if (!due || world.collisions - before >= most) return world.collisions - before;
      this.applyNext();
    }
  }

  /** To just after the last input. */
  finishInputs(): void {
    const { inputs } = this.script;
    this.advance(inputs.at(-1)?.time ?? this.time);
    while (this.applied < inputs.length) this.applyNext();
  }

  private applyNext(): void {
    apply(this.world, this.script.scene, this.script.inputs[this.applied++]);
  }

  /** On a copy, which is then thrown away. */
  try<Outcome>(work: (copy: Replay) => Outcome): Outcome {
    const copy = this.copy();
    try {
      return work(copy);
    } finally {
      copy.world.dispose();
    }
  }
}
