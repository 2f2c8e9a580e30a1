// One law's picture, with its name and its totals.
import { change, counted, h, setText, short, tell } from "../dom";
import type { Lab } from "../lab";
import {
  afterRounds,
  type Figure,
  isRemoved,
  type Law,
  type Mark,
  type Posed,
  positionOf,
  type Sight,
  type Trace,
  velocityOf,
} from "../model";
import type { Player } from "../player";
import { palette } from "../theme";
import { add, type Vec, vec } from "../vector";
import { type Camera, distance, type Pixel } from "./camera";
import { paintBodies, paintDomain, pathOf } from "./flat";
import { paintArrow, paintFlag, paintForces, paintLinks, paintRing, paintText, penOf } from "./marks";

export const mostArrows = 60;
/** In pixels. In a smaller picture a flag would cover what it points at. */
const roomForFlags = 420;

/** What all the lanes share. */
export interface Scenery {
  figure: Figure;
  camera: Camera;
  /** A velocity's arrow reaches where the body would be after this time. */
  arrowTime: number;
  selected?: number;
  selectedLink?: number;
  paintSolids?: (pen: CanvasRenderingContext2D, poses: Float64Array) => void;
}

/** Draws over a lane's bodies. */
export type Overlay = (pen: CanvasRenderingContext2D, scenery: Scenery, shown: Posed) => unknown;

/** At an impact, from before it to after. */
function totalsOf({ energy, collisions }: Sight, firstEnergy = 0, trace?: Trace | string): string {
  const scale = Math.abs(firstEnergy);
  const before = typeof trace === "object" ? trace : undefined;
  const counts = (before ? `${before.collisions.toLocaleString("en")} → ` : "") + counted(collisions, "collision");
  return `energy ${change(before && short(before.result.energy.before, scale), short(energy, scale))} · ${counts}`;
}

/** The tip of a body's arrow. For one at rest it is beside the body, so that a drag of the body itself moves it. */
export function handleOf({ figure, camera, arrowTime }: Scenery, poses: Float64Array, body: number): Pixel {
  const centre = camera.project(positionOf(poses, body));
  const tip = camera.project(add(positionOf(poses, body), velocityOf(poses, body), arrowTime));
  const aside = Math.min(0.36 * figure.bodies[body].size * camera.scale + 12, 60);
  return distance(centre, tip) > 4 ? tip : [centre[0] + aside, centre[1] - aside];
}

export class LaneView {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  private readonly totals = h("span", { className: "totals" });
  private readonly fault = h("p", { className: "lane-fault", role: "status" });
  private readonly notes = h("ul", { className: "notes", ariaLabel: "Notes" });
  private flashes: { point: Vec; born: number }[] = [];
  private lastSight?: Posed;
  /** What was last drawn. */
  shown?: Posed;

  constructor(
    lab: Lab,
    private readonly index: number,
    readonly law: Law,
    setLaw: (law?: Law) => void,
    removable: boolean,
  ) {
    const options = lab.listing.laws.map(({ name, summary }) =>
      h("option", { value: name, title: summary, selected: name === law }, name),
    );
    const summary = lab.listing.laws.find(({ name }) => name === law)?.summary;
    const choice = h("select", { ariaLabel: `Law ${index + 1}`, title: summary }, ...options);
    choice.onchange = () => {
      setLaw(choice.value as Law);
      // A law that is taken gets a new lane, and one that is refused must not name this one.
      choice.value = law;
    };
    const close =
      removable &&
      h(
        "button",
        { className: "quiet", ariaLabel: `Remove ${law}`, title: "Remove this law", onclick: () => setLaw() },
        "×",
      );
    this.canvas = h("canvas", {
      tabIndex: 0,
      role: "application",
      ariaLabel: `The scene under ${law}. N selects a body, and the arrow keys move it or the view.`,
    });
    const head = h("header", {}, h("span", { className: `swatch law-${index}` }), choice, this.totals, close);
    this.element = h(
      "section",
      { className: "lane", ariaLabel: law },
      head,
      h("div", { className: "picture" }, this.canvas, this.fault, this.notes),
    );
  }

  /** Whether it would look different a moment later, even with the clock stopped. */
  get isFading(): boolean {
    return this.flashes.length > 0;
  }

