import { byId } from "./dom";

/** The side panel's tabs. Each names its panel in aria-controls. */
export class Tabs {
  current = "";
  private readonly tabs = [...byId("tabs").querySelectorAll<HTMLElement>("[role=tab]")];

  constructor(private readonly onChange: (panel: string) => void) {
    this.tabs.forEach((tab, place) => {
      tab.onclick = () => this.show(this.panelOf(tab));
      tab.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const next = step && this.tabs.at((place + step) % this.tabs.length);
        if (!next) return;
        next.focus();
        next.click();
      };
    });
    this.show(this.panelOf(this.tabs[0]));
  }

  private panelOf(tab: HTMLElement): string {
    return tab.getAttribute("aria-controls") ?? "";
  }

  show(panel: string): void {
    this.current = panel;
    for (const tab of this.tabs) {
      const chosen = this.panelOf(tab) === panel;
      Object.assign(tab, { ariaSelected: String(chosen), tabIndex: chosen ? 0 : -1 });
      byId(this.panelOf(tab)).hidden = !chosen;
    }
    this.onChange(panel);
  }
}
