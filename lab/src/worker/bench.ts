// One scene under several laws, on one clock.
import { CaromError, InputError, type Law } from "carom";

import { type Frame, messageOf, type Pull, type Scene, type Trace } from "../model";
import { Lane, type TimedPull } from "./lane";
import { traceOf } from "./sights";

/** Milliseconds of work before the page gets a frame, whether the clock has caught up or not. */
const patience = 12;

function orRefusal<Outcome>(work: () => Outcome): Outcome | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof CaromError) return messageOf(error);
    throw error;
  }
}

export class Bench {
  private readonly pulls: TimedPull[] = [];
  /** Or why it could not start. */
  private readonly lanes: (Lane | string)[];
  private time: number;
  /** The stretch of time that has lately taken a few milliseconds. */
  private stride = 0;

  constructor(
    private readonly scene: Scene,
    private readonly laws: Law[],
  ) {
    this.time = scene.time ?? 0;
    this.lanes = laws.map((law) => (this.isInstant ? "" : orRefusal(() => new Lane(scene, law, this.pulls))));
  }

  private get isInstant(): boolean {
    return this.scene.contacts !== undefined;
  }

  private get running(): Lane[] {
    return this.lanes.filter((lane) => lane instanceof Lane);
  }

  /** Why no law can start, if none can. */
  get refusal(): string | undefined {
    return this.running.length === 0 && !this.isInstant ? (this.lanes[0] as string) : undefined;
  }

  lane(index: number): Lane {
    const lane = this.lanes[index];
    if (lane instanceof Lane) return lane;
    throw new InputError(lane || "this scene holds for one instant, and does not run.");
  }

  frame(): Frame {
    const lanes = this.lanes.map((lane) =>
      lane instanceof Lane ? { sight: lane.look(), error: lane.error } : { error: lane || undefined },
    );
    return { time: this.time, lanes };
  }

  /** The poses now and then during this time, as far as a moment's work reaches. */
  foresee(duration: number): Float64Array[] {
    const times = Array.from({ length: 16 }, (_, k) => this.time + (duration * (k + 1)) / 16);
    return this.running.flatMap((lane) => lane.foresee(times, performance.now() + 5 * patience));
  }

  /** Goes some way, or all of it. */
  seek(time: number, pull?: Pull): Frame {
    if (pull) this.addPull(pull);
    if (time < this.time) {
      // All go back to the earliest copy that any needs, so that they stay on one clock.
      const back = Math.min(time, ...this.running.map((lane) => lane.restingPlace(time)));
      for (const lane of this.running) lane.jumpTowards(back);
      this.time = back;
      for (const lane of this.running) lane.advance(back);
      this.run(time, 10 * patience);
      // What happened on the way has been seen before.
      for (const lane of this.running) lane.look();
    } else {
      this.run(time, patience);
    }
    return this.frame();
  }

  private run(time: number, milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    this.stride ||= (time - this.time) / 64;
    while (this.time < time && performance.now() < deadline) {
      const begun = performance.now();
      const next = Math.min(time, this.time + Math.max(this.stride, 4 * Number.EPSILON * Math.abs(this.time)));
      for (const lane of this.running) lane.advance(next);
      const quick = performance.now() - begun < patience / 2;
      if (!quick || next < time) this.stride = (next - this.time) * (quick ? 2 : 0.5);
      this.time = next;
    }
  }

  private addPull(pull: Pull): void {
    const later = this.pulls.findIndex((earlier) => earlier.time >= this.time);
    if (later >= 0) this.pulls.length = later;
    for (const lane of this.running) lane.forgetAfter(this.time);
    this.pulls.push({ ...pull, time: this.time });
  }

  /** Goes to the first impact under any law, and gives each law's rounds there. Undefined if none comes by `latest`. */
  nextImpact(latest: number): { frame: Frame; traces: (Trace | string | undefined)[] } | undefined {
    if (this.isInstant) {
      const traces = this.laws.map((law) => orRefusal(() => traceOf(this.scene, law)));
      return { frame: this.frame(), traces };
    }
    const times = this.lanes.map((lane) => (lane instanceof Lane ? lane.nextImpact(latest) : Infinity));
    const first = Math.min(...times);
    if (first === Infinity) return undefined;
    // Round-off may part the laws' times for one impact.
    const together = times.map((time) => time <= first + 1e-9 * Math.abs(first - this.time));
    const traces = times.map((time, index) =>
      together[index] ? orRefusal(() => this.lane(index).trace(time)) : undefined,
    );
    this.time = Math.max(...times.filter((_, index) => together[index]));
    together.forEach((isNow, index) => isNow && this.lane(index).passImpact(latest));
    for (const lane of this.running) lane.settleAt(this.time);
    return { frame: this.frame(), traces };
  }

  close(): void {
    for (const lane of this.running) lane.close();
  }
}
