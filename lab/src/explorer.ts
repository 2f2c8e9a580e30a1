// Two disks strike a third at one instant. It shows both orders, the symmetric law, and how far the orders differ.
import { byId, h, latestOnly, setText, short } from "./dom";
import type { Engine } from "./engine";
import { report } from "./lab";
import { Chart } from "./panels/chart";
import { lawDashes, palette } from "./theme";
import { add, clamp, heading, minus, norm, type Vec, zero } from "./vector";
import type { Pixel } from "./view/camera";
import { paintArrow, paintRing, paintText, penOf } from "./view/marks";

const diskNames = ["A", "B", "C"];
const wrapped = (degrees: number) => ((degrees % 360) + 360) % 360;
/** Any nearer, and the strikers would overlap. */
const closest = 60;
const separations = Array.from({ length: 121 }, (_, k) => closest + 2 * k);
/** The distance between each disk's velocities in the two orders. */
const commutator = ([, one, other]: Vec[][]) => one.map((velocity, disk) => norm(minus(velocity, other[disk])));

export class Explorer {
  private readonly canvas = byId<HTMLCanvasElement>("disks");
  private readonly chart = new Chart(byId("commutator-plot"), "angle from A to B, in degrees", 190);
  private readonly apart = byId<HTMLInputElement>("apart");
  private readonly aims = ["aim-a", "aim-b"].map((id) => byId<HTMLInputElement>(id));
  /** Of striker A from the struck disk, in degrees. */
  private bearing = 144;
  private outcome: Vec[][] = [];
  private readonly update = latestOnly<undefined>(() => this.show().catch(report));

  constructor(private readonly engine: Engine) {
    const refresh = () => void this.update(undefined);
    byId("open-explorer").onclick = () => {
      byId<HTMLDialogElement>("explorer").showModal();
      refresh();
    };
    for (const input of [this.apart, ...this.aims]) input.oninput = refresh;
    new ResizeObserver(() => this.canvas.clientWidth > 0 && refresh()).observe(this.canvas);
    this.canvas.onpointerdown = (event) => {
      const drag = this.grab(this.pointAt(event));
      this.canvas.setPointerCapture(event.pointerId);
      this.canvas.onpointermove = (next) => (drag(this.pointAt(next)), refresh());
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = () => (this.canvas.onpointermove = null);
  }

  private get bearings(): number[] {
    return [this.bearing, this.bearing + this.apart.valueAsNumber];
  }

  private get scale(): number {
    return Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / 4.5;
  }

  private project([x, y]: Vec): Pixel {
    return [this.canvas.clientWidth / 2 + this.scale * x, this.canvas.clientHeight / 2 - this.scale * y];
  }

  private pointAt({ offsetX, offsetY }: PointerEvent): Vec {
    return [
      (offsetX - this.canvas.clientWidth / 2) / this.scale,
      (this.canvas.clientHeight / 2 - offsetY) / this.scale,
      0,
    ];
  }

  /** Takes the nearest striker, or the tail of its arrow. */
  private grab(start: Vec): (point: Vec) => void {
    const degreesOf = ([x, y]: Vec) => Math.round((Math.atan2(y, x) * 180) / Math.PI);
    const centres = this.bearings.map(heading);
    const handles = [
      ...centres,
      ...centres.map((centre, striker) => minus(centre, this.outcome[0]?.[striker] ?? zero)),
    ];
    const distances = handles.map((handle) => norm(minus(handle, start)));
    const nearest = distances.indexOf(Math.min(...distances));
    return (point) => {
      const [a, b] = this.bearings;
      if (nearest >= 2) {
        this.aims[nearest - 2].valueAsNumber =
          wrapped(degreesOf(minus(point, centres[nearest - 2])) - this.bearings[nearest - 2] + 180) - 180;
        return;
      }
      const apart = clamp(wrapped(nearest === 0 ? b - degreesOf(point) : degreesOf(point) - a), closest, 360 - closest);
      this.apart.valueAsNumber = apart;
      if (nearest === 0) this.bearing = b - apart;
    };
  }

  private async show(): Promise<void> {
    const [bearings, aims] = [this.bearings, this.aims.map((aim) => aim.valueAsNumber)];
    const sets = [this.apart.valueAsNumber, ...separations].map((apart) => [
      this.bearing,
      this.bearing + apart,
      ...aims,
    ]);
    const [outcome, ...curve] = await this.engine.ask("threeDisks", sets);
    this.outcome = outcome;
    for (const input of [this.apart, ...this.aims])
      setText(byId(`${input.id}-value`), `${short(input.valueAsNumber)}°`);
    this.paint([...bearings.map(heading), zero]);

    const differences = curve.map(commutator);
    const lines = diskNames.map((_, disk) => ({
      stroke: disk === 2 ? palette.ink : palette.faint,
      dash: lawDashes[(disk + 1) % 3],
    }));
    this.chart.show(
      lines,
      [separations, ...diskNames.map((_, disk) => differences.map((three) => three[disk]))],
      bearings[1] - bearings[0],
    );
    const cell = (velocity: Vec) =>
      h(
        "td",
        {},
        velocity
          .slice(0, 2)
          .map((part) => (Math.abs(part) < 0.005 ? 0 : part).toFixed(2).replace("-", "−"))
          .join(", "),
      );
    const rows = diskNames.map((name, disk) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, name),
        ...outcome.slice(1).map((velocities) => cell(velocities[disk])),
        h("td", {}, short(commutator(outcome)[disk], 1)),
      ),
    );
    byId("disk-table").replaceChildren(...rows);
  }

  private paint(centres: Vec[]): void {
    const pen = penOf(this.canvas, this.canvas.clientWidth, this.canvas.clientHeight);
    const [before, ...after] = this.outcome;
    for (const centre of centres) paintRing(pen, this.project(centre), this.scale / 2, palette.edge, palette.grid, 1);
    centres.forEach((centre, disk) => {
      const [x, y] = this.project(centre);
      const tail = this.project(minus(centre, before[disk]));
      paintArrow(pen, tail, [x, y], palette.faint, 1.5);
      if (disk < 2) paintRing(pen, tail, 6, palette.faint, palette.paper, 2);
      after.forEach((velocities, k) =>
        paintArrow(pen, [x, y], this.project(add(centre, velocities[disk])), palette.laws[k], 3, lawDashes[k]),
      );
      paintText(pen, diskNames[disk], [x, y - this.scale / 3]);
    });
  }
}
