// Every outcome that the inspected impact could have, as dots where the velocities' arrows could end.
import type { Outcomes } from "carom";

import { byId, counted, h, short, table } from "../dom";
import type { Engine } from "../engine";
import { report } from "../lab";
import { type Posed, positionOf } from "../model";
import type { Inspection, Player } from "../player";
import { palette } from "../theme";
import { add, norm, vec } from "../vector";
import type { Scenery } from "../view/lane";
import type { Stage } from "../view/stage";

function account({ outcomes, unique, complete, samples }: Outcomes): Node[] {
  const among = complete ? "" : ` in ${samples} samples`;
  const text = unique
    ? `One outcome${among}. Gaps too small to see make no difference here.`
    : `${counted(outcomes.length, "outcome")}${among}. Gaps too small to see decide among them. Each dot is where a body's arrow could end.`;
  const rows = outcomes
    .slice(0, 8)
    .map(({ share, energy }, k) => [String(k + 1), `${short(100 * share)}%`, short(energy)]);
  return [
    h("p", { className: "hint", role: "status" }, text),
    ...(unique ? [] : [table(["Outcome", "Share", "Energy"], rows)]),
  ];
}

export class Cloud {
  private readonly button = byId<HTMLButtonElement>("show-outcomes");
  private found?: { inspection: Inspection; outcomes: Outcomes };

  /** `sideEngine` is not the lab's own, which must not wait for this. */
  constructor(
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly sideEngine: Engine,
  ) {
    this.button.onclick = () => this.find().catch(report);
    stage.overlays.push((pen, scenery, shown) => this.paint(pen, scenery, shown));
  }

  private async find(): Promise<void> {
    const { inspection } = this.player;
    const trace = inspection?.traces.find((trace) => typeof trace === "object");
    if (!inspection || !trace) return;
    await this.sideEngine.makeWay();
    const outcomes = await this.sideEngine.ask("outcomes", trace.scene);
    if (inspection !== this.player.inspection) return;
    this.found = { inspection, outcomes };
    this.button.hidden = true;
    byId("outcomes").replaceChildren(...account(outcomes));
    const { arrowTime = 0, figure } = this.stage.scenery ?? {};
    const tips = outcomes.outcomes.flatMap(({ bodies }) =>
      bodies.flatMap(({ velocity }, body) =>
        figure?.bodies[body].fixed ? [] : [add(positionOf(trace.poses, body), vec(velocity), arrowTime)],
      ),
    );
    if (!outcomes.unique) this.stage.closeIn(tips, 0.5 * (figure?.bodies.find((body) => !body.fixed)?.size ?? 0));
    this.player.showRound(Infinity);
  }

  update(): void {
    if (!this.found || this.found.inspection === this.player.inspection) return;
    this.found = undefined;
    this.button.hidden = false;
    byId("outcomes").replaceChildren();
  }

  private paint(pen: CanvasRenderingContext2D, { camera, arrowTime }: Scenery, { poses }: Posed): void {
    if (!this.found || this.found.inspection !== this.player.inspection) return;
    pen.fillStyle = palette.cloud;
    for (const { share, bodies } of this.found.outcomes.outcomes) {
      const dots = new Path2D();
      bodies.forEach(({ velocity }, body) => {
        if (norm(vec(velocity)) * arrowTime * camera.scale < 2) return;
        const [x, y] = camera.project(add(positionOf(poses, body), vec(velocity), arrowTime));
        dots.moveTo(x, y);
        dots.arc(x, y, 1.2 + 5 * Math.sqrt(share), 0, 2 * Math.PI);
      });
      pen.globalAlpha = Math.min(1, 0.45 + 2 * share);
      pen.fill(dots);
    }
    pen.globalAlpha = 1;
  }
}
