// Mouse and touch on a lane's picture.
import type { Player } from "../player";
import { distance, type Pixel } from "../view/camera";
import type { Stage } from "../view/stage";
import type { Toolbox } from "./toolbox";

export interface Drag {
  move: (pixel: Pixel, event: PointerEvent) => void;
  release?: (pixel: Pixel, event: PointerEvent) => void;
}

/** Takes hold of what is within `slack` pixels, if it has a use for it. */
export interface Grabber {
  grab(lane: number, pixel: Pixel, slack: number): Drag | undefined;
}

export class Gestures {
  private drag?: Drag;
  private isHolding = false;
  private readonly fingers = new Map<number, Pixel>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly lane: number,
    private readonly stage: Stage,
    private readonly player: Player,
    private readonly toolbox: Toolbox,
    private readonly grabbers: Grabber[],
  ) {
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onpointerleave = () => toolbox.hover(lane, undefined, false);
    // A finger on the background still scrolls the page.
    canvas.addEventListener(
      "touchstart",
      (event) => (this.isHolding || event.touches.length > 1) && event.preventDefault(),
      { passive: false },
    );
    canvas.addEventListener(
      "wheel",
      (event) => (event.preventDefault(), stage.magnify(Math.exp(-event.deltaY / 500))),
      {
        passive: false,
      },
    );
  }

  private pixelOf(event: PointerEvent): Pixel {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private hold(pixel: Pixel, event: PointerEvent): Drag | undefined {
    if (this.toolbox.tool !== "move") return this.toolbox.press(this.lane, pixel, event.timeStamp);
    const slack = event.pointerType === "touch" ? 20 : 10;
    return this.grabbers.reduce<Drag | undefined>(
      (held, grabber) => held ?? grabber.grab(this.lane, pixel, slack),
      undefined,
    );
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const pixel = this.pixelOf(event);
    this.fingers.set(event.pointerId, pixel);
    this.canvas.setPointerCapture(event.pointerId);
    if (this.fingers.size > 1) return void (this.drag = undefined);
    const held = this.hold(pixel, event);
    this.isHolding = held !== undefined || this.stage.scenery?.figure.dimension === 3;
    let last = pixel;
    this.drag = held ?? {
      move: (next, { shiftKey }) => {
        this.stage.moveView([next[0] - last[0], next[1] - last[1]], shiftKey);
        last = next;
      },
    };
  }

  private move(event: PointerEvent): void {
    const pixel = this.pixelOf(event);
    const before = this.fingers.get(event.pointerId);
    if (!before) return this.toolbox.hover(this.lane, pixel, event.altKey);
    const other = [...this.fingers].find(([id]) => id !== event.pointerId)?.[1];
    this.fingers.set(event.pointerId, pixel);
    if (other) this.stage.magnify(distance(pixel, other) / (distance(before, other) || 1));
    else this.drag?.move(pixel, event);
  }

  private release(event: PointerEvent): void {
    if (event.type === "pointerup") this.drag?.release?.(this.pixelOf(event), event);
    this.fingers.delete(event.pointerId);
    this.drag = this.player.pull = undefined;
    this.isHolding = false;
  }
}
