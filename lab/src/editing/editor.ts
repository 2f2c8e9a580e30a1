// What the tools do to a 2D scene. A change made in mid-run starts a new scene from that moment.
import { latestOnly, tell } from "./dom";
import * as edits from "./edits";
import { type Lab, report } from "./lab";
import { isRemoved, type Scene } from "./model";
import type { Player } from "./player";
import { between, type Vec } from "./vector";
import type { Pixel } from "./view/camera";
import { pathOf } from "./view/flat";
import type { Stage } from "./view/stage";

export type Tool = "move" | edits.Addition | "pin" | "delete";

/** In pixels. */
const snapReach = 9;

export class Editor {
  tool: Tool = "move";

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
    private readonly stage: Stage,
  ) {}

  get isAvailable(): boolean {
    return this.lab.opened?.scene.dimension === 2 && !this.player.isInstant;
  }

  select(body: number | undefined): void {
    if (this.stage.scenery) this.stage.scenery.selected = body;
    this.player.revision++;
  }

  /** With those that can move first. */
  bodiesAt(lane: number, pixel: Pixel, slack: number): number[] {
    const { scenery } = this.stage;
    const poses = this.stage.lanes[lane].shown?.poses;
    if (!scenery || !poses) return [];
    const { bodies } = scenery.figure;
    const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    const within = (width: number) => {
      pen.lineWidth = 2 * width;
      const holds = (path: Path2D) =>
        width === 0 ? pen.isPointInPath(path, ...pixel) : pen.isPointInStroke(path, ...pixel);
      return [...bodies.keys()].filter(
        (index) =>
          !isRemoved(poses, index) &&
          bodies[index].outlines.some((outline) => holds(pathOf(outline, scenery.camera, poses, index))),
      );
    };
    const inside = within(0);
    return (inside.length > 0 || slack === 0 ? inside : within(slack)).sort(
      (a, b) => Number(bodies[a].fixed) - Number(bodies[b].fixed),
    );
  }

  /** The lane's scene as it is now, with a gas made into bodies. It stops the clock. */
  private async sceneNow(lane: number): Promise<Scene> {
    this.player.play(false);
    const scene = this.lab.opened?.scene;
    if (scene && !scene.gas && this.player.isAtStart) return scene;
    return { ...(await this.lab.engine.ask("sceneNow", lane)), time: 0 };
  }

  private async snap(scene: Scene, body: number): Promise<void> {
    const reach = snapReach / (this.stage.scenery?.camera.scale ?? 1);
    edits.shiftBody(scene, body, await this.lab.engine.ask("snap", scene, body, reach));
  }

  /** Each call edits the scene as it was at the first. One that the core refuses is passed over. */
  private gesture<Value>(lane: number, edit: (scene: Scene, value: Value) => unknown): (value: Value) => Promise<void> {
    let start: Promise<Scene> | undefined;
    const gesture = Symbol();
    return latestOnly(async (value) => {
      try {
        await this.lab.change((scene) => edit(scene, value), { from: await (start ??= this.sceneNow(lane)), gesture });
      } catch (error) {
        report(error);
      }
    });
  }

  /** Takes the whole shift so far, and whether to snap. */
  mover(lane: number, body: number): (move: { shift: Vec; snaps: boolean }) => Promise<void> {
    return this.gesture(lane, async (scene, { shift, snaps }) => {
      edits.shiftBody(scene, body, shift);
      if (snaps) await this.snap(scene, body);
    });
  }

  aimer(lane: number, body: number): (velocity: Vec) => Promise<void> {
    return this.gesture(lane, (scene, velocity) => edits.setVelocity(scene, body, velocity));
  }

  async remove(lane: number, body: number): Promise<void> {
    await this.lab.change((scene) => edits.removeBody(scene, body), { from: await this.sceneNow(lane) });
  }

  /** Uses any tool but the one that moves. */
  async use(tool: Exclude<Tool, "move">, lane: number, pixel: Pixel): Promise<void> {
    const { scenery } = this.stage;
    if (!scenery) return;
    const { camera, figure } = scenery;
    const place = camera.pointAt(pixel);
    const under = this.bodiesAt(lane, pixel, tool === "delete" ? snapReach : 0);
    const from = structuredClone(await this.sceneNow(lane));
    if (tool === "delete") {
      if (edits.removePin(from, place, snapReach / camera.scale)) await this.lab.change(() => {}, { from });
      else if (under.length > 0) await this.remove(lane, under[0]);
    } else if (tool === "pin") {
      if (under.length === 0 || figure.bodies[under[0]].fixed) return tell("Put a pin on a body that can move.");
      await this.lab.change((scene) => edits.addPin(scene, under.slice(0, 2), place), { from });
    } else {
      const sizes = figure.bodies
        .filter((body) => !body.fixed)
        .map(({ outlines: [first], size }) => (first?.kind === "ball" ? size : size / Math.SQRT2));
      const size = Number((sizes.sort((a, b) => a - b)[sizes.length >> 1] || camera.extent / 12).toPrecision(6));
      const added = edits.addBody(from, tool, place, size, between(figure.region[0], figure.region[1]));
      await this.lab.change((scene) => this.snap(scene, added), { from });
      this.select(added);
    }
  }
}
