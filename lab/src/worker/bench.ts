// One scene under several laws, on one clock.
import { CaromError, InputError, type Law } from "carom";

import { type Frame, type Input, messageOf, type Sample, type Trace, withInputs } from "../model";
import { Lane } from "./lane";
import type { Script } from "./replay";
import { traceOf } from "./sights";

/** Over the stretch that a plot first shows: more than it has pixels, so that a jump is upright. */
const samplesInSpan = 500;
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
  showsForces = false;
  /** Or why it could not start. */
  private readonly lanes: (Lane | string)[];
  private time: number;
  /** The stretch of time that has lately taken a few milliseconds. */
  private stride = 0;
  private readonly start: number;
  private samples: Sample[] = [];
  private sampledAt = 0;

  /** `span` is the stretch of time that the plots first show. */
  constructor(
    private readonly script: Script,
    private readonly laws: Law[],
    public span: number,
  ) {
    this.time = this.start = script.scene.time ?? 0;
    this.lanes = laws.map((law) => (this.isInstant ? "" : orRefusal(() => new Lane(script, law))));
    this.sample();
  }

  private get isInstant(): boolean {
    return this.script.scene.contacts !== undefined;
  }

  private get nextSample(): number {
    const spacing = Math.max(this.span, (this.sampledAt - this.start) / 2) / samplesInSpan;
    return this.sampledAt + Math.max(spacing, 4 * Number.EPSILON * Math.abs(this.sampledAt));
  }

  private sample(): void {
    this.sampledAt = this.time;
    const totals = this.lanes.map((lane) => (lane instanceof Lane ? lane.totals() : undefined));
    this.samples.push({ time: this.time, totals });
  }

  private get running(): Lane[] {
    return this.lanes.filter((lane) => lane instanceof Lane);
  }

  get runningLaw(): Law {
    return this.laws.find((_, index) => this.lanes[index] instanceof Lane) ?? this.laws[0];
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
      lane instanceof Lane ? { sight: lane.look(this.showsForces), error: lane.error } : { error: lane || undefined },
    );
    return { time: this.time, lanes, samples: this.samples.splice(0) };
  }

  /** The poses now and then during this time, as far as a moment's work reaches. */
  foresee(duration: number): Float64Array[] {
    const times = Array.from({ length: 16 }, (_, k) => this.time + (duration * (k + 1)) / 16);
    return this.running.flatMap((lane) => lane.foresee(times, performance.now() + 5 * patience));
  }

  /** Goes some way, or all of it. */
  seek(time: number, inputs: Input[] = []): Frame {
    if (inputs.length > 0) this.addInputs(inputs);
    this.move(time);
    return this.frame();
  }

  private move(time: number): void {
    if (time < this.time) {
      // All go back to the earliest copy that any needs, so that they stay on one clock.
      const back = Math.min(time, ...this.running.map((lane) => lane.restingPlace(time)));
      for (const lane of this.running) lane.jumpTowards(back);
      this.time = back;
      for (const lane of this.running) lane.advance(back);
      this.run(time, 10 * patience);
      // What happened on the way has been seen before.
      for (const lane of this.running) lane.takeNews();
    } else {
      this.run(time, patience);
    }
  }

  private run(time: number, milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    this.stride ||= (time - this.time) / 64;
    while (this.time < time && performance.now() < deadline) {
      const begun = performance.now();
      const strode = this.time + Math.max(this.stride, 4 * Number.EPSILON * Math.abs(this.time));
      const next = Math.min(time, strode, Math.max(this.nextSample, this.time));
      for (const lane of this.running) lane.advance(next);
      const quick = performance.now() - begun < patience / 2;
      if (!quick || next === strode) this.stride = (next - this.time) * (quick ? 2 : 0.5);
      this.time = next;
      if (next >= this.nextSample) this.sample();
    }
  }

  private addInputs(inputs: Input[]): void {
    this.script.inputs = withInputs(this.script.inputs, inputs);
    for (const lane of this.running) lane.forgetAfter(this.time);
    this.sampledAt = Math.min(this.sampledAt, this.time);
  }

  /**
   * Goes to the first impact under any law, and gives each law's rounds there. If none comes by `latest`, a run that
   * `loops` there is searched from its start.
   */
  nextImpact(latest: number, loops: boolean): { frame: Frame; traces: (Trace | string | undefined)[] } | undefined {
    if (this.isInstant) {
      const traces = this.laws.map((law) => orRefusal(() => traceOf(this.script.scene, law)));
      return { frame: this.frame(), traces };
    }
    const times = this.lanes.map((lane) => (lane instanceof Lane ? lane.nextImpact(latest) : Infinity));
    const first = Math.min(...times);
    if (first === Infinity) {
      const was = this.time;
      if (!loops || was === this.start) return undefined;
      this.move(this.start);
      const found = this.nextImpact(latest, false);
      if (!found) this.run(was, Infinity);
      return found;
    }
    // Round-off may part the laws' times for one impact.
    const together = times.map((time) => time <= first + 1e-9 * Math.abs(first - this.time));
    // The plots get their samples on the way, short of the impact.
    const nearly = first - 1e-6 * (first - this.time) - 16 * Number.EPSILON * Math.abs(first);
    this.run(nearly, Infinity);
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
