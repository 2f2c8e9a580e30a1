// The lanes, side by side.
import { byId } from "../dom";
import { type Lab, type Opened, report } from "../lab";
import { type Figure, isGas, type Law, poseSize, positionOf } from "../model";
import { fastestIn } from "../pace";
import type { Inspection, Player } from "../player";
import { onThemeChange, palette } from "../theme";
import { add, between, boundsOf, minus, norm, type Vec, vec } from "../vector";
import { Camera, type Pixel } from "./camera";
import { LaneView, type Overlay, type Scenery } from "./lane";
import { Solids } from "./solid";

/** All that is there at the start, and the room that the bodies need at these other places. */
function regionToShow({ figure, scene }: Opened, places: Float64Array[]): Vec[] {
  if (figure.domain) return figure.region;
  const corners = places.flatMap((poses) =>
    figure.bodies.flatMap(({ size, fixed }, body) => {
      const reach: Vec = [size, size, figure.dimension === 3 ? size : 0];
      return fixed || poseSize * body >= poses.length
        ? []
        : [-0.5, 0.5].map((side) => add(positionOf(poses, body), reach, side));
    }),
  );
  const [low, high] = boundsOf([...figure.region, ...corners]);
  const room = norm(minus(high, low)) * (scene.contacts ? 0.15 : 0.02);
  const margin: Vec = [room, room, 0];
  return [minus(low, margin), add(high, margin)];
}

