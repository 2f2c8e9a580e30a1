// The selected body, joint or spring, as it is at the scene's start.
import { byId, h } from "../dom";
import { type Lab, report } from "../lab";
import type { Scene } from "../model";
import { linksOf, nameOf, removeBody } from "../scene/edits";
import { removeLink } from "../scene/links";
import type { Stage } from "../view/stage";
import { bodyFields, type Box, type Field, linkFields, type Value } from "./fields";

const mostListed = 500;

function valueIn(input: HTMLInputElement): Value {
  if (input.type === "checkbox") return input.checked;
  return input.value === "" ? undefined : input.type === "number" ? input.valueAsNumber : input.value;
}

const textOf = ({ value }: Box): string =>
  String(typeof value === "number" ? Number(value.toPrecision(10)) : (value ?? ""));

export class Inspector {
  private readonly chooser = byId<HTMLSelectElement>("inspected");
  private readonly form = byId("fields");
  private boxes: Box[] = [];
  private shown: unknown[] = [];
  private layout = "";
  private busy: Promise<void> = Promise.resolve();

  constructor(
    private readonly lab: Lab,
    private readonly stage: Stage,
  ) {
    this.chooser.onchange = () => {
      const [kind, index] = this.chooser.value.split(" ");
      stage.select({ [kind]: Number(index) });
    };
    byId("remove-inspected").onclick = () => {
      const { selected = 0, selectedLink } = stage.scenery ?? {};
      this.change((scene) =>
        selectedLink === undefined ? removeBody(scene, selected) : removeLink(scene, selectedLink),
      );
    };
  }

  /** In turn, since a quick typist is at the next box before the last one is taken. */
  private change(edit: (scene: Scene) => unknown): void {
    this.busy = this.busy
      .then(() => this.lab.change(edit))
      .catch((error: unknown) => {
        report(error);
        this.showValues(true);
      })
      .then(() => this.update());
  }

  update(): void {
    const scene = this.lab.opened?.scene;
    const { selected, selectedLink } = this.stage.scenery ?? {};
    const now = [scene, selected, selectedLink];
    if (!scene || now.every((part, k) => part === this.shown[k])) return;
    const isAnother = selected !== this.shown[1] || selectedLink !== this.shown[2];
    this.shown = now;
    const isBody = selected !== undefined && scene.bodies?.at(selected) !== undefined;
    const fields = isBody
      ? bodyFields(scene, selected)
      : selectedLink === undefined
        ? []
        : linkFields(scene, selectedLink);
    this.list(scene, isBody ? selected : undefined, selectedLink);
    byId("inspect-hint").hidden = fields.length > 0;
    byId("remove-inspected").hidden = fields.length === 0;
    this.boxes = fields.flatMap((field) => field.boxes);
    const layout = this.boxes.map(({ label }) => label).join();
    if (layout !== this.layout) this.lay(fields);
    this.showValues(isAnother || layout !== this.layout);
    this.layout = layout;
  }

  private list(scene: Scene, body?: number, link?: number): void {
    const isListed = (index: number, chosen?: number) => index < mostListed || index === chosen;
    const bodies = (scene.bodies ?? []).flatMap((_, index) =>
      isListed(index, body)
        ? h("option", { value: `body ${index}`, selected: index === body }, nameOf(scene, index))
        : [],
    );
    const links = linksOf(scene).flatMap(({ name, type = "spring", bodies: ends }, index) => {
      const text = `${name ?? type}: ${ends[0]} to ${ends.at(1) ?? "the ground"}`;
      return isListed(index, link) ? h("option", { value: `link ${index}`, selected: index === link }, text) : [];
    });
    this.chooser.replaceChildren(h("option", { value: "none 0" }, "Nothing"), ...bodies, ...links);
  }

  private lay(fields: Field[]): void {
    const focused = this.form.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    const inputOf = (box: Box) => {
      const place = this.boxes.indexOf(box);
      const input = h("input", { type: box.type, step: "any", ariaLabel: box.label, autocomplete: "off" });
      input.onchange = () => {
        if (input.validity.badInput) return this.showValues(true);
        const [value, mine] = [valueIn(input), this.boxes[place]];
        this.change((copy) => mine.write(copy, value));
      };
      return input;
    };
    this.form.replaceChildren(
      ...fields.flatMap(({ label, boxes }) => [h("span", {}, label), h("div", {}, ...boxes.map(inputOf))]),
    );
    [...this.form.querySelectorAll("input")].find((input) => input.ariaLabel === focused)?.focus();
  }

  /** What is being typed stays, unless it `overwrites`. */
  private showValues(overwrites: boolean): void {
    this.form.querySelectorAll("input").forEach((input, place) => {
      const box = this.boxes[place];
      input.placeholder = String(box.usual ?? "");
      if (box.type === "checkbox") input.checked = box.value === true;
      else if (overwrites || input !== document.activeElement) input.value = textOf(box);
    });
  }
}
