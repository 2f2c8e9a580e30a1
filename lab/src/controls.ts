// The buttons round the lanes, and the keys that stand for them.
import { byId, h, setText, short, takesText, tell } from "./dom";
import { type Lab, report } from "./lab";
import type { Player } from "./player";
import type { Tabs } from "./tabs";
import type { Stage } from "./view/stage";

const button = (id: string) => byId<HTMLButtonElement>(id);
const shortcuts: Record<string, string | undefined> = {
  " ": "play",
  r: "restart",
  i: "next-impact",
  ",": "round-back",
  ".": "round-on",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  "0": "fit",
  g: "open-gallery",
};

export class Controls {
  private readonly scrubber = byId<HTMLInputElement>("scrubber");
  private readonly duration = byId<HTMLInputElement>("duration");
  private isScrubbing = false;
  private marksShown = "";

  constructor(
    private readonly lab: Lab,
    private readonly player: Player,
    private readonly stage: Stage,
    private readonly tabs: Tabs,
  ) {
    this.wireClock();
    this.wireButtons();
    document.addEventListener("keydown", (event) => this.key(event));
    lab.onOpen(({ scene, setup, isNew }) => {
      setText(byId("title"), (scene.title ?? "Untitled scene").slice(0, 300));
      setText(byId("description"), (scene.description ?? "").slice(0, 1000));
      button("add-law").disabled = setup.laws.length === 4;
      for (const id of ["play", "scrubber", "duration", "forces"]) button(id).disabled = player.isInstant;
      if (player.isInstant && isNew && tabs.current !== "json-panel") tabs.show("impact-panel");
    });
    lab.onSetup(({ duration, forces }) => {
      button("undo").disabled = !lab.canUndo;
      button("redo").disabled = !lab.canRedo;
      button("forces").ariaPressed = String(forces === true);
      this.duration.value = duration === undefined ? "" : String(Number(duration.toPrecision(6)));
      player.revision++;
    });
  }

  /** The scrubber's right end. */
  private get last(): number {
    const { player } = this;
    return Math.min(player.end, Math.max(player.history.latest, player.start + player.span));
  }

  private wireClock(): void {
    const { player } = this;
    const speed = byId<HTMLSelectElement>("speed");
    button("play").onclick = () => player.play(!player.playing);
    button("restart").onclick = () => this.stage.restart().catch(report);
    button("next-impact").onclick = button("first-impact").onclick = () =>
      player
        .nextImpact()
        .then(
          (came) =>
            came
              ? this.tabs.show("impact-panel")
              : tell(player.end < Infinity ? "No impact comes within the duration." : "No impact is coming soon."),
          report,
        );
    speed.onchange = () => (player.speed = Number(speed.value));
    this.duration.onchange = () => {
      const { value, valueAsNumber, validity } = this.duration;
      const isGood = value === "" ? !validity.badInput : valueAsNumber > 0;
      tell(isGood ? "" : "The duration must be a positive number. Leave it empty to play on for ever.", true);
      const duration = !isGood ? this.lab.opened?.setup.duration : value === "" ? undefined : valueAsNumber;
      this.lab.amend({ duration, ownsDuration: true });
    };
    this.scrubber.oninput = () => {
      this.isScrubbing = true;
      player.play(false);
      player.seek(player.start + this.scrubber.valueAsNumber * (this.last - player.start));
    };
    this.scrubber.onchange = () => (this.isScrubbing = false);
  }

  private wireButtons(): void {
    const { lab, stage } = this;
    button("undo").onclick = () => lab.undo().catch(report);
    button("redo").onclick = () => lab.redo().catch(report);
    button("fit").onclick = () => stage.fit();
    button("zoom-in").onclick = () => stage.magnify(1.25);
    button("zoom-out").onclick = () => stage.magnify(0.8);
    button("forces").onclick = () => {
      lab.amend({ forces: !lab.opened?.setup.forces });
      this.player.seek(this.player.frame.time);
    };
    button("add-law").onclick = () => {
      const laws = lab.opened?.setup.laws ?? [];
      stage.setLaws([
        ...laws,
        ...(["cascade", "simultaneous", "serial", "hybrid"] as const).filter((law) => !laws.includes(law)).slice(0, 1),
      ]);
    };
  }

  private key(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    if (
      takesText(target) ||
      event.altKey ||
      (event.key === " " && target.closest("button, summary, input:not([type=range])"))
    )
      return;
    const key = event.key.toLowerCase();
    const undoes = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
    const id = event.ctrlKey || event.metaKey ? undoes : shortcuts[key];
    if (!id) return;
    event.preventDefault();
    button(id).click();
  }

  update(): void {
    const { player, last } = this;
    const share = (time: number) => (time - player.start) / (last - player.start);
    button("play").ariaLabel = player.playing ? "Pause" : "Play";
    setText(byId("time"), short(player.frame.time));
    this.scrubber.ariaValueText = `time ${short(player.frame.time)}`;
    if (!this.isScrubbing) this.scrubber.valueAsNumber = share(player.frame.time);

    const marks = new Map(
      player.history.marks
        .filter(({ time }) => time <= last)
        .map((mark) => [Math.round(200 * share(mark.time)) / 2, mark.code]),
    );
    if ([...marks].join() === this.marksShown) return;
    this.marksShown = [...marks].join();
    const ticks = [...marks].map(([percent, code]) => {
      const tick = h("i", { title: code });
      tick.style.left = `${percent}%`;
      return tick;
    });
    byId("scrubber-marks").replaceChildren(...ticks);
  }

  /** Called even when nothing else changes, since that is when it matters. */
  showLoad(): void {
    const { playing, keptShare } = this.player;
    const busy = this.lab.engine.busyMilliseconds > 700;
    const slow = playing && keptShare < 0.6;
    setText(
      byId("load"),
      busy
        ? "Still working. You can open another scene."
        : slow
          ? `A heavy scene: the clock runs at ${Math.max(1, Math.round(100 * keptShare))}%.`
          : "",
    );
  }
}
