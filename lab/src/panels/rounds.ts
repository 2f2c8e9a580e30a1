// The rounds inside one impact, in numbers.
import { byId, counted, h, setText, short } from "../dom";
import type { Lab } from "../lab";
import { afterRounds, type Figure, type Sight, type Trace, velocityOf } from "../model";
import { fastestIn } from "../pace";
import { type Player, roundsIn } from "../player";
import { minus, norm } from "../vector";

const mostRows = 40;

function table(heads: string[], rows: string[][]): HTMLElement {
  const more = rows.length > mostRows && h("tr", {}, h("td", { colSpan: 2 }, `and ${rows.length - mostRows} more`));
  const row = ([name, ...cells]: string[]) =>
    h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell)));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", {}, ...rows.slice(0, mostRows).map(row), more),
  );
}

function account({ result }: Trace, round: number): Node[] {
  const count = result.trace.length;
  const say = (text: string) => h("p", { className: "hint" }, text);
  if (count === 0) return [say("No rounds: here the contact acts over time, or nothing approaches.")];
  if (round === 0) return [say(`${counted(result.contacts.length, "contact")} and ${counted(count, "round")}.`)];
  if (round > count) return [say(`It was over after ${counted(count, "round")}.`)];
  const { contacts, impulses, bodies } = result.trace[round - 1];
  const speed = bodies.reduce((most, { velocity }) => Math.max(most, ...velocity.map(Math.abs)), 0);
  return [
    table(
      ["Contact", "Impulse"],
      contacts.map((contact, k) => [result.contacts[contact].bodies.join(" – "), short(impulses[k])]),
    ),
    table(
      ["Body", "Velocity after"],
      bodies.map(({ name, velocity }) => [name, velocity.map((part) => short(part, speed)).join(", ")]),
    ),
  ];
}

/** The rounds are worked out apart from the run, which has its own random order and takes in near misses. */
function endsAsTheRun(figure: Figure, trace: Trace, run?: Sight): boolean {
  const { poses } = afterRounds(figure, trace, Infinity);
  const bodies = [...figure.bodies.keys()];
  const speed = fastestIn({ ...figure, poses: trace.poses });
  return (
    !run || bodies.every((body) => norm(minus(velocityOf(poses, body), velocityOf(run.poses, body))) <= 1e-4 * speed)
  );
}

export class Rounds {
  private readonly slider = byId<HTMLInputElement>("round");
  private shown: unknown[] = [];

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
  ) {
    this.slider.oninput = () => player.showRound(this.slider.valueAsNumber);
    byId("round-back").onclick = () => this.step(-1);
    byId("round-on").onclick = () => this.step(1);
  }

  step(rounds: number): void {
    this.player.showRound((this.player.inspection?.round ?? 0) + rounds);
  }

  update(): void {
    const { inspection, frame } = this.player;
    if (this.shown[0] === inspection && this.shown[1] === inspection?.round) return;
    this.shown = [inspection, inspection?.round];
    byId("no-impact").hidden = inspection !== undefined;
    byId("impact").hidden = inspection === undefined;
    if (!inspection) return;
    const { round, traces } = inspection;
    Object.assign(this.slider, { max: roundsIn(inspection), value: round });
    setText(
      byId("round-name"),
      round === 0 ? `Just before the impact at time ${short(frame.time)}` : `Round ${round} of ${roundsIn(inspection)}`,
    );
    const parts = traces.map((trace, lane) => {
      const law = this.lab.opened?.setup.laws[lane] ?? "";
      const body =
        typeof trace === "object"
          ? account(trace, round)
          : [h("p", { className: "hint" }, trace ?? "No impact at this time.")];
      const figure = this.lab.opened?.figure;
      if (
        typeof trace === "object" &&
        figure &&
        trace.result.trace.length > 0 &&
        !endsAsTheRun(figure, trace, frame.lanes[lane].sight)
      ) {
        body.push(
          h(
            "p",
            { className: "hint" },
            "The run ends otherwise than these rounds, since it takes another order, or takes in gaps too small to see.",
          ),
        );
      }
      return h(
        "section",
        { ariaLabel: `Round under ${law}` },
        h("h3", {}, h("span", { className: `swatch law-${lane}` }), law),
        ...body,
      );
    });
    byId("round-tables").replaceChildren(...parts);
  }
}
