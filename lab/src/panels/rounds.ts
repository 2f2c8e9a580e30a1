// The rounds inside one impact, in numbers.
import { byId, counted, h, listed, setText, short, table } from "../dom";
import type { Lab } from "../lab";
import { afterRounds, type Figure, type Sight, type Trace, velocityOf } from "../model";
import { fastestIn } from "../pace";
import { type Player, roundsIn } from "../player";
import { minus, norm, vec } from "../vector";

const say = (text: string) => h("p", { className: "hint" }, text);

function account({ result }: Trace, round: number): Node[] {
  const count = result.trace.length;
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
      bodies.map(({ name, velocity }) => [name, listed(velocity, speed)]),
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

/** Of the bodies whose velocity changes, or of all that can move if they are few. They are the run's, if there is one. */
function finalVelocities(figure: Figure, { poses, result }: Trace, run?: Sight): HTMLElement {
  const speed = fastestIn({ ...figure, poses });
  const rows = figure.bodies.flatMap(({ name, fixed }, body) => {
    const before = velocityOf(poses, body);
    const after = run ? velocityOf(run.poses, body) : vec(result.bodies[body].velocity);
    if (fixed || (figure.bodies.length > 20 && norm(minus(before, after)) <= 1e-9 * speed)) return [];
    return [[name, ...[before, after].map((velocity) => listed(velocity.slice(0, figure.dimension), speed))]];
  });
  return table(["Body", "Before", "After"], rows);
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
    const { figure, setup } = this.lab.opened ?? {};
    if (!figure || !setup) return;
    const section = (label: string, lane: number, ...parts: (Node | false)[]) =>
      h(
        "section",
        { ariaLabel: `${label} under ${setup.laws[lane]}` },
        h("h3", {}, h("span", { className: `swatch law-${lane}` }), setup.laws[lane]),
        ...parts,
      );
    const accounts = traces.map((trace, lane) => {
      if (typeof trace !== "object") return section("Round", lane, say(trace ?? "No impact at this time."));
      const differs = trace.result.trace.length > 0 && !endsAsTheRun(figure, trace, frame.lanes[lane].sight);
      const why =
        "The run ends otherwise than these rounds, since it takes another order, or takes in gaps too small to see.";
      return section("Round", lane, ...account(trace, round), differs && say(why));
    });
    const finals = traces.flatMap((trace, lane) =>
      typeof trace === "object"
        ? section("Final velocities", lane, finalVelocities(figure, trace, frame.lanes[lane].sight))
        : [],
    );
    byId("round-tables").replaceChildren(...accounts);
    byId("final-tables").replaceChildren(...finals);
  }
}
