// The sliders that change the scene's start.
import { byId, latestOnly, short } from "../dom";
import { type Gesture, type Lab, type Opened, report } from "../lab";
import type { Scene } from "../model";
import { inScene, nameOf } from "../scene/edits";
import * as quantities from "../scene/quantities";
import { degree, norm, scaled, type Vec, vec } from "../vector";
import type { Stage } from "../view/stage";
import { type Reading, Slider } from "./slider";

interface Setting extends Reading {
  /** In a copy of the scene that it was read from. */
  write(copy: Scene, value: number): void;
}

export class Adjust {
  private readonly rows: { slider: Slider; read: (scene: Scene) => Setting | undefined; setting?: Setting }[] = [];
  private shown: unknown[] = [];
  private held = 0;
  /** These two outlast a slide to zero, where the scene no longer has them. */
  private down?: Vec;
  private shakingAxis?: Vec;
  /** A slider's right end stays, unless a value goes past it. */
  private readonly ends = new Map<string, number>();

  constructor(
    private readonly lab: Lab,
    private readonly stage: Stage,
  ) {
    lab.onOpen((opened) => this.follow(opened));
    this.add("Shaking amplitude", "", (scene) => this.amplitude(scene));
    this.add("Shaking frequency", "", (scene) => this.frequency(scene));
    this.add("Restitution", "", (scene) => ({
      values: quantities.valuesOf(scene, "restitution", 1),
      range: [0, 1],
      hint: "At 1 a collision keeps its energy. At 0 the bodies stay together.",
      write: (copy, value) => quantities.setEverywhere(copy, "restitution", value),
    }));
    this.add("Friction", "", (scene) => {
      const values = quantities.valuesOf(scene, "friction", 0);
      return {
        values,
        range: this.upTo("friction", Math.max(...values), 1),
        hint: "Coulomb's coefficient. Some laws have no meaning with it, and say so.",
        write: (copy, value) => quantities.setEverywhere(copy, "friction", value || undefined),
      };
    });
    this.add("Gravity", "", ({ gravity }) => ({
      values: [norm(vec(gravity))],
      range: this.upTo("gravity", norm(vec(gravity)), 20),
      write: (copy, value) => quantities.setGravity(copy, value, this.down),
    }));
    this.add("Gap", "%", () => this.gapSetting());
    this.add("Starting angle", "°", (scene) => this.angle(scene));
  }

  private follow({ scene, isNew }: Opened): void {
    if (isNew) this.ends.clear();
    this.down = quantities.directionOf(scene.gravity) ?? (isNew ? undefined : this.down);
    this.shakingAxis =
      quantities.directionOf(quantities.shakerOf(scene)?.amplitude) ?? (isNew ? undefined : this.shakingAxis);
  }

  private upTo(name: string, value: number, usual = 3 * value || 1): [number, number] {
    const end = this.ends.get(name) ?? usual;
    this.ends.set(name, value > end ? 2 * value : end);
    return [0, Number(this.ends.get(name)?.toPrecision(6))];
  }

  private amplitude(scene: Scene): Setting | undefined {
    const shaker = quantities.shakerOf(scene);
    if (!shaker) return undefined;
    const amplitude = norm(vec(shaker.amplitude));
    const strength = (amplitude * (2 * Math.PI * shaker.frequency) ** 2) / norm(vec(scene.gravity));
    const axis = this.shakingAxis ?? [0, 1, 0];
    return {
      values: [amplitude],
      range: this.upTo("amplitude", amplitude),
      hint: scene.gravity && `The peak acceleration is ${short(strength)} g. Above 1 g, what rests on it is thrown.`,
      write: (copy, value) =>
        Object.assign(quantities.shakerOf(copy) ?? {}, { amplitude: inScene(scene, scaled(axis, value)) }),
    };
  }

  private frequency(scene: Scene): Setting | undefined {
    const shaker = quantities.shakerOf(scene);
    return (
      shaker && {
        values: [shaker.frequency],
        range: this.upTo("frequency", shaker.frequency),
        write: (copy, frequency) => Object.assign(quantities.shakerOf(copy) ?? {}, { frequency }),
      }
    );
  }

  private gapSetting(): Setting {
    const gap = this.lab.opened?.gap;
    return {
      values: gap ? [(100 * gap.length) / gap.pitch] : [],
      range: [0, 10],
      hint: gap
        ? "The narrowest between two balls or boxes. It shrinks them all."
        : "It needs from 2 to 200 balls or boxes, of which two nearly touch.",
      write: (copy, value) => gap && quantities.widenGaps(copy, (gap.pitch * value) / 100 - gap.length),
    };
  }

  private angle(scene: Scene): Setting {
    const body = this.stage.scenery?.selected ?? quantities.strikerOf(scene);
    const isListed = body !== undefined && scene.bodies !== undefined && !scene.contacts;
    const angle = isListed ? quantities.startingAngleOf(scene, body) : undefined;
    return {
      values: angle ? [angle.radians / degree] : [],
      range: [-180, 180],
      hint:
        angle && isListed
          ? `${angle.verb} ${nameOf(scene, body)}. Select another body to turn that.`
          : "Select a body that hangs, tilts or moves.",
      write: (copy, value) => angle?.set(copy, value * degree),
    };
  }

  private add(label: string, unit: string, read: (scene: Scene) => Setting | undefined): void {
    /** Each step of one drag changes the scene as it was before that drag. */
    let drag: { from?: Scene; setting?: Setting; gesture: Gesture; value?: number; done?: Promise<void> } | undefined;
    const apply = latestOnly((work: () => Promise<void>) => work().catch(report));
    const slide = async (value: number, isLast: boolean) => {
      if (!drag) this.held++;
      const own = (drag ??= { from: this.lab.opened?.scene, setting: row.setting, gesture: Symbol() });
      if (own.value !== value && !Number.isNaN(value))
        own.done = apply(() => this.lab.change((copy) => own.setting?.write(copy, value), own));
      own.value = value;
      if (!isLast) return;
      drag = undefined;
      await own.done;
      this.held--;
      this.shown = [];
      this.update();
    };
    const row: Adjust["rows"][number] = {
      slider: new Slider(label, unit, (value, isLast) => void slide(value, isLast)),
      read,
    };
    // A drag that ends where it began sends no change.
    row.slider.element.onpointerup = () => setTimeout(() => drag?.value !== undefined && void slide(drag.value, true));
    this.rows.push(row);
    byId("adjust-panel").append(row.slider.element);
  }

  update(): void {
    const { opened } = this.lab;
    const selected = this.stage.scenery?.selected;
    if (!opened || this.held > 0 || (this.shown[0] === opened && this.shown[1] === selected)) return;
    this.shown = [opened, selected];
    this.show(opened.scene);
  }

  private show(scene: Scene): void {
    for (const row of this.rows) {
      row.setting = row.read(scene);
      row.slider.element.hidden = !row.setting;
      if (row.setting) row.slider.show(row.setting);
    }
  }
}
