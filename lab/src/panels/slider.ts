// A slider with a box for an exact number.
import { h, setText } from "../dom";

export interface Reading {
  /** Several, if the scene's parts differ. With none the slider is off. */
  values: number[];
  range: [number, number];
  hint?: string;
}

const brief = (value: number): string => String(Number(value.toPrecision(5)));

export class Slider {
  readonly element: HTMLElement;
  private readonly track: HTMLInputElement;
  private readonly box: HTMLInputElement;
  private readonly hint = h("small");

  /** `isLast` ends one drag, one click or one typed number. */
  constructor(label: string, unit: string, onValue: (value: number, isLast: boolean) => void) {
    const track = (this.track = h("input", { type: "range", ariaLabel: label }));
    const box = (this.box = h("input", { type: "number", step: "any", ariaLabel: `${label}, exactly` }));
    track.oninput = () => {
      box.value = brief(track.valueAsNumber);
      onValue(track.valueAsNumber, false);
    };
    track.onchange = () => onValue(track.valueAsNumber, true);
    box.onchange = () => onValue(box.valueAsNumber, true);
    this.element = h("div", { className: "slider" }, h("b", {}, label), h("span", {}, box, unit), track, this.hint);
  }

  show({ values, range: [min, max], hint = "" }: Reading): void {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    this.track.disabled = this.box.disabled = values.length === 0;
    // A hundred steps or more, on round numbers.
    const step = Number(`1e${Math.floor(Math.log10((max - min) / 100) + 1e-9)}`);
    Object.assign(this.track, { min, max, step });
    this.track.valueAsNumber = values.length > 0 ? (least + most) / 2 : 0;
    this.box.value = least === most ? brief(Math.abs(least) < 1e-9 * step ? 0 : least) : "";
    this.box.placeholder = least < most ? "mixed" : "";
    this.track.ariaValueText = least < most ? `from ${brief(least)} to ${brief(most)}` : null;
    setText(
      this.hint,
      least < most ? `Now from ${brief(least)} to ${brief(most)}. Moving it gives all one value.` : hint,
    );
  }
}
