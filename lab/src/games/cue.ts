// In any scene with pockets and a ball named "cue", that ball can be struck.
import { byId, tell } from "../dom";
import type { Drag } from "../editing/gestures";
import type { Lab } from "../lab";
import { isRemoved, type Posed, positionOf, type Scene, velocityOf } from "../model";
import { Slider } from "../panels/slider";
import type { Player } from "../player";
import { palette } from "../theme";
import { add, clamp, degree, heading, minus, norm, type Vec, vec } from "../vector";
import { type Camera, distance, type Pixel } from "../view/camera";
import { traceLine } from "../view/flat";
import type { Stage } from "../view/stage";

/** In pixels: how far the cue is drawn back for the hardest stroke. */
const longestDraw = 160;
/** Both at once still fall short of a miscue. */
const farthestTip = 0.35;

const firstStroke = { aim: 0, power: 60, side: 0, height: 0 };

function cueBallOf({ bodies = [], contacts }: Scene): number | undefined {
  const ball = bodies.findIndex(({ name, shape, fixed }) => name === "cue" && !shape && !fixed);
  return ball >= 0 && !contacts && bodies.some((body) => body.pocket) ? ball : undefined;
}

export class Cue {
  private ball?: number;
  private radius = 0;
  /** In 2D a stroke has no height. */
  private isFlat = false;
  /** A hard break. */
  private fastest = 1;
  private readonly stroke = { ...firstStroke };
  private readonly showers: (() => void)[] = [];

  constructor(
    lab: Lab,
    private readonly player: Player,
    private readonly stage: Stage,
  ) {
    this.addSlider("Aim", "°", "aim", [-180, 180]);
    this.addSlider("Power", "%", "power", [0, 100]);
    this.addSlider("Side", "", "side", [-farthestTip, farthestTip]);
    this.addSlider("Height", "", "height", [-farthestTip, farthestTip]);
    byId("strike").onclick = () => this.strike();
    byId("respot").onclick = () =>
      this.ball !== undefined && player.give({ kind: "serve", target: this.ball, values: [] }, Symbol());
    stage.overlays.push((pen, { camera }, shown) => this.paint(pen, camera, shown));
    lab.onOpen(({ scene, figure, isNew }) => {
      this.isFlat = scene.dimension === 2;
      if (isNew) Object.assign(this.stroke, firstStroke);
      for (const show of this.showers) show();
      this.ball = cueBallOf(scene);
      byId("cue").hidden = this.ball === undefined;
      this.radius = scene.bodies?.[this.ball ?? 0]?.radius ?? 0;
      const across = norm(minus(figure.region[1], figure.region[0]));
      this.fastest = 14 * Math.sqrt(norm(vec(scene.gravity)) * this.radius) || across / player.pace;
    });
  }

  private addSlider(label: string, unit: string, key: keyof Cue["stroke"], range: [number, number]): void {
    const show = () => slider.show({ values: key === "height" && this.isFlat ? [] : [this.stroke[key]], range });
    const slider = new Slider(label, unit, (value, isLast) => {
      if (!Number.isNaN(value)) this.stroke[key] = clamp(value, ...range);
      if (isLast) show();
      this.stage.refresh();
    });
    show();
    this.showers.push(show);
    byId("stroke").append(slider.element);
  }

  private get heading(): Vec {
    return heading(this.stroke.aim);
  }

  /** Where the cue ball is, if it is there and still. */
  private restingPlace(shown?: Posed): Vec | undefined {
    if (this.ball === undefined || !shown || isRemoved(shown.poses, this.ball)) return undefined;
    return norm(velocityOf(shown.poses, this.ball)) < 1e-3 * this.fastest
      ? positionOf(shown.poses, this.ball)
      : undefined;
  }

  private strike(): void {
    if (this.ball === undefined || this.stroke.power === 0) return;
    if (!this.restingPlace(this.stage.lanes[0].shown)) return tell("The cue ball must be at rest on the table.");
    const { power, side, height } = this.stroke;
    const [x, y] = this.heading;
    this.player.give(
      { kind: "strike", target: this.ball, values: [(this.fastest * power) / 100, x, y, side, height] },
      Symbol(),
    );
  }

  /** The cue is drawn back from the ball, and strikes when it is let go. */
  grab(lane: number, pixel: Pixel, slack: number): Drag | undefined {
    const camera = this.stage.scenery?.camera;
    const centre = this.restingPlace(this.stage.lanes[lane].shown);
    if (!camera || !centre) return undefined;
    const hold = this.radius * camera.scale + slack;
    if (distance(camera.project(centre), pixel) > hold) return undefined;
    const drawnTo = (next: Pixel) => distance(camera.project(centre), next) - hold;
    return {
      move: (next) => {
        const seen = camera.pointAt(next);
        const [x, y] = minus(centre, add(seen, camera.toward, (centre[2] - seen[2]) / camera.toward[2]));
        this.stroke.aim = Math.round((10 * Math.atan2(y, x)) / degree) / 10;
        this.stroke.power = Math.round(100 * clamp(drawnTo(next) / Math.min(longestDraw, camera.width / 4), 0, 1));
        for (const show of this.showers) show();
        this.stage.refresh();
      },
      release: (next) => drawnTo(next) > 0 && this.strike(),
    };
  }

  private paint(pen: CanvasRenderingContext2D, camera: Camera, shown: Posed): void {
    const centre = this.restingPlace(shown);
    if (!centre) return;
    const line = (from: number, to: number, color: string, lineWidth: number, dashes: number[]) => {
      Object.assign(pen, { strokeStyle: color, lineWidth });
      pen.setLineDash(dashes);
      pen.beginPath();
      traceLine(
        pen,
        camera,
        [from, to].map((radii) => add(centre, this.heading, radii * this.radius)),
      );
      pen.stroke();
    };
    const tip = -1.5 - this.stroke.power / 12;
    line(1, 50, "#fff", 1, [4, 4]);
    line(tip, tip - 36, palette.wood, Math.max(3, 0.6 * this.radius * camera.scale), []);
  }
}
