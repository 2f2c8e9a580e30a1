import { type Card, cardOf, shelves } from "./catalogue";
import { byId, h } from "./dom";
import type { Engine } from "./engine";
import { type Lab, report } from "./lab";
import { type Figure, positionOf, velocityOf } from "./model";
import { fastestIn } from "./pace";
import { onThemeChange, palette } from "./theme";
import { add } from "./vector";
import { Camera } from "./view/camera";
import { paintBodies, paintDomain } from "./view/flat";
import { paintArrow, paintLinks, penOf } from "./view/marks";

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

export class Gallery {
  readonly cards: Map<string, Card>;
  private readonly dialog = byId<HTMLDialogElement>("gallery");
  private isPainted = false;
  private readonly pictures = new Map<HTMLCanvasElement, Card>();

  /** `sideEngine` is not the lab's own, which a heavy scene may be keeping busy. */
  constructor(
    private readonly lab: Lab,
    private readonly sideEngine: Engine,
  ) {
    this.cards = new Map(lab.listing.examples.map(({ name, scene }) => [name, cardOf(name, scene)]));
    const sections = Object.entries(shelves).map(([title, shelf]) => {
      const buttons = Object.keys(shelf)
        .flatMap((name) => this.cards.get(name) ?? [])
        .map((card) => this.buttonOf(card));
      return h("section", {}, h("h3", {}, title), h("div", { className: "cards" }, ...buttons));
    });
    byId("shelves").replaceChildren(...sections);
    onThemeChange(() => (this.isPainted = false));
    byId("open-gallery").onclick = () => {
      this.dialog.showModal();
      this.paint().catch(report);
    };
  }

  private buttonOf(card: Card): HTMLElement {
    const canvas = h("canvas", { width: 240, height: 120 });
    this.pictures.set(canvas, card);
    const open = () => {
      this.dialog.close();
      this.lab.open(card.setup, { isNew: true }).catch(report);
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
