// The clock. It asks the worker for one frame at a time, so a heavy scene only slows it.
import { History } from "./history";
import { afterChange, type Gesture, type Lab, type Opened, report } from "./lab";
import { type Frame, type Input, type Scene, sceneAfterRounds, type Trace, withInputs } from "./model";
import { naturalPace, timeSpanOf } from "./pace";
import type { Vec } from "./vector";

export interface Inspection {
  /** For each law: its rounds, why there are none, or nothing if it has no impact now. */
  traces: (Trace | string | undefined)[];
  /** How many rounds are done. */
  round: number;
}

export const roundsIn = ({ traces }: Inspection): number =>
  Math.max(0, ...traces.map((trace) => (typeof trace === "object" ? trace.result.trace.length : 0)));

export class Player {
  frame: Frame = { time: 0, lanes: [], samples: [] };
  history = new History();
  playing = false;
  /** A multiple of the scene's pace. */
  speed = 1;
  pace = 1;
  start = 0;
  inspection?: Inspection;
  pull?: { body: number; place: Vec; gesture: Gesture };
  /** The share of the wanted speed that the clock has lately kept. */
  keptShare = 1;
  /** Rises with each change that is worth drawing. */
  revision = 0;

  private wanted?: number;
  /** For the next frame. */
  private waiting: Omit<Input, "time">[] = [];
  private gesture?: Gesture;
  private asking = false;
  private lastAsked = 0;
  /** Rises when answers that are on their way no longer count. */
  private epoch = 0;

  constructor(private readonly lab: Lab) {
    lab.onOpen((opened) => this.begin(opened));
  }

  private begin({ setup, scene, figure, frame, isNew }: Opened): void {
    this.epoch++;
    this.start = frame.time;
    if (isNew || setup.pace) this.pace = setup.pace ?? naturalPace(scene, figure);
    if (isNew) this.playing = figure.bodies.length > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.history = new History();
    this.wanted = this.inspection = this.pull = undefined;
    this.waiting = [];
    this.keptShare = 1;
    this.take(frame);
    if (!this.isInstant) return;
    this.playing = false;
    this.nextImpact().catch(report);
  }

  /** A scene with listed contacts has only its one impact. */
  get isInstant(): boolean {
    return this.lab.opened?.scene.contacts !== undefined;
  }

  /** Where it starts again. */
  get end(): number {
    return this.start + (this.lab.opened?.setup.duration ?? Infinity);
  }

  get span(): number {
    return timeSpanOf(this.lab.opened?.setup.duration, this.pace);
  }

  get isAtStart(): boolean {
    return this.frame.time === this.start && !this.inspection;
  }

  play(playing: boolean): void {
    if (this.isInstant) return;
    this.playing = playing;
    if (playing) this.inspection = undefined;
    this.lastAsked = performance.now();
    this.revision++;
  }

  seek(time: number): void {
    if (this.isInstant) return;
    this.wanted = time;
    this.inspection = undefined;
  }

  /** It happens at the time that the clock shows, which then runs. */
  give(input: Omit<Input, "time">, gesture: Gesture): void {
    this.waiting.push(input);
    this.gesture = gesture;
    if (!this.playing) this.play(true);
  }

  /** Also forgets the inputs, and mends a worker that has failed. */
  restart(): Promise<void> {
    if (this.lab.opened?.setup.inputs) this.lab.amend({ inputs: undefined });
    return this.lab.reopen();
  }

  /** A lane as it is shown, which may be between two rounds of an impact. A gas is made into bodies. */
  async sceneNow(lane: number): Promise<Scene> {
    await this.lab.settled();
    const trace = this.inspection?.traces[lane];
    if (typeof trace === "object") return sceneAfterRounds(trace, this.inspection?.round ?? 0);
    const scene = this.lab.opened?.scene;
    return scene && !scene.gas && (this.isAtStart || this.isInstant) ? scene : this.lab.engine.ask("sceneNow", lane);
  }

  /** Returns whether one came. */
  async nextImpact(): Promise<boolean> {
    await this.lab.settled();
    this.playing = false;
    this.wanted = undefined;
    const epoch = this.epoch;
    const loops = this.end < Infinity;
    const found = await this.lab.engine.ask("nextImpact", loops ? this.end : this.frame.time + 30 * this.pace, loops);
    if (!found || epoch !== this.epoch) return epoch !== this.epoch;
    this.inspection = { traces: found.traces, round: 0 };
    this.take(found.frame);
    return true;
  }

  showRound(round: number): void {
    if (this.inspection) this.inspection.round = Math.max(0, Math.min(round, roundsIn(this.inspection)));
    this.revision++;
  }

  /** Call it for each frame of the screen. */
  tick(now: number): void {
    if (this.asking || this.lab.isOpening || (!this.playing && this.wanted === undefined)) return;
    const seconds = Math.max(0, now - this.lastAsked) / 1000;
    const step = Math.min(seconds, 0.1) * this.pace * this.speed;
    const from = this.frame.time;
    const inputs = this.wanted === undefined ? this.takeInputs(step) : [];
    if (from >= this.end && inputs.length === 0 && this.wanted === undefined) this.wanted = this.start;
    const sought = this.wanted;
    const time = sought ?? Math.max(from, Math.min(this.end, from + step));
    const epoch = this.epoch;
    this.asking = true;
    this.lastAsked = now;
    this.lab.engine
      .ask("seek", time, inputs, { span: this.span, showsForces: this.lab.opened?.setup.forces === true })
      .then((frame) => {
        if (epoch !== this.epoch) return;
        if (frame.time === this.wanted) this.wanted = undefined;
        if (sought === undefined && seconds > 0 && seconds < 10) {
          const kept = (frame.time - from) / (seconds * this.pace * this.speed);
          this.keptShare += (kept - this.keptShare) * Math.min(1, seconds);
        }
        this.take(frame);
        if (frame.lanes.every((lane) => lane.error)) this.playing = false;
      })
      .catch((error: unknown) => {
        this.playing = false;
        this.wanted = undefined;
        report(error);
      })
      .finally(() => (this.asking = false));
  }

  /** They become part of the set-up. */
  private takeInputs(step: number): Input[] {
    const { pull, frame } = this;
    const within = Math.max(0.12 * this.pace * this.speed, step);
    if (pull)
      this.give({ kind: "pull", target: pull.body, values: [pull.place[0], pull.place[1], within] }, pull.gesture);
    const added = this.waiting.splice(0).map((input) => ({ time: frame.time, ...input }));
    const setup = this.lab.opened?.setup;
    if (added.length === 0 || !setup) return [];
    this.history.forgetAfter(frame.time);
    this.lab.amend({ ...afterChange(setup), inputs: withInputs(setup.inputs ?? [], added) }, this.gesture);
    return added;
  }

  private take(frame: Frame): void {
    this.frame = frame;
    this.history.add(frame);
    this.revision++;
  }
}
