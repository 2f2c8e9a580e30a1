// Changes to the bodies that are there. A change made in mid-run starts a new scene from that moment.
import { isTouched, latestOnly } from "../dom";
import { type Lab, report } from "../lab";
import type { Scene } from "../model";
import type { Player } from "../player";
import * as edits from "../scene/edits";
import { hangerOf, hangingAngle, removeLink, swing } from "../scene/links";
import { add, cross, dot, minus, norm, type Vec, vec } from "../vector";
import type { Stage } from "../view/stage";
import { guided } from "./guides";

/** In pixels. */
export const snapReach = isTouched ? 11 : 9;

export interface Move {
  /** The whole shift so far. */
  shift: Vec;
  /** With no snapping, guides or swinging. */
  isFree: boolean;
  /** Of a drag: where the body was taken hold of, and what it may line up with. */
  drag?: { grip: Vec; marks: Vec[] };
}

export class Editor {
  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
    private readonly stage: Stage,
  ) {}

  get isAvailable(): boolean {
    return this.lab.opened?.scene.dimension === 2 && !this.player.isInstant;
  }

  private get scale(): number {
    return this.stage.scenery?.camera.scale ?? 1;
  }

  /** It stops the clock. */
  private async startFrom(lane: number): Promise<Scene> {
    this.player.play(false);
    const scene = await this.player.sceneNow(lane);
    return scene === this.lab.opened?.scene ? scene : { ...scene, time: 0 };
  }

  async change(lane: number, edit: (scene: Scene) => unknown): Promise<void> {
    await this.lab.change(edit, { from: await this.startFrom(lane) });
  }

  async snap(scene: Scene, body: number): Promise<void> {
    edits.shiftBody(scene, body, await this.lab.engine.ask("snap", scene, body, snapReach / this.scale));
  }

  /** Each call edits the scene as it was at the first. One that the core refuses is passed over. */
  private gesture<Value>(lane: number, edit: (scene: Scene, value: Value) => unknown): (value: Value) => Promise<void> {
    let start: Promise<Scene> | undefined;
    const gesture = Symbol();
    return latestOnly(async (value) => {
      try {
        await this.lab.change((scene) => edit(scene, value), { from: await (start ??= this.startFrom(lane)), gesture });
      } catch (error) {
        report(error);
      }
    });
  }

  mover(lane: number, body: number): (move: Move) => Promise<void> {
    return this.gesture(lane, async (scene, { shift, isFree, drag }) => {
      if (isFree) return edits.shiftBody(scene, body, shift);
      const centre = vec(edits.bodiesOf(scene)[body].position);
      if (this.swings(scene, body, drag?.grip ?? centre, shift)) return;
      const camera = this.stage.scenery?.camera;
      const place = drag && camera ? guided(add(centre, shift), drag.marks, camera) : add(centre, shift);
      edits.placeBody(scene, body, place);
      await this.snap(scene, body);
    });
  }

  /** Returns whether the body hangs. Near straight down, it goes exactly there. */
  private swings(scene: Scene, body: number, grip: Vec, shift: Vec): boolean {
    const hanger = hangerOf(scene, body);
    if (!hanger) return false;
    const from = minus(grip, hanger.pivot);
    const to = add(from, shift);
    const [angle, was] = [Math.atan2(cross(from, to)[2], dot(from, to)), hangingAngle(scene, hanger)];
    swing(scene, hanger, Math.abs(was + angle) * norm(from) * this.scale < snapReach ? -was : angle);
    return true;
  }

  aimer(lane: number, body: number): (velocity: Vec) => Promise<void> {
    return this.gesture(lane, (scene, velocity) => edits.setVelocity(scene, body, velocity));
  }

  remove(lane: number, { body, link }: { body?: number; link?: number }): Promise<void> {
    if (link !== undefined) return this.change(lane, (scene) => removeLink(scene, link));
    return body === undefined ? Promise.resolve() : this.change(lane, (scene) => edits.removeBody(scene, body));
  }
}
