// Mouse, touch and keys on a lane's picture.
import { tell } from "./dom";
import type { Editor } from "./editor";
import { report } from "./lab";
import { positionOf, velocityOf } from "./model";
import type { Player } from "./player";
import { add, minus, norm, scaled, type Vec, zero } from "./vector";
import type { Pixel } from "./view/camera";
import { type LaneView, mostArrows } from "./view/lane";
import type { Stage } from "./view/stage";

type Drag = (pixel: Pixel, event: PointerEvent) => void;

const arrowKeys: Record<string, Pixel | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const distance = (a: Pixel, b: Pixel) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Gestures {
  private drag?: Drag;
  private isHolding = false;
  private readonly fingers = new Map<number, Pixel>();
  private keyed: Promise<void> = Promise.resolve();

  constructor(
    private readonly view: LaneView,
    private readonly lane: number,
    private readonly stage: Stage,
    private readonly player: Player,
    private readonly editor: Editor,
  ) {
    const { canvas } = view;
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onkeydown = (event) => this.key(event);
    // A finger on the background still scrolls the page.
    canvas.addEventListener(
      "touchstart",
      (event) => (this.isHolding || event.touches.length > 1) && event.preventDefault(),
      { passive: false },
    );
    canvas.addEventListener("wheel", (event) => (event.preventDefault(), this.magnify(Math.exp(-event.deltaY / 500))), {
      passive: false,
    });
  }

  private pixelOf(event: PointerEvent): Pixel {
    const { left, top } = this.view.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private magnify(factor: number): void {
    this.stage.scenery?.camera.magnify(factor);
    this.stage.refresh();
  }

  private moveView(step: Pixel, pans: boolean): void {
    const { scenery } = this.stage;
    if (pans || scenery?.figure.dimension === 2) scenery?.camera.pan(step);
    else scenery?.camera.orbit(step);
    this.stage.refresh();
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const pixel = this.pixelOf(event);
    this.fingers.set(event.pointerId, pixel);
    this.view.canvas.setPointerCapture(event.pointerId);
    if (this.fingers.size > 1) return;
    const { tool } = this.editor;
    if (this.editor.isAvailable && tool !== "move") {
      this.editor.use(tool, this.lane, pixel).catch(report);
      return;
    }
    const held = this.editor.isAvailable ? this.grab(pixel, event.pointerType === "touch" ? 20 : 10) : undefined;
    this.isHolding = held !== undefined || this.stage.scenery?.figure.dimension === 3;
    let last = pixel;
    this.drag =
      held ??
      ((next, { shiftKey }) => {
        this.moveView([next[0] - last[0], next[1] - last[1]], shiftKey);
        last = next;
      });
  }

  /** The body whose arrow's tip is there. That of a selected body at rest is at its centre. */
  private arrowAt(pixel: Pixel, slack: number): number | undefined {
    const { scenery } = this.stage;
    const poses = this.view.shown?.poses;
    if (!scenery || !poses || this.player.playing) return undefined;
    const { figure, camera, arrowTime, selected } = scenery;
    return [
      ...(selected === undefined ? [] : [selected]),
      ...(figure.bodies.length <= mostArrows ? figure.bodies.keys() : []),
    ].find((body) => {
      const reach = scaled(velocityOf(poses, body), arrowTime);
      const isShown = (body === selected && !figure.bodies[body].fixed) || norm(reach) * camera.scale > slack;
      return (
        isShown &&
        distance(pixel, camera.project(add(positionOf(poses, body), reach))) <
          (body === selected && norm(reach) === 0 ? 7 : slack)
      );
    });
  }

  private grab(pixel: Pixel, slack: number): Drag | undefined {
    const { scenery } = this.stage;
    const poses = this.view.shown?.poses;
    if (!scenery || !poses) return undefined;
    const { camera, arrowTime } = scenery;
    const aimed = this.arrowAt(
      pixel,
      this.editor.bodiesAt(this.lane, pixel, 0).length > 0 ? Math.min(slack, 8) : slack,
    );
    const body = aimed ?? this.editor.bodiesAt(this.lane, pixel, slack / 2).at(0);
    this.editor.select(body);
    if (body === undefined) return undefined;
    const centre = positionOf(poses, body);
    const shiftTo = (next: Pixel) => minus(camera.pointAt(next), camera.pointAt(pixel));
    if (this.player.playing && !scenery.figure.bodies[body].fixed) {
      const pull = (next: Pixel) => void (this.player.pull = { body, place: add(centre, shiftTo(next)) });
      pull(pixel);
      return pull;
    }
    const [move, aim] = [this.editor.mover(this.lane, body), this.editor.aimer(this.lane, body)];
    let hasMoved = false;
    return (next, { altKey }) => {
      if (!(hasMoved ||= distance(next, pixel) > 3)) return;
      if (aimed === undefined) return void move({ shift: shiftTo(next), snaps: !altKey });
      // A part of only a few pixels is meant as none.
      const parts = minus(camera.pointAt(next), centre).map((part) =>
        Math.abs(part) * camera.scale < 4 && !altKey ? 0 : part / arrowTime,
      );
      void aim(parts as Vec);
    };
  }

  private move(event: PointerEvent): void {
    const pixel = this.pixelOf(event);
    const before = this.fingers.get(event.pointerId);
    if (!before) return;
    const other = [...this.fingers].find(([id]) => id !== event.pointerId)?.[1];
    this.fingers.set(event.pointerId, pixel);
    if (other) this.magnify(distance(pixel, other) / (distance(before, other) || 1));
    else this.drag?.(pixel, event);
  }

  private release(event: PointerEvent): void {
    this.fingers.delete(event.pointerId);
    this.drag = this.player.pull = undefined;
    this.isHolding = false;
  }

  private key(event: KeyboardEvent): void {
    const { scenery } = this.stage;
    if (!scenery || event.ctrlKey || event.metaKey) return;
    const { figure, camera, selected } = scenery;
    const arrow = arrowKeys[event.key];
    const { tool } = this.editor;
    if (event.key.toLowerCase() === "n" && this.editor.isAvailable && figure.bodies.length > 0) {
      const next =
        ((selected ?? (event.shiftKey ? 0 : -1)) + figure.bodies.length + (event.shiftKey ? -1 : 1)) %
        figure.bodies.length;
      this.editor.select(next);
      tell(`Selected: ${figure.bodies[next].name}. The arrow keys move it, and with Shift change its velocity.`);
    } else if (event.key === "Escape") {
      this.editor.select(undefined);
    } else if (event.key === "Enter" && tool !== "move" && this.editor.isAvailable) {
      const poses = this.view.shown?.poses ?? figure.poses;
      const place =
        selected !== undefined && (tool === "pin" || tool === "delete") ? positionOf(poses, selected) : camera.centre;
      this.editor.use(tool, this.lane, camera.project(place)).catch(report);
    } else if (selected !== undefined && (event.key === "Delete" || event.key === "Backspace")) {
      this.editor.remove(this.lane, selected).catch(report);
    } else if (arrow && selected === undefined) {
      this.moveView([-20 * arrow[0], -20 * arrow[1]], event.shiftKey);
    } else if (arrow && selected !== undefined) {
      // Farther than snapping reaches, or a body could never leave its neighbour.
      const step = scaled([arrow[0], -arrow[1], 0], (event.altKey ? 1 : 12) / camera.scale);
      this.keyed = this.keyed.then(() => this.nudge(selected, step, event));
    } else {
      return;
    }
    event.preventDefault();
  }

  private nudge(body: number, step: Vec, { shiftKey, altKey }: KeyboardEvent): Promise<void> {
    if (!shiftKey) return this.editor.mover(this.lane, body)({ shift: step, snaps: !altKey });
    const poses = this.player.frame.lanes[this.lane].sight?.poses;
    const velocity = add(poses ? velocityOf(poses, body) : zero, step, 1 / (this.stage.scenery?.arrowTime ?? 1));
    return this.editor.aimer(this.lane, body)(velocity);
  }
}