export class Stage {
  lanes: LaneView[] = [];
  scenery?: Scenery;
  readonly overlays: Overlay[] = [];
  private readonly element = byId("lanes");
  private region: Vec[] = [];
  private foreseen: Float64Array[] = [];
  /** Null where there is no WebGL. */
  private solids?: Solids | null;
  private drawn = -1;
  private inspected?: Inspection;
  /** The view to go back to after a close look at an impact. */
  private wideCamera?: Camera;
  private readonly laneListeners: ((lane: LaneView, index: number) => void)[] = [];

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
  ) {
    lab.onOpen((opened) => this.show(opened));
    new ResizeObserver(() => this.arrange()).observe(this.element);
    onThemeChange(() => this.refresh());
  }

  onLane(listener: (lane: LaneView, index: number) => void): void {
    this.laneListeners.push(listener);
  }

  refresh(): void {
    this.drawn = -1;
  }

  select({ body, link }: { body?: number; link?: number }): void {
    if (this.scenery) Object.assign(this.scenery, { selected: body, selectedLink: link });
    this.player.revision++;
  }

  /** So that the keys go to the scene. */
  focus(): void {
    this.lanes[0].canvas.focus({ preventScroll: true, focusVisible: false });
  }

  magnify(factor: number): void {
    this.scenery?.camera.magnify(factor);
    this.refresh();
  }

  moveView(step: Pixel, pans: boolean): void {
    if (pans || this.scenery?.figure.dimension === 2) this.scenery?.camera.pan(step);
    else this.scenery?.camera.orbit(step);
    this.refresh();
  }

  /** Until the clock moves on. */
  closeIn(points: Vec[], margin: number): void {
    if (!this.scenery) return;
    const [low, high] = boundsOf(points);
    this.widen();
    this.wideCamera = this.scenery.camera;
    this.scenery.camera = this.wideCamera.closingInOn(between(low, high), norm(minus(high, low)) * 0.36 + margin);
    this.refresh();
  }

  /** Back from a close look at an impact. */
  private widen(): void {
    if (!this.scenery || !this.wideCamera) return;
    const { width, height } = this.scenery.camera;
    this.scenery.camera = Object.assign(this.wideCamera, { width, height });
    this.wideCamera = undefined;
    this.refresh();
  }

  /** As Restart does. An edit keeps the close look, since the pointer is still at work in it. */
  async restart(): Promise<void> {
    await this.player.restart();
    this.widen();
  }

  /** Brings everything into view. */
  fit(): void {
    const { opened } = this.lab;
    if (!opened || !this.scenery) return;
    const { figure } = opened;
    this.wideCamera = undefined;
    this.region = regionToShow(opened, [
      ...this.foreseen,
      ...this.player.frame.lanes.flatMap(({ sight }) => sight?.poses ?? []),
    ]);
    this.scenery.camera = new Camera(figure, this.region);
    const reach = isGas(figure) ? 4 * figure.bodies[0].size : norm(minus(figure.region[1], figure.region[0])) / 6;
    this.scenery.arrowTime = Math.min(reach / fastestIn(figure), this.player.pace * (opened.scene.gravity ? 0.3 : 1));
    this.arrange();
  }

  private show({ setup, figure, isNew, foreseen }: Opened): void {
    if (isNew) this.foreseen = foreseen;
    if (setup.laws.join() !== this.lanes.map((lane) => lane.law).join()) this.makeLanes(setup.laws);
    const earlier = isNew ? undefined : this.scenery;
    const selected = earlier?.figure.bodies.length === figure.bodies.length ? earlier.selected : undefined;
    this.scenery = {
      camera: new Camera(figure),
      arrowTime: 1,
      ...earlier,
      figure,
      selected,
      selectedLink: earlier?.figure.links.length === figure.links.length ? earlier.selectedLink : undefined,
      paintSolids: this.solidPainter(figure),
    };
    if (earlier) this.arrange();
    else this.fit();
  }

  private solidPainter(figure: Figure): Scenery["paintSolids"] {
    if (figure.dimension === 2) return undefined;
    try {
      if (this.solids === undefined) this.solids = new Solids();
    } catch {
      this.solids = null;
    }
    const { solids } = this;
    return solids
      ? (pen, poses) => this.scenery && solids.paint(pen, this.scenery.camera, figure, poses, this.region)
      : undefined;
  }

  setLaws(laws: Law[]): void {
    if (this.lab.opened) this.lab.open({ ...this.lab.opened.setup, laws }).catch(report);
  }

  private makeLanes(laws: Law[]): void {
    const focused = this.lanes.findIndex((lane) => lane.element.contains(document.activeElement));
    this.lanes = laws.map((law, index) => {
      const setLaw = (other?: Law) => this.setLaws(laws.toSpliced(index, 1, ...(other ? [other] : [])));
      const lane = new LaneView(this.lab, index, law, setLaw, laws.length > 1);
      for (const listener of this.laneListeners) listener(lane, index);
      return lane;
    });
    this.element.replaceChildren(...this.lanes.map((lane) => lane.element));
    this.element.dataset.count = String(laws.length);
    this.lanes[focused]?.element.querySelector("select")?.focus();
  }

  /** In as many columns as draw the scene largest. */
  private arrange(): void {
    if (!this.scenery || this.element.clientWidth === 0) return;
    const { camera } = this.scenery;
    const count = this.lanes.length;
    const size = (columns: number) =>
      Math.min(
        this.element.clientWidth / columns / camera.aspect,
        this.element.clientHeight / Math.ceil(count / columns) - 40,
      );
    const columns = [1, 2, 3, 4]
      .filter((k) => k <= count && (k === 1 || this.element.clientWidth / k > 165))
      .reduce((a, b) => (size(b) > size(a) ? b : a));
    this.element.style.setProperty("--columns", String(columns));
    const { width, height } = this.lanes[0].canvas.getBoundingClientRect();
    Object.assign(camera, { width, height });
    this.refresh();
  }

  /** Closes in on the contacts that fire in an impact, and backs away once the clock moves on. */
  private followInspection(scenery: Scenery): void {
    const { inspection, isAtStart } = this.player;
    if (!inspection && !isAtStart) this.widen();
    if (inspection === this.inspected) return;
    this.inspected = inspection;
    const results = inspection?.traces.flatMap((trace) => (typeof trace === "object" ? trace.result : [])) ?? [];
    const fired = results.flatMap(({ trace, contacts }) =>
      [...new Set(trace.flatMap((round) => round.contacts))].map((contact) => contacts[contact]),
    );
    if (fired.length === 0 || this.player.isInstant) return;
    const names = new Set(fired.flatMap(({ bodies }) => bodies));
    const size = Math.max(
      ...scenery.figure.bodies.filter((body) => !body.fixed && names.has(body.name)).map((body) => body.size),
    );
    this.closeIn(
      fired.map(({ point }) => vec(point)),
      1.2 * size,
    );
  }

  draw(now: number): void {
    if (!this.scenery || (this.drawn === this.player.revision && !this.lanes.some((lane) => lane.isFading))) return;
    this.drawn = this.player.revision;
    this.followInspection(this.scenery);
    for (const lane of this.lanes) lane.draw(this.scenery, this.player, this.overlays, now);
  }

  /** The lanes as they stand, each under its law's name. */
  picture(): HTMLCanvasElement {
    const whole = this.element.getBoundingClientRect();
    const ratio = this.lanes[0].canvas.width / this.lanes[0].canvas.clientWidth;
    const canvas = Object.assign(document.createElement("canvas"), {
      width: whole.width * ratio,
      height: whole.height * ratio,
    });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.scale(ratio, ratio);
    pen.fillStyle = palette.paper;
    pen.fillRect(0, 0, whole.width, whole.height);
    Object.assign(pen, { fillStyle: palette.ink, font: "600 15px system-ui, sans-serif" });
    for (const lane of this.lanes) {
      const { left, top, width, height } = lane.canvas.getBoundingClientRect();
      pen.drawImage(lane.canvas, left - whole.left, top - whole.top, width, height);
      pen.fillText(lane.law, left - whole.left + 10, top - whole.top - 12);
    }
    return canvas;
  }
}
