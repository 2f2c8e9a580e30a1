// The keys of a lane's picture, which do all that a pointer does.
import { tell } from "../dom";
import { report } from "../lab";
import { positionOf, velocityOf } from "../model";
import { add, scaled, type Vec, zero } from "../vector";
import type { Pixel } from "../view/camera";
import type { Scenery } from "../view/lane";
import type { Stage } from "../view/stage";
import type { Editor } from "./editor";
import type { Toolbox } from "./toolbox";

const arrowKeys: Record<string, Pixel | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class LaneKeys {
  private keyed: Promise<void> = Promise.resolve();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly lane: number,
    private readonly stage: Stage,
    private readonly editor: Editor,
    private readonly toolbox: Toolbox,
  ) {
    canvas.onkeydown = (event) => {
      if (stage.scenery && !event.ctrlKey && !event.metaKey && this.takes(event, stage.scenery)) event.preventDefault();
    };
  }

  private takes(event: KeyboardEvent, scenery: Scenery): boolean {
    const { figure, camera, selected, selectedLink } = scenery;
    const arrow = arrowKeys[event.key];
    const edits = this.editor.isAvailable;
    if (event.key.toLowerCase() === "n" && edits && figure.bodies.length > 0) {
      const count = figure.bodies.length;
      const next = ((selected ?? (event.shiftKey ? 0 : -1)) + count + (event.shiftKey ? -1 : 1)) % count;
      this.stage.select({ body: next });
      tell(`Selected: ${figure.bodies[next].name}. The arrow keys move it, and with Shift change its velocity.`);
    } else if (event.key === "Escape") {
      if (selected === undefined && selectedLink === undefined) this.toolbox.choose("move");
      this.stage.select({});
    } else if (event.key === "Enter" && this.toolbox.tool !== "move") {
      const onBody = selected !== undefined && !["ball", "box", "wall"].includes(this.toolbox.tool);
      const pixel = camera.project(onBody ? positionOf(this.poses ?? figure.poses, selected) : camera.centre);
      this.toolbox.use(this.lane, pixel, pixel);
    } else if (edits && (event.key === "Delete" || event.key === "Backspace")) {
      this.editor.remove(this.lane, { body: selected, link: selectedLink }).catch(report);
    } else if (arrow && (selected === undefined || !edits)) {
      this.stage.moveView([-20 * arrow[0], -20 * arrow[1]], event.shiftKey);
    } else if (arrow && selected !== undefined) {
      // Farther than snapping reaches, or a body could never leave its neighbour.
      const step = scaled([arrow[0], -arrow[1], 0], (event.altKey ? 1 : 12) / camera.scale);
      this.keyed = this.keyed.then(() => this.nudge(selected, step, event));
    } else {
      return false;
    }
    return true;
  }

  private get poses(): Float64Array | undefined {
    return this.stage.lanes[this.lane].shown?.poses;
  }

  private nudge(body: number, step: Vec, { shiftKey, altKey }: KeyboardEvent): Promise<void> {
    if (!shiftKey) return this.editor.mover(this.lane, body)({ shift: step, isFree: altKey });
    const { poses } = this;
    const velocity = add(poses ? velocityOf(poses, body) : zero, step, 1 / (this.stage.scenery?.arrowTime ?? 1));
    return this.editor.aimer(this.lane, body)(velocity);
  }
}
