// Files, in and out.
import { byId, h, tell } from "./dom";
import { type Lab, report } from "./lab";
import { largestText } from "./link";
import { messageOf, type Scene } from "./model";
import type { Player } from "./player";
import { textOf } from "./scene/text";
import type { Stage } from "./view/stage";

function download(name: string, contents: Blob): void {
  const link = h("a", { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const emptyScene: Scene = {
  title: "My experiment",
  description: "Choose a tool below, and click to add a body. The Inspect tab sets its mass, size and velocity.",
  dimension: 2,
  bodies: [],
};

export class Files {
  constructor(
    private readonly lab: Lab,
    player: Player,
    stage: Stage,
  ) {
    const menu = byId<HTMLDetailsElement>("file-menu");
    const chooser = byId<HTMLInputElement>("file");
    document.addEventListener("click", ({ target }) => (menu.open &&= menu.querySelector("summary") === target));
    menu.onkeydown = ({ key }) => void (key === "Escape" && (menu.open = false));
    byId("new-scene").onclick = () =>
      lab
        .open({ text: textOf(emptyScene), laws: ["cascade"], pace: 1 }, { isNew: true })
        .then(() => stage.focus(), report);
    byId("open-file").onclick = () => chooser.click();
    chooser.onchange = () => this.open(chooser.files?.[0]).finally(() => (chooser.value = ""));
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      void this.open(event.dataTransfer.files[0]);
    };
    byId("save-scene").onclick = () => this.saveScene().catch(report);
    byId("save-moment").onclick = () => this.saveState(player.sceneNow(0)).catch(report);
    byId("save-picture").onclick = () =>
      stage.picture().toBlob((picture) => picture && download(`${this.stem}.png`, picture));
    lab.onOpen(({ setup }) => {
      const savers = setup.laws.map((law, lane) =>
        h("button", { onclick: () => this.saveEvents(lane, law).catch(report) }, `Save events as CSV: ${law}`),
      );
      byId("save-events").replaceChildren(...savers);
    });
  }

  private get stem(): string {
    const words = this.lab.opened?.scene.title?.toLowerCase().match(/[a-z0-9]+/g);
    return words?.slice(0, 8).join("-").slice(0, 80) ?? "scene";
  }

  private async open(file?: File): Promise<void> {
    if (!file) return;
    if (file.size > largestText)
      return tell(`${file.name}: the lab opens files of up to 8 MB. Run it with the command line.`, true);
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const { text, law } = await this.lab.insist(() => this.lab.engine.ask("read", file.name, bytes));
      await this.lab.open({ text, laws: [law, law === "cascade" ? "simultaneous" : "cascade"] }, { isNew: true });
    } catch (error) {
      if (!/\.jsonc?$/i.test(file.name)) return report(error);
      const mend = async () => {
        this.lab.amend({ draft: await file.text() });
        byId("json-tab").click();
      };
      tell(messageOf(error), true, { label: "Mend it here", act: () => void mend().catch(report) });
    }
  }

  private saveText(text: string): void {
    download(`${this.stem}.json`, new Blob([text], { type: "application/json" }));
  }

  private async saveState(state: Promise<Scene>): Promise<void> {
    const scene = await state;
    this.saveText(await this.lab.engine.ask("textAs", this.lab.opened?.setup.text ?? "", scene));
  }

  private async saveScene(): Promise<void> {
    await this.lab.settled();
    const { text = "", draft, inputs = [] } = this.lab.opened?.setup ?? {};
    if (draft !== undefined) {
      this.saveText(draft);
      tell("Saved the JSON as you typed it, with its mistake. The lanes still show the scene from before that.");
    } else if (inputs.length > 0) {
      await this.saveState(this.lab.engine.ask("sceneAfterInputs"));
      tell("A scene file cannot hold pulls or shots, so this one starts just after your last. A link holds them all.");
    } else {
      this.saveText(text);
    }
  }

  private async saveEvents(lane: number, law: string): Promise<void> {
    download(`${this.stem}-${law}.csv`, new Blob([await this.lab.engine.ask("eventLog", lane)], { type: "text/csv" }));
  }
}
