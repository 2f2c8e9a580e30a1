// What is drawn over the bodies: arrows, joints and labels.
import type { Posed, Sight } from "../model";
import { palette } from "../theme";
import { clamp } from "../vector";
import { type Camera, distance, type Pixel } from "./camera";

type Pen = CanvasRenderingContext2D;

/** Makes a canvas as sharp as the screen, and clears it. */
export function penOf(canvas: HTMLCanvasElement, width: number, height: number): Pen {
  const ratio = Math.min(devicePixelRatio, 2);
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * ratio)));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d", { alpha: false }) as Pen;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.fillStyle = palette.paper;
  pen.fillRect(0, 0, width + 1, height + 1);
  return pen;
}

export function paintArrow(pen: Pen, from: Pixel, to: Pixel, color: string, width = 2, dashes: number[] = []): void {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (!(length > 1.5 && length < 1e5)) return;
  const head = Math.min(length, 5 + 2 * width);
  pen.save();
  pen.translate(...from);
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke(new Path2D(`M0 0H${length - head / 2}`));
  pen.fill(new Path2D(`M${length} 0l${-head} ${head / 2}v${-head}z`));
  pen.restore();
}

export function paintRing(pen: Pen, centre: Pixel, radius: number, color: string, fill?: string, width = 1.5): void {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: color, fillStyle: fill, lineWidth: width });
  if (fill) pen.fill();
  pen.stroke();
}

export function paintLinks(pen: Pen, camera: Camera, { links }: Pick<Posed, "links">, color = palette.edge): void {
  const turns = 14;
  for (const { ends, spring } of links) {
    const [from, to] = ends.map((end) => camera.project(end));
    const [x, y] = [to[0] - from[0], to[1] - from[1]];
    const sway = spring ? 5 / (Math.hypot(x, y) || 1) : 0;
    Object.assign(pen, { strokeStyle: color, lineWidth: color === palette.edge ? 1.25 : 2.5 });
    pen.beginPath();
    for (let k = 0; k <= turns; k++) {
      const side = k < 2 || k > turns - 2 ? 0 : sway * (-1) ** k;
      pen.lineTo(from[0] + (x * k) / turns + y * side, from[1] + (y * k) / turns - x * side);
    }
    pen.stroke();
    for (const end of [from, to]) paintRing(pen, end, 3, color, palette.paper);
  }
}

/** As thick as they are strong. */
export function paintForces(pen: Pen, camera: Camera, { forces = [] }: Sight): void {
  const strongest = forces.reduce((most, { force }) => Math.max(most, force), 0);
  Object.assign(pen, { strokeStyle: palette.velocity, lineCap: "round" });
  for (const { ends, force } of forces) {
    const [from, to] = ends.map((end) => camera.project(end));
    pen.lineWidth = 0.3 + (clamp(distance(from, to) * 0.8, 3, 8) * force) / strongest;
    pen.stroke(new Path2D(`M${from.join(" ")}L${to.join(" ")}`));
  }
  pen.lineCap = "butt";
}

export function paintText(pen: Pen, text: string, place: Pixel, color = palette.ink): void {
  Object.assign(pen, {
    font: "600 12px system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  Object.assign(pen, { strokeStyle: palette.paper, lineWidth: 3, fillStyle: color });
  pen.strokeText(text, ...place);
  pen.fillText(text, ...place);
}

/** A word on a flag that points at a place. Flags in different rows do not cover each other. */
export function paintFlag(pen: Pen, text: string, [x, y]: Pixel, row: number): void {
  pen.font = "600 12px system-ui, sans-serif";
  const half = pen.measureText(text).width / 2 + 7;
  const top = y < 110 ? y + 28 + 22 * row : y - 48 - 22 * row;
  Object.assign(pen, {
    fillStyle: palette.ink,
    strokeStyle: palette.ink,
    lineWidth: 1,
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.stroke(new Path2D(`M${x} ${y}V${top + 10}`));
  pen.beginPath();
  pen.roundRect(x - half, top, 2 * half, 20, 5);
  pen.fill();
  pen.fillStyle = palette.paper;
  pen.fillText(text, x, top + 10.5);
  paintRing(pen, [x, y], 2.5, palette.paper, palette.ink, 1);
}
