// The Drag tool: it selects, and moves, aims or pulls a body.
import { type Posed, positionOf } from "../model";
import type { Player } from "../player";
import { add, minus, type Vec } from "../vector";
import { distance, type Pixel } from "../view/camera";
import type { Scenery } from "../view/lane";
import type { Stage } from "../view/stage";
import type { Editor } from "./editor";
import type { Drag } from "./gestures";
import { landmarks, paintGuides } from "./guides";
import { arrowAt, bodiesAt, pinAt, tetherAt } from "./picking";

export class Dragging {
  /** While a body is moved: what it may line up with. */
  private guide?: { body: number; marks: Vec[] };

  constructor(
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly editor: Editor,
  ) {
    stage.overlays.push((pen, { camera }, { poses }) => {
      if (this.guide) paintGuides(pen, camera, positionOf(poses, this.guide.body), this.guide.marks);
    });
  }

  /** Undefined if there is nothing to take hold of. */
  grab(lane: number, pixel: Pixel, slack: number): Drag | undefined {
    const { scenery } = this.stage;
    const { shown } = this.stage.lanes[lane];
    if (!scenery || !shown || !this.editor.isAvailable) return undefined;
    const inside = bodiesAt(scenery, shown, pixel, 0).at(0);
    const arrowSlack = inside === undefined ? slack : Math.min(slack, 8);
    const aimed = this.player.playing ? undefined : arrowAt(scenery, shown, pixel, arrowSlack);
    const isLoose = inside !== undefined && !scenery.figure.bodies[inside].fixed;
    const tether = aimed === undefined && !isLoose ? tetherAt(scenery, shown, pixel, slack / 2) : undefined;
    const body = aimed ?? inside ?? bodiesAt(scenery, shown, pixel, slack / 2).at(0);
    // A click on a pin selects it, and a drag there still moves its body.
    const link = tether ?? pinAt(scenery, shown, pixel, slack / 2);
    this.stage.select(link === undefined ? { body } : { link });
    if (body === undefined || tether !== undefined) return undefined;
    if (this.player.playing && !scenery.figure.bodies[body].fixed) return this.pull(scenery, shown, body, pixel);
    const { move, release } =
      aimed === undefined ? this.move(lane, scenery, shown, body, pixel) : this.aim(lane, scenery, shown, body);
    let hasMoved = false;
    return { move: (next, event) => void ((hasMoved ||= distance(next, pixel) > 3) && move(next, event)), release };
  }

  private pull({ camera }: Scenery, { poses }: Posed, body: number, pixel: Pixel): Drag {
    const offset = minus(positionOf(poses, body), camera.pointAt(pixel));
    const gesture = Symbol();
    let hasMoved = false;
    return {
      move: (next) => {
        // A click only selects.
        if (!(hasMoved ||= distance(next, pixel) > 3)) return;
        this.stage.select({ body });
        this.player.pull = { body, place: add(camera.pointAt(next), offset), gesture };
      },
    };
  }

  private move(lane: number, scenery: Scenery, shown: Posed, body: number, pixel: Pixel): Drag {
    const move = this.editor.mover(lane, body);
    const { camera } = scenery;
    const drag = { grip: camera.pointAt(pixel), marks: landmarks(scenery, shown, body) };
    return {
      move: (next, { altKey }) => {
        this.guide = { body, marks: drag.marks };
        void move({ shift: minus(camera.pointAt(next), drag.grip), isFree: altKey, drag });
      },
      release: () => {
        this.guide = undefined;
        this.stage.refresh();
      },
    };
  }

  private aim(lane: number, { camera, arrowTime }: Scenery, { poses }: Posed, body: number): Drag {
    const aim = this.editor.aimer(lane, body);
    const centre = positionOf(poses, body);
    return {
      move: (next, { altKey }) => {
        // A part of only a few pixels is meant as none.
        const parts = minus(camera.pointAt(next), centre).map((part) =>
          Math.abs(part) * camera.scale < 4 && !altKey ? 0 : Number((part / arrowTime).toPrecision(3)),
        );
        void aim(parts as Vec);
      },
    };
  }
}
