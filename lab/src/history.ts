// What the plots and the scrubber remember of a run.
import type { Frame, Mark, Sample } from "./model";

const mostMarks = 400;

export class History {
  samples: Sample[] = [];
  marks: (Mark & { lane: number })[] = [];
  /** The farthest that the clock has been. */
  latest = -Infinity;

  add({ time, lanes, samples }: Frame): void {
    this.samples.push(...samples);
    if (time < this.latest) return;
    lanes.forEach(({ sight }, lane) => {
      const fresh = sight?.marks.filter((mark) => mark.time > this.latest || this.marks.length === 0) ?? [];
      this.marks.push(...fresh.map((mark) => ({ ...mark, lane })));
    });
    if (this.marks.length > mostMarks)
      this.marks = this.marks.filter((_, place) => place % 2 === 0 || place > mostMarks / 2);
    this.latest = time;
  }

  /** With a frame's own totals among them, so that a plot reads there as the table does. */
  samplesWith({ time, lanes }: Frame): Sample[] {
    const now = { time, totals: lanes.map(({ sight }) => sight && [sight.energy, ...sight.momentum]) };
    return [
      ...this.samples.filter((sample) => sample.time <= time),
      now,
      ...this.samples.filter((sample) => sample.time > time),
    ];
  }

  forgetAfter(time: number): void {
    if (time >= this.latest) return;
    this.latest = time;
    this.samples = this.samples.filter((sample) => sample.time <= time);
    this.marks = this.marks.filter((mark) => mark.time <= time);
  }
}
