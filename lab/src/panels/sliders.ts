import { byId, latestOnly, setText, short } from "../dom";
import * as edits from "../edits";
import { type Lab, type Opened, report, type Setup } from "../lab";
import type { Scene } from "../model";
import { norm, vec } from "../vector";
import type { Stage } from "../view/stage";

type Adjusted = NonNullable<Setup["adjusted"]>;

export class Sliders {
  private readonly showers: ((opened: Opened) => void)[] = [];
  private pending = 0;

  constructor(
    private readonly lab: Lab,
    private readonly stage: Stage,
  ) {
    const first = (scene: Scene, key: "restitution" | "friction") => {
      const given = scene.pairs?.[0]?.[key] ?? scene[key];
      return Array.isArray(given) ? given[0]?.[1] : given;
    };
    this.add(
      "restitution",
      "",
      ({ scene }) => first(scene, "restitution") ?? 1,
      (next, value) => edits.setEverywhere(next.plain, "restitution", value),
    );
    this.add(
      "friction",
      "",
      ({ scene }) => first(scene, "friction") ?? 0,
      (next, value) => edits.setEverywhere(next.plain, "friction", value || undefined),
    );
    this.add(
      "gravity",
      "",
      ({ scene }) => norm(vec(scene.gravity)),
      (next, value) => edits.setGravity(next.plain, value),
    );
    this.add(
      "gap",
      "%",
      ({ setup }) => setup.adjusted?.gap ?? 0,
      (next, value) => (next.gap = value),
    );
    this.add(
      "angle",
      "°",
      ({ setup }) => setup.adjusted?.angle ?? 0,
      (next, value) => (next.angle = value),
    );
    lab.onOpen((opened) => {
      for (const id of ["gap", "angle"])
        byId<HTMLInputElement>(id).disabled = !opened.scene.bodies || opened.scene.contacts !== undefined;
      this.showValues();
    });
  }

  private showValues(): void {
    const { opened } = this.lab;
    if (opened && this.pending === 0) for (const show of this.showers) show(opened);
  }

  private add(
    id: string,
    unit: string,
    read: (opened: Opened) => number,
    write: (next: Adjusted, value: number) => unknown,
  ): void {
    const input = byId<HTMLInputElement>(id);
    const label = (value: number) => setText(byId(`${id}-value`), short(value) + unit);
    this.showers.push((opened) => {
      input.valueAsNumber = read(opened);
      label(read(opened));
    });
    const apply = latestOnly((value: number) => this.apply((next) => write(next, value), input).catch(report));
    input.oninput = async () => {
      label(input.valueAsNumber);
      this.pending++;
      await apply(input.valueAsNumber);
      this.pending--;
      this.showValues();
    };
  }

  private async apply(write: (next: Adjusted) => unknown, gesture: unknown): Promise<void> {
    if (!this.lab.opened) return;
    const { setup, scene: open, figure } = this.lab.opened;
    const adjusted = structuredClone(setup.adjusted ?? { plain: open, gap: 0, angle: 0, body: 0 });
    if (adjusted.angle === 0) adjusted.body = this.stage.scenery?.selected ?? edits.strikerOf(adjusted.plain);
    write(adjusted);
    const scene = structuredClone(adjusted.plain);
    const widths = (scene.bodies ?? [])
      .filter((body) => !edits.isFixed(body))
      .map((body) => (body.radius ? 2 * body.radius : Math.min(...(body.size ?? []))));
    const smallest = widths.reduce((a, b) => Math.min(a, b), norm(figure.region[1]) + norm(figure.region[0]));
    if (adjusted.gap !== 0) edits.openGaps(scene, (smallest * adjusted.gap) / 100);
    if (adjusted.angle !== 0) edits.turnStart(scene, adjusted.body, (adjusted.angle * Math.PI) / 180);
    await this.lab.open({ ...setup, text: edits.textOf(scene), adjusted }, { gesture });
  }
}
