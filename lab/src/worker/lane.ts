// One law's world, which can also go back in time: it keeps copies, and a run from a copy repeats itself exactly.
import { CaromError, InputError, type Law, World } from "carom";

import type { Pull, Scene, Sight, Speeds, Trace } from "../model";
import { minus, scaled } from "../vector";
import { News, posesOf, sightOf, traceOf } from "./sights";

const mostCopies = 24;

export interface TimedPull extends Pull {
  time: number;
}

/** A world that is given the pulls as their times come. */
class Replay {
  constructor(
    readonly world: World,
    /** How many of the pulls it has had. */
    private pulled = 0,
  ) {}

  get time(): number {
    return this.world.time;
  }

  copy(): Replay {
    return new Replay(this.world.copy(), this.pulled);
  }

  /** Stops early after so many collisions. Returns how many there were. */
  advance(time: number, pulls: TimedPull[], most = Number.MAX_SAFE_INTEGER): number {
    const { world } = this;
    const before = world.collisions;
    for (;;) {
      const pull = pulls.at(this.pulled);
      const due = pull !== undefined && pull.time < time;
      world.advanceTo(Math.max(world.time, due ? pull.time : time), most - (world.collisions - before));
      if (!due || world.collisions - before >= most) return world.collisions - before;
      const { position, removed } = world.state(pull.body);
      if (!removed) world.setVelocity(pull.body, scaled(minus(pull.place, position), 1 / pull.within));
      this.pulled++;
    }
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

export class Lane {
  private present: Replay;
  private news = new News();
  /** In the order of time. The first is the start. */
  private copies: Replay[];
  private workSinceCopy = 0;
  private workBetweenCopies = 30;
  private failure?: { time: number; message: string };

  constructor(
    scene: Scene,
    private readonly law: Law,
    private readonly pulls: TimedPull[],
  ) {
    this.present = new Replay(new World({ ...scene, law }));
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
      this.present.advance(time, this.pulls);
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
          while (copy.time < time && performance.now() < deadline) copy.advance(time, [], 50);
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
    return this.present.try((copy) => (copy.advance(latest, this.pulls, 1) > 0 ? copy.time : Infinity));
  }

  /** Of the impact at `time`, which must be the next. */
  trace(time: number): Trace {
    return this.present.try((copy) => {
      const justBefore = time - 8 * Number.EPSILON * Math.abs(time);
      if (justBefore > copy.time) copy.advance(justBefore, this.pulls, 1);
      return traceOf(copy.world.scene() as Scene, this.law);
    });
  }

  /** By the count of collisions, since an impact's time as the clock shows it may be rounded down. */
  passImpact(latest: number): void {
    this.present.advance(latest, this.pulls, 1);
  }

  /** Unlike `advance`, it also finishes an impact at the time that the clock already shows. */
  settleAt(time: number): void {
    if (!this.failure) this.present.advance(time, this.pulls);
  }

  look(): Sight {
    const { news } = this;
    this.news = new News();
    news.gather(this.present.world);
    return sightOf(this.present.world, news);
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
        if (copy.advance(this.present.time, this.pulls, mostEvents) >= mostEvents) {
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
