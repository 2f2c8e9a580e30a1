// One law's world, which can also go back in time: it keeps copies, and a run from a copy repeats itself exactly.
import { CaromError, InputError, type Law, World } from "carom";

import type { Scene, Sight, Speeds, Trace } from "../model";
import { Replay, type Script } from "./replay";
import { forcesIn, inTheRunsOrder, News, posesOf, sightOf, traceOf } from "./sights";

const mostCopies = 24;

export class Lane {
  private present: Replay;
  private news = new News();
  /** In the order of time. The first is the start. */
  private copies: Replay[];
  private workSinceCopy = 0;
  private workBetweenCopies = 30;
  private failure?: { time: number; message: string };

  constructor(
    private readonly script: Script,
    private readonly law: Law,
  ) {
    this.present = new Replay(new World({ ...script.scene, law }), script);
    this.present.world.recordEvents();
    this.copies = [this.present.copy()];
  }

  get error(): string | undefined {
    return this.failure?.message;
  }

  /** The time from which it would have to run to reach `time`. */
  restingPlace(time: number): number {
    return this.copyBefore(time).time;
  }

  private copyBefore(time: number): Replay {
    return this.copies.findLast((copy) => copy.time <= time) ?? this.copies[0];
  }

  /** Jumps to the last copy before `time`, if that helps. At the very start, no impact has happened yet. */
  jumpTowards(time: number): void {
    const copy = this.copyBefore(time);
    const now = this.failure?.time ?? this.present.time;
    if (now <= time && now >= copy.time && time > this.copies[0].time) return;
    this.present.world.dispose();
    this.present = copy.copy();
    this.present.world.recordEvents();
    this.news = new News();
    this.failure = undefined;
  }

  advance(time: number): void {
    if (this.failure || time <= this.present.time) return;
    const begun = performance.now();
    try {
      this.present.advance(time);
    } catch (error) {
      if (!(error instanceof CaromError)) throw error;
      this.failure = { time, message: error.message };
      return;
    }
    this.news.gather(this.present.world);
    this.workSinceCopy += performance.now() - begun;
    if (this.workSinceCopy > this.workBetweenCopies && time > this.copies[this.copies.length - 1].time) this.keepCopy();
  }

  private keepCopy(): void {
    this.copies.push(this.present.copy());
    this.workSinceCopy = 0;
    if (this.copies.length <= mostCopies) return;
    this.dropCopies((_, place) => place % 2 === 1);
    this.workBetweenCopies *= 2;
  }

  private dropCopies(drops: (copy: Replay, place: number) => boolean): void {
    this.copies = this.copies.filter((copy, place) => {
      if (drops(copy, place)) copy.world.dispose();
      return !drops(copy, place);
    });
  }

  forgetAfter(time: number): void {
    this.dropCopies((copy) => copy.time > time);
  }

  foresee(times: number[], deadline: number): Float64Array[] {
    const poses: Float64Array[] = [];
    this.present.try((copy) => {
      try {
        for (const time of times) {
          while (copy.time < time && performance.now() < deadline) copy.advance(time, 50);
          poses.push(posesOf(copy.world));
        }
      } catch (error) {
        // The run itself will report it, when it gets there.
        if (!(error instanceof CaromError)) throw error;
      }
    });
    return poses;
  }

  /** Infinite if there is none by `latest`. */
  nextImpact(latest: number): number {
    if (this.failure) return Infinity;
    return this.present.try((copy) => (latest >= copy.time && copy.advance(latest, 1) > 0 ? copy.time : Infinity));
  }

  /** Of the impact at `time`, which must be the next. */
  trace(time: number): Trace {
    return this.present.try((copy) => {
      const justBefore = time - 8 * Number.EPSILON * Math.abs(time);
      if (justBefore > copy.time) copy.advance(justBefore, 1);
      const trace = traceOf(copy.world.scene() as Scene, this.law, copy.world.collisions);
      if (this.law !== "serial" && this.law !== "hybrid") return trace;
      copy.advance(time + (time - justBefore), 1);
      return inTheRunsOrder(trace, this.law, posesOf(copy.world));
    });
  }

  /** By the count of collisions, since an impact's time as the clock shows it may be rounded down. */
  passImpact(latest: number): void {
    this.present.advance(latest, 1);
  }

  /** Unlike `advance`, it also finishes an impact at the time that the clock already shows. */
  settleAt(time: number): void {
    if (!this.failure) this.present.advance(time);
  }

  look(withForces = false): Sight {
    const { world } = this.present;
    return { ...sightOf(world, this.takeNews()), forces: withForces ? forcesIn(world, this.script.scene) : undefined };
  }

  takeNews(): News {
    const { news } = this;
    this.news = new News();
    news.gather(this.present.world);
    return news;
  }

  totals(): number[] | undefined {
    if (this.failure) return undefined;
    const { energy, momentum } = this.present.world.summary();
    return [energy.after, ...momentum.after];
  }

  /** A run of it goes on as this lane does. */
  sceneAfterInputs(): Scene {
    return this.copyBefore(this.script.inputs.at(-1)?.time ?? -Infinity).try((copy) => {
      copy.finishInputs();
      return copy.world.scene() as Scene;
    });
  }

  scene(): Scene {
    return this.present.world.scene() as Scene;
  }

  speeds(): Speeds {
    const columns = this.present.world.measure("speeds") as Record<string, number[]>;
    return { speeds: columns.reduced_speed, maxwell: columns.maxwell, density: columns.density };
  }

  /** From the start until now, found by running it again. */
  eventLog(mostEvents: number): string {
    return this.copies[0].try((copy) =>
      copy.world.logEvents(() => {
        if (copy.advance(this.present.time, mostEvents) >= mostEvents) {
          throw new InputError(
            `there are over ${mostEvents.toLocaleString("en")} events. Go back in time, or use the command line.`,
          );
        }
      }),
    );
  }

  close(): void {
    this.present.world.dispose();
    this.dropCopies(() => true);
  }
}
