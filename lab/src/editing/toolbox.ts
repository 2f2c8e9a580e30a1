// The tools that add and delete.
import { byId, tell } from "../dom";
import { type Lab, report } from "../lab";
import type { Player } from "../player";
import { addBlock, addWall, linksOf } from "../scene/edits";
import { addMotor, addPin, addTether } from "../scene/links";
import { distance, type Pixel } from "../view/camera";
import type { Stage } from "../view/stage";
import { type Editor, snapReach } from "./editor";
import type { Drag } from "./gestures";
import { bodiesAt, pinAt, tetherAt } from "./picking";
import { endAt, paintPlan, type Plan, planBlock, planTether, planWall, shortestDrag, type Site } from "./plans";

type Tool = "move" | Plan["kind"] | "pin" | "motor" | "delete";

/** Milliseconds within which a second press at one place is half of a double click. */
const doubleClick = 450;

export class Toolbox {
  tool: Tool = "move";
  private readonly buttons = [...byId("tools").querySelectorAll<HTMLButtonElement>("[data-tool]")];
  private preview?: Plan;
  /** A tether can be made with two clicks. */
  private firstEnd?: Pixel;
  private lastPress?: { pixel: Pixel; time: number };
  private busy: Promise<void> = Promise.resolve();

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly editor: Editor,
  ) {
    for (const button of this.buttons) button.onclick = () => this.choose(button.dataset.tool as Tool);
    stage.overlays.push((pen, scenery, shown) => this.preview && paintPlan(pen, this.preview, scenery, shown));
    lab.onOpen(({ isNew }) => {
      for (const button of this.buttons) button.disabled = !editor.isAvailable;
      if (isNew) this.choose("move");
    });
  }

  choose(tool: Tool): void {
    this.tool = byId("lanes").dataset.tool = tool;
    this.firstEnd = this.lastPress = undefined;
    this.show(undefined);
    for (const button of this.buttons) button.ariaPressed = String(button.dataset.tool === tool);
    if (tool !== "move") this.player.play(false);
  }

  private siteOf(lane: number, isFree: boolean): Site | undefined {
    const { scenery } = this.stage;
    const shown = this.stage.lanes.at(lane)?.shown;
    return scenery && shown && { scenery, shown, isFree };
  }

  private plan(site: Site | undefined, pressed: Pixel | undefined, pixel: Pixel): Plan | undefined {
    const { tool } = this;
    if (!site || tool === "move" || tool === "pin" || tool === "motor" || tool === "delete") return undefined;
    if (tool === "ball" || tool === "box") return planBlock(site, tool, pixel);
    if (tool === "wall") return planWall(site, pressed ?? pixel, pixel);
    return planTether(site, tool, this.firstEnd ?? pressed ?? pixel, pixel);
  }

  private show(plan: Plan | undefined): void {
    if (plan || this.preview) this.stage.refresh();
    this.preview = plan;
  }

  hover(lane: number, pixel: Pixel | undefined, isFree: boolean): void {
    if (pixel || !this.firstEnd) this.show(pixel && this.plan(this.siteOf(lane, isFree), undefined, pixel));
  }

  press(lane: number, pressed: Pixel, time: number): Drag {
    const { lastPress } = this;
    this.lastPress = { pixel: pressed, time };
    if (lastPress && time - lastPress.time < doubleClick && distance(lastPress.pixel, pressed) < 5)
      return { move() {} };
    return {
      move: (pixel, { altKey }) => this.show(this.plan(this.siteOf(lane, altKey), pressed, pixel)),
      release: (pixel, { altKey }) => this.use(lane, pressed, pixel, altKey),
    };
  }

  /** One use at a time, each on what the last has left. */
  use(lane: number, pressed: Pixel, released: Pixel, isFree = false): void {
    const { tool } = this;
    const isTether = tool === "rod" || tool === "rope" || tool === "spring";
    if (isTether && !this.firstEnd && distance(pressed, released) < shortestDrag) {
      this.firstEnd = pressed;
      return this.hover(lane, released, isFree);
    }
    const site = this.siteOf(lane, isFree);
    const plan = this.plan(site, pressed, released);
    this.firstEnd = undefined;
    this.show(undefined);
    if (!site) return;
    const act = () =>
      plan
        ? this.add(lane, plan, isFree)
        : tool === "delete"
          ? this.remove(lane, site, pressed)
          : this.pin(lane, site, pressed, tool === "motor");
    this.busy = this.busy.then(act).catch(report);
  }

  private async add(lane: number, plan: Plan, isFree: boolean): Promise<void> {
    let added = 0;
    if ("ends" in plan) {
      if (plan.ends[0].body === plan.ends[1].body)
        return tell(`Draw a ${plan.kind} from a body to another, or to a place on the ground.`);
      await this.editor.change(lane, (scene) => (added = addTether(scene, plan.kind, plan.ends, this.player.pace)));
      return this.stage.select({ link: added });
    }
    await this.editor.change(lane, (scene) => {
      added =
        plan.kind === "wall"
          ? addWall(scene, plan.place, plan.normal)
          : addBlock(scene, plan.kind, plan.place, plan.size, plan.angle);
      return isFree || this.editor.snap(scene, added);
    });
    this.stage.select({ body: added });
  }

  /** A pin that is there already is kept, and may get the motor. */
  private async pin(lane: number, site: Site, pixel: Pixel, withMotor: boolean): Promise<void> {
    const { scenery, shown } = site;
    let link = pinAt(scenery, shown, pixel, snapReach);
    const { body, place } = endAt(site, pixel);
    if (link === undefined && body === undefined) return tell(`Put a ${this.tool} on a body that can move.`);
    const isThere =
      link !== undefined && (!withMotor || (this.lab.opened && linksOf(this.lab.opened.scene)[link].motor));
    if (!isThere) {
      await this.editor.change(lane, (scene) => {
        link ??= addPin(scene, bodiesAt(scenery, shown, pixel, 0).slice(0, 2), place);
        if (withMotor) addMotor(scene, link, scenery.camera.extent, this.player.pace);
      });
    }
    this.stage.select({ link });
  }

  private remove(lane: number, { scenery, shown }: Site, pixel: Pixel): Promise<void> {
    const bodyWithin = (slack: number) => bodiesAt(scenery, shown, pixel, slack).at(0);
    const inside = bodyWithin(0);
    const isLoose = inside !== undefined && !scenery.figure.bodies[inside].fixed;
    const link =
      pinAt(scenery, shown, pixel, snapReach) ?? (isLoose ? undefined : tetherAt(scenery, shown, pixel, snapReach));
    return this.editor.remove(lane, { link, body: inside ?? bodyWithin(snapReach) });
  }
}
