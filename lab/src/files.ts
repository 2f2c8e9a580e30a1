// Links and files, in and out.
import { byId, h, tell } from "./dom";
import { textOf } from "./edits";
import { type Lab, report } from "./lab";
import { hashOf, largestText, setupIn } from "./link";
import type { Stage } from "./view/stage";

function download(name: string, contents: Blob): void {
  const link = h("a", { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Files {
  private timer?: number;

  constructor(
    private readonly lab: Lab,
    stage: Stage,
  ) {
    const menu = byId<HTMLDetailsElement>("file-menu");
    const chooser = byId<HTMLInputElement>("file");
    document.addEventListener("click", ({ target }) => (menu.open &&= menu.querySelector("summary") === target));
    menu.onkeydown = ({ key }) => void (key === "Escape" && (menu.open = false));
    byId("open-file").onclick = () => chooser.click();
    chooser.onchange = () => this.open(chooser.files?.[0]).finally(() => (chooser.value = ""));
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      void this.open(event.dataTransfer.files[0]);
    };
    byId("save-scene").onclick = () =>
      download(`${this.stem}.json`, new Blob([lab.opened?.setup.text ?? ""], { type: "application/json" }));
    byId("save-picture").onclick = () =>
      stage.picture().toBlob((picture) => picture && download(`${this.stem}.png`, picture));
    byId("share").onclick = () => this.share();
    addEventListener("hashchange", () => void this.openLink());
    lab.onOpen(({ setup }) => {
      const savers = setup.laws.map((law, lane) =>
        h("button", { onclick: () => this.saveEvents(lane, law).catch(report) }, `Save events as CSV: ${law}`),
      );
      byId("save-events").replaceChildren(...savers);
      // So that reloading the page loses nothing.
      clearTimeout(this.timer);
      if (lab.canUndo || lab.canRedo)
        this.timer = setTimeout(() => setup.text.length < 500_000 && this.showLink(), 500);
    });
  }

  private get stem(): string {
    return (
      this.lab.opened?.scene.title
        ?.toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.slice(0, 8)
        .join("-")
        .slice(0, 80) ?? "scene"
    );
  }

  private showLink(): void {
    if (this.lab.opened) history.replaceState(null, "", hashOf(this.lab.opened.setup));
  }

  private async share(): Promise<void> {
    this.showLink();
    try {
      await navigator.clipboard.writeText(location.href);
      tell("Copied a link that holds this whole scene.");
    } catch {
      tell("The address bar now has a link that holds this whole scene.");
    }
  }

  /** Of the address bar. Returns whether it opened. */
  async openLink(): Promise<boolean> {
    try {
      await this.lab.open(setupIn(location.hash, this.lab.lawNames), { isNew: true });
      return true;
    } catch (error) {
      report(error);
      return false;
    }
  }

  private async open(file?: File): Promise<void> {
    if (!file) return;
    try {
      if (file.size > largestText)
        throw new Error(`${file.name}: the lab opens files of up to 8 MB. Run it with the command line.`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const scene = await this.lab.insist(() => this.lab.engine.ask("read", file.name, bytes));
      const [text, law] = [textOf(scene), scene.law ?? "cascade"];
      await this.lab.open({ text, laws: [law, law === "cascade" ? "simultaneous" : "cascade"] }, { isNew: true });
    } catch (error) {
      report(error);
    }
  }

  private async saveEvents(lane: number, law: string): Promise<void> {
    download(`${this.stem}-${law}.csv`, new Blob([await this.lab.engine.ask("eventLog", lane)], { type: "text/csv" }));
  }
}
