import { type Card, cardsOf, shelves } from "./catalogue";
import { byId, h, isTouched } from "../dom";
import type { Engine } from "../engine";
import { type Lab, report } from "../lab";
import { type Figure, positionOf, velocityOf } from "../model";
import { fastestIn } from "../pace";
import { onThemeChange, palette } from "../theme";
import { add } from "../vector";
import { Camera } from "../view/camera";
import { paintBodies, paintDomain } from "../view/flat";
import { paintArrow, paintLinks, penOf } from "../view/marks";
import type { Stage } from "../view/stage";

function paintSmall(canvas: HTMLCanvasElement, figure: Figure): void {
  const camera = Object.assign(new Camera(figure), { width: 240, height: 120 });
  camera.magnify(0.88);
  const pen = penOf(canvas, camera.width, camera.height);
  paintBodies(pen, camera, figure, figure.poses);
  paintDomain(pen, camera, figure);
  paintLinks(pen, camera, figure);
  const time = 30 / camera.scale / fastestIn(figure);
  for (const body of figure.bodies.length <= 60 ? figure.bodies.keys() : []) {
    const position = positionOf(figure.poses, body);
    paintArrow(
      pen,
      camera.project(position),
      camera.project(add(position, velocityOf(figure.poses, body), time)),
      palette.velocity,
    );
  }
}

/** Without case, accents or apostrophes. */
const plain = (text: string): string =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .replaceAll("π", "pi");

export class Gallery {
  readonly cards: Map<string, Card>;
  private readonly dialog = byId<HTMLDialogElement>("gallery");
  private readonly search = byId<HTMLInputElement>("search");
  private readonly sections: { section: HTMLElement; jump: HTMLElement; buttons: Map<HTMLElement, string> }[];
  private isPainted = false;
  private readonly pictures = new Map<HTMLCanvasElement, Card>();

  /** `sideEngine` is not the lab's own, which a heavy scene may be keeping busy. */
  constructor(
    private readonly lab: Lab,
    private readonly stage: Stage,
    private readonly sideEngine: Engine,
  ) {
    this.cards = cardsOf(lab.listing.examples);
    this.sections = Object.entries(shelves).map(([title, shelf]) => this.sectionOf(title, Object.keys(shelf)));
    byId("shelves").replaceChildren(...this.sections.map(({ section }) => section));
    byId("jumps").replaceChildren(...this.sections.map(({ jump }) => jump));
    this.search.oninput = () => this.filter();
    this.search.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.dialog.querySelector<HTMLElement>(".card:not([hidden])")?.click();
    };
    onThemeChange(() => (this.isPainted = false));
    byId("open-gallery").onclick = () => {
      this.search.value = "";
      this.filter();
      this.dialog.showModal();
      // On a phone, that would bring up the keyboard.
      if (!isTouched) this.search.focus();
      this.paint().catch(report);
    };
  }

  private sectionOf(title: string, names: string[]): Gallery["sections"][number] {
    const buttons = new Map<HTMLElement, string>();
    for (const name of names) {
      const card = this.cards.get(name);
      if (card)
        buttons.set(
          this.buttonOf(card),
          plain(`${title} ${name} ${card.scene.title} ${card.scene.description} ${card.setup.laws.join()}`),
        );
    }
    const section = h("section", {}, h("h3", {}, title), h("div", { className: "cards" }, ...buttons.keys()));
    const go = () => {
      this.dialog.scrollTo(0, section.offsetTop - (this.dialog.querySelector("form")?.offsetHeight ?? 0));
      section.querySelector<HTMLElement>(".card:not([hidden])")?.focus({ preventScroll: true });
    };
    return { section, buttons, jump: h("button", { type: "button", onclick: go }, title) };
  }

  /** Shows the cards that have every word. */
  private filter(): void {
    const words = plain(this.search.value).split(/\s+/);
    for (const { section, jump, buttons } of this.sections) {
      for (const [button, text] of buttons) button.hidden = !words.every((word) => text.includes(word));
      section.hidden = jump.hidden = [...buttons.keys()].every((button) => button.hidden);
    }
    byId("nothing-found").hidden = this.sections.some(({ section }) => !section.hidden);
  }

  private buttonOf(card: Card): HTMLElement {
    const canvas = h("canvas", { width: 240, height: 120 });
    this.pictures.set(canvas, card);
    const open = () => {
      this.dialog.close();
      // The focus would go back to the Gallery button, where Space opens it again.
      this.stage.focus();
      this.lab.open(card.setup, { isNew: true }).then(() => this.stage.focus(), report);
    };
    return h(
      "button",
      { className: "card", onclick: open },
      canvas,
      h("b", {}, card.scene.title),
      h("span", {}, card.scene.description),
    );
  }

  private async paint(): Promise<void> {
    if (this.isPainted) return;
    this.isPainted = true;
    for (const [canvas, card] of this.pictures)
      paintSmall(canvas, await this.sideEngine.ask("describe", card.setup.text));
  }
}
