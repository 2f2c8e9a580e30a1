// Energy and momentum over time, the notes, and a gas's speeds.
import uPlot from "uplot";

import { byId, change, h, listed, short } from "../dom";
import type { Lab } from "../lab";
import { isGas, type Sight, type Speeds } from "../model";
import { fastestIn } from "../pace";
import type { Player } from "../player";
import { lawDashes, palette } from "../theme";
import { Chart } from "./chart";

/** The core's bins are narrower than one moment of a small gas can fill. */
function coarser(values: number[], together: number): number[] {
  const mean = (bin: number) => values.slice(bin * together, (bin + 1) * together).reduce((a, b) => a + b) / together;
  return Array.from({ length: Math.floor(values.length / together) }, (_, bin) => mean(bin));
}

function showTable(laws: string[], rows: string[][], notes: Sight["notes"][]): void {
  const heading = (lane: number) =>
    h("th", { scope: "row" }, h("span", { className: `swatch law-${lane}` }), laws[lane]);
  byId("totals").replaceChildren(
    ...rows.map((cells, lane) =>
      h("tr", {}, heading(lane), ...cells.map((cell) => h("td", {}, cell.replace(" →", "\n→")))),
    ),
  );
  const items = notes.flatMap((ofLane, lane) =>
    ofLane.map(({ code, text, count }) =>
      h("li", {}, h("b", {}, code), ` under ${laws[lane]}${count > 1 ? `, ${count} times` : ""}. `, text),
    ),
  );
  byId("note-list").replaceChildren(...items);
}

export class Plots {
  private readonly energy = new Chart(byId("energy-plot"), "time", 140);
  private readonly momentum = new Chart(byId("momentum-plot"), "time", 140);
  private readonly histogram = new Chart(byId("speeds-plot"), "speed, in units of √(2kT/m)", 160);
  private readonly component = byId<HTMLSelectElement>("component");
  /** Below this, momentum is round-off. */
  private noise = 0;
  private speeds?: Speeds;
  private askedAt?: number;

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
  ) {
    this.component.onchange = () => player.revision++;
    lab.onOpen(({ figure }) => {
      this.component.options[2].hidden = figure.dimension === 2;
      if (this.component.selectedIndex >= figure.dimension) this.component.selectedIndex = 0;
      byId("speeds").hidden = !isGas(figure);
      byId("over-time").hidden = player.isInstant;
      byId("one-instant").hidden = !player.isInstant;
      this.speeds = this.askedAt = undefined;
    });
  }

  update(): void {
    const { opened } = this.lab;
    if (!opened) return;
    const { laws } = opened.setup;
    if (this.player.isInstant) return this.showInstant(laws);
    const { history, frame, start, end } = this.player;
    const [sight] = frame.lanes.flatMap((lane) => lane.sight ?? []);
    const fastest = sight ? fastestIn({ ...opened.figure, poses: sight.poses }) : 0;
    if (frame.time === start) this.noise = 0;
    this.noise = Math.max(this.noise, fastest > 0 ? Math.abs(sight.energy) / fastest : 0);

    const lines = laws.map((_, lane) => ({
      stroke: palette.laws[lane],
      dash: lawDashes[lane].map((dash) => dash * devicePixelRatio),
    }));
    const samples = history.samplesWith(frame);
    const columns = (total: number) => [
      samples.map(({ time }) => time),
      ...laws.map((_, lane) => samples.map(({ totals }) => this.cleaned(totals[lane]?.[total], total))),
    ];
    const range: [number, number] | undefined = end < Infinity ? [start, end] : undefined;
    this.energy.show(lines, columns(0), frame.time, range);
    this.momentum.show(lines, columns(1 + this.component.selectedIndex), frame.time, range);
    this.showTotals(laws);
    if (isGas(opened.figure)) this.showSpeeds();
  }

  private cleaned(value: number | undefined, total: number): number | null {
    return value === undefined ? null : total > 0 && Math.abs(value) < 1e-9 * this.noise ? 0 : value;
  }

  private showTotals(laws: string[]): void {
    const { frame, history } = this.player;
    const rows = frame.lanes.map(({ sight }, lane) => {
      const start = Math.abs(history.samples[0]?.totals[lane]?.[0] ?? 0);
      const trace = this.player.inspection?.traces[lane];
      const impact = typeof trace === "object" ? trace.result : undefined;
      if (!sight) return ["", ""];
      return [
        change(impact && short(impact.energy.before, start), short(sight.energy, start)),
        change(impact && listed(impact.momentum.before, this.noise), listed(sight.momentum, this.noise)),
      ];
    });
    showTable(
      laws,
      rows,
      frame.lanes.map(({ sight }) => sight?.notes ?? []),
    );
  }

  /** Before and after its one impact. */
  private showInstant(laws: string[]): void {
    const results = (this.player.inspection?.traces ?? []).map((trace) =>
      typeof trace === "object" ? trace.result : undefined,
    );
    const rows = results.map((result) => {
      if (!result) return ["", ""];
      const { energy, momentum } = result;
      const scale = Math.hypot(...momentum.before, ...momentum.after);
      return [
        `${short(energy.before)} → ${short(energy.after, energy.before)}`,
        `${listed(momentum.before, scale)} → ${listed(momentum.after, scale)}`,
      ];
    });
    showTable(
      laws,
      rows,
      results.map((result) => result?.notes ?? []),
    );
  }

  private showSpeeds(): void {
    const { frame, playing } = this.player;
    if (this.askedAt !== frame.time && (!playing || this.lab.engine.busyMilliseconds < 30)) {
      this.askedAt = frame.time;
      // A gas at rest has no speeds to show.
      this.lab.engine.ask("speeds", 0).then(
        (speeds) => this.takeSpeeds(speeds),
        () => {},
      );
    }
    this.drawSpeeds();
  }

  private takeSpeeds({ speeds, maxwell, density }: Speeds): void {
    const together = Math.max(1, Math.round(0.15 / (speeds[1] - speeds[0])));
    // While it plays, each bar is a mean over about half a second.
    const earlier = this.player.playing ? this.speeds?.density : undefined;
    this.speeds = {
      speeds: coarser(speeds, together),
      maxwell: coarser(maxwell, together),
      density: coarser(density, together).map((value, bin) => 0.3 * value + 0.7 * (earlier?.[bin] ?? value)),
    };
    // So that a pause ends with the bars of its own moment.
    if (earlier) this.askedAt = undefined;
    this.drawSpeeds();
  }

  private drawSpeeds(): void {
    if (!this.speeds) return;
    const { speeds, density, maxwell } = this.speeds;
    const bars = { fill: palette.body, stroke: palette.edge, width: 0.5, paths: uPlot.paths.bars?.({ size: [1] }) };
    this.histogram.show([bars, { stroke: palette.velocity }], [speeds, density, maxwell], undefined, [0, 3]);
  }
}
