// In any scene whose motors hold two pins against their limits, those pins are flippers.
import { byId, takesText } from "../dom";
import type { Gesture, Lab } from "../lab";
import type { Scene } from "../model";
import type { Player } from "../player";
import { strikerOf } from "../scene/quantities";

/** A raised flipper's motor, as multiples of the one that lowers it. */
const [speedWhenRaised, torqueWhenRaised] = [-3, 12];
const sidesOfKeys: Record<string, number | undefined> = { z: 0, arrowleft: 0, m: 1, arrowright: 1 };

/** Their indices among the joints, the left one first. */
function flippersOf({ dimension, joints = [], contacts }: Scene): number[] {
  const found = [...joints.keys()].filter(
    (k) => joints[k].type === "pin" && joints[k].limits && joints[k].motor?.speed,
  );
  const across = (joint: number) => joints[joint].point?.[0] ?? 0;
  return dimension === 2 && !contacts && found.length === 2 ? found.sort((a, b) => across(a) - across(b)) : [];
}

export class Flippers {
  private joints: number[] = [];
  private raised = [false, false];
  private gesture: Gesture = Symbol();

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
  ) {
    lab.onOpen(({ scene }) => {
      this.joints = flippersOf(scene);
      this.raised = [false, false];
      this.gesture = Symbol();
      byId("flippers").hidden = this.joints.length === 0;
    });
    ["left-flipper", "right-flipper"].forEach((id, side) => {
      const button = byId(id);
      button.onpointerdown = () => this.set(side, true);
      button.onpointerup = button.onpointerleave = button.onpointercancel = () => this.set(side, false);
      button.oncontextmenu = (event) => event.preventDefault();
    });
    byId("serve").onclick = () => this.serve();
    for (const type of ["keydown", "keyup"] as const)
      addEventListener(type, (event) => this.key(event), { capture: true });
    addEventListener("blur", () => [0, 1].forEach((side) => this.set(side, false)));
  }

  private key(event: KeyboardEvent): void {
    if (this.joints.length === 0 || takesText(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
    const [key, isDown] = [event.key.toLowerCase(), event.type === "keydown"];
    const side = sidesOfKeys[key];
    // Otherwise the arrows move a body, a slider or the view.
    const arrowsAreFree = this.player.playing && !(event.target instanceof HTMLInputElement);
    if (key === "s" && isDown && !event.repeat) this.serve();
    if (side === undefined || (isDown && key.startsWith("arrow") && !arrowsAreFree)) return;
    event.preventDefault();
    event.stopPropagation();
    this.set(side, isDown);
  }

  private set(side: number, isRaised: boolean): void {
    const motor = this.lab.opened?.scene.joints?.[this.joints[side]]?.motor;
    if (!motor || this.raised[side] === isRaised) return;
    this.raised[side] = isRaised;
    const values = isRaised
      ? [speedWhenRaised * motor.speed, torqueWhenRaised * motor.max_force]
      : [motor.speed, motor.max_force];
    this.player.give({ kind: "motor", target: this.joints[side], values }, this.gesture);
  }

  private serve(): void {
    const target = this.lab.opened && strikerOf(this.lab.opened.scene);
    if (target !== undefined) this.player.give({ kind: "serve", target, values: [] }, this.gesture);
  }
}
