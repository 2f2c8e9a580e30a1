// The address bar follows the set-up, so that reloading the page loses nothing.
import { byId, tell } from "./dom";
import { type Lab, report } from "./lab";
import { hashOf, packed, setupIn } from "./link";

export class Address {
  private timer?: number;
  private nextUpdate = 0;

  constructor(private readonly lab: Lab) {
    byId("share").onclick = () => this.share();
    addEventListener("hashchange", () => void this.open());
    lab.onSetup(() => {
      if (lab.canUndo || lab.canRedo)
        this.timer ??= setTimeout(() => this.update(), this.nextUpdate - performance.now());
    });
    addEventListener("beforeunload", (event) => {
      if (this.timer !== undefined) this.update();
      // The browser asks before it drops a change that a heavy scene is still taking in.
      if (lab.isOpening && lab.opened) event.preventDefault();
    });
  }

  /** What is too long for a link is kept with the page's entry in the browser's history. Returns whether it fitted. */
  private update(): boolean {
    if (!this.lab.opened) return false;
    clearTimeout(this.timer);
    this.timer = undefined;
    const begun = performance.now();
    const bytes = packed(this.lab.opened.setup);
    // Browsers ration changes of the address, and a large scene takes a while to pack.
    this.nextUpdate = begun + Math.max(400, 5 * (performance.now() - begun));
    const hash = hashOf(bytes);
    history.replaceState(hash ? null : bytes, "", hash ?? location.pathname + location.search);
    return hash !== undefined;
  }

  private async share(): Promise<void> {
    await this.lab.settled();
    if (!this.update()) return tell("This scene is too large for a link. Save it as a file.", true);
    try {
      await navigator.clipboard.writeText(location.href);
      tell("Copied a link that holds this whole scene.");
    } catch {
      tell("The address bar now has a link that holds this whole scene.");
    }
  }

  /** Returns whether there was something, and it opened. */
  async open(): Promise<boolean> {
    const kept: unknown = history.state;
    const source = location.hash.length > 1 ? location.hash : kept instanceof Uint8Array ? kept : undefined;
    if (!source) return false;
    try {
      const laws = this.lab.listing.laws.map(({ name }) => name);
      await this.lab.open(setupIn(source, laws), { isNew: true });
      return true;
    } catch (error) {
      report(error);
      return false;
    }
  }
}