  draw(scenery: Scenery, player: Player, overlays: Overlay[], now: number): void {
    const { figure, camera } = scenery;
    const { sight, error } = player.frame.lanes[this.index] ?? {};
    const trace = player.inspection?.traces[this.index];
    const round = player.inspection?.round ?? 0;
    const shown = (this.shown = typeof trace === "object" ? afterRounds(figure, trace, round) : (sight ?? figure));

    const pen = penOf(this.canvas, camera.width, camera.height);
    if (scenery.paintSolids) scenery.paintSolids(pen, shown.poses);
    else paintBodies(pen, camera, figure, shown.poses);
    paintDomain(pen, camera, figure);
    paintLinks(pen, camera, shown);
    if (sight && !trace) paintForces(pen, camera, sight);
    this.paintSelection(pen, scenery, shown, player);
    if (typeof trace === "object") this.paintRound(pen, camera, trace, round);
    this.paintVelocities(pen, scenery, shown.poses, typeof trace === "object" ? trace : undefined, player);
    const hasRoom =
      figure.bodies.length <= mostArrows && figure.bodies.some(({ size, fixed }) => !fixed && size * camera.scale > 24);
    if (sight !== this.lastSight && player.playing && hasRoom) {
      this.flashes.push(...(sight?.hits ?? []).map((point) => ({ point, born: now })));
    }
    this.lastSight = sight;
    this.paintFlashes(pen, camera, now);
    if (camera.width >= roomForFlags) this.paintNotes(pen, camera, player);
    for (const overlay of overlays) overlay(pen, scenery, shown);

    setText(this.totals, sight ? totalsOf(sight, player.history.samples[0]?.totals[this.index]?.[0], trace) : "");
    setText(this.fault, error ?? (typeof trace === "string" ? trace : ""));
    const notes = sight?.notes ?? (typeof trace === "object" ? trace.result.notes : []);
    if (notes.map(({ code }) => code).join("") !== this.notes.textContent) {
      this.notes.replaceChildren(
        ...notes.map(({ code, text }) => h("li", {}, h("button", { title: text, onclick: () => tell(text) }, code))),
      );
    }
  }

  private paintSelection(
    pen: CanvasRenderingContext2D,
    { figure, camera, selected, selectedLink }: Scenery,
    { poses, links }: Posed,
    player: Player,
  ): void {
    paintLinks(pen, camera, { links: links.filter((_, link) => link === selectedLink) }, palette.accent);
    if (selected === undefined) return;
    Object.assign(pen, { strokeStyle: palette.accent, lineWidth: 3 });
    for (const outline of figure.bodies[selected].outlines) pen.stroke(pathOf(outline, camera, poses, selected));
    if (player.pull)
      paintArrow(
        pen,
        camera.project(positionOf(poses, selected)),
        camera.project(player.pull.place),
        palette.accent,
        1.5,
        [4, 3],
      );
  }

  private paintVelocities(
    pen: CanvasRenderingContext2D,
    scenery: Scenery,
    poses: Float64Array,
    trace: Trace | undefined,
    { playing, inspection }: Player,
  ): void {
    const { figure, camera, arrowTime, selected } = scenery;
    const few = figure.bodies.length <= mostArrows;
    const involved = new Set(
      trace?.result.trace.slice(0, 100).flatMap((round) => round.bodies.map(({ name }) => name)),
    );
    const named = new Set(trace?.result.trace[(inspection?.round ?? 0) - 1]?.bodies.map(({ name }) => name));
    figure.bodies.forEach((body, index) => {
      if (!(few || index === selected || involved.has(body.name)) || isRemoved(poses, index)) return;
      const position = positionOf(poses, index);
      const [from, to] = [position, add(position, velocityOf(poses, index), arrowTime)].map((point) =>
        camera.project(point),
      );
      if (!playing || figure.dimension === 2) paintArrow(pen, from, to, palette.velocity);
      if (index === selected && !playing && !body.fixed && figure.dimension === 2)
        paintRing(pen, handleOf(scenery, poses, index), 6, palette.velocity, palette.paper, 2);
      const across = body.size * camera.scale;
      if (named.has(body.name) && across > 22)
        paintText(pen, body.name.slice(0, 12), [from[0], from[1] - Math.min(across / 4, 18)]);
    });
  }

  private paintRound(pen: CanvasRenderingContext2D, camera: Camera, { result }: Trace, round: number): void {
    for (const { point } of result.contacts.slice(0, 2000))
      paintRing(pen, camera.project(vec(point)), 2.5, palette.edge, palette.paper, 1);
    const { contacts = [], impulses = [] } = result.trace[round - 1] ?? {};
    const largest = result.trace.reduce(
      (most, step) => step.impulses.reduce((a, b) => Math.max(a, Math.abs(b)), most),
      0,
    );
    contacts.forEach((contact, k) => {
      const [point, normal] = [vec(result.contacts[contact].point), vec(result.contacts[contact].normal)];
      const reach = (9 + (22 * Math.abs(impulses[k])) / largest) / camera.scale;
      for (const side of [-1, 1])
        paintArrow(pen, camera.project(point), camera.project(add(point, normal, side * reach)), palette.impulse, 4);
      paintRing(pen, camera.project(point), 4.5, palette.paper, palette.impulse);
    });
  }

  private paintFlashes(pen: CanvasRenderingContext2D, camera: Camera, now: number): void {
    const life = 350;
    this.flashes = this.flashes.filter(({ born }) => now - born < life).slice(-80);
    for (const { point, born } of this.flashes) {
      pen.globalAlpha = 1 - (now - born) / life;
      paintRing(pen, camera.project(point), 2 + (now - born) / 45, palette.impulse, undefined, 2);
    }
    pen.globalAlpha = 1;
  }

  /** The latest of each kind, for a few seconds. */
  private paintNotes(pen: CanvasRenderingContext2D, camera: Camera, { history, frame, pace }: Player): void {
    const latest = new Map<string, Mark>();
    for (const mark of history.marks) {
      if (mark.lane === this.index && mark.time <= frame.time && mark.time > frame.time - 3 * pace)
        latest.set(mark.code, mark);
    }
    [...latest.values()].forEach(({ code, point }, row) => point && paintFlag(pen, code, camera.project(point), row));
  }
}
