import "./style/base.css";
import "./style/top.css";
import "./style/lanes.css";
import "./style/panels.css";
import "./style/dialogs.css";
import "./style/phone.css";

import { Address } from "./address";
import { Controls } from "./controls";
import { byId, tell } from "./dom";
import { Dragging } from "./editing/dragging";
import { Editor } from "./editing/editor";
import { Gestures, type Grabber } from "./editing/gestures";
import { LaneKeys } from "./editing/keys";
import { Toolbox } from "./editing/toolbox";
import { Engine } from "./engine";
import { Explorer } from "./explorer";
import { Files } from "./files";
import { firstExample } from "./gallery/catalogue";
import { Gallery } from "./gallery/gallery";
import { Cue } from "./games/cue";
import { Flippers } from "./games/flippers";
import { Lab, report } from "./lab";
import { Adjust } from "./panels/adjust";
import { Cloud } from "./panels/cloud";
import { Inspector } from "./panels/inspector";
import { Plots } from "./panels/plots";
import { Rounds } from "./panels/rounds";
import { Source } from "./panels/source";
import { Player } from "./player";
import { Tabs } from "./tabs";
import { onThemeChange, toggleTheme } from "./theme";
import { Stage } from "./view/stage";

/** Milliseconds between updates of the plots. */
const plotInterval = 120;

function wireLanes(lab: Lab, player: Player, stage: Stage): void {
  const editor = new Editor(lab, player, stage);
  const toolbox = new Toolbox(lab, player, stage, editor);
  const grabbers: Grabber[] = [new Cue(lab, player, stage), new Dragging(player, stage, editor)];
  new Flippers(lab, player);
  stage.onLane(({ canvas }, lane) => {
    new Gestures(canvas, lane, stage, player, toolbox, grabbers);
    new LaneKeys(canvas, lane, stage, editor, toolbox);
  });
}

async function start(): Promise<void> {
  const [engine, sideEngine] = [new Engine(), new Engine()];
  const lab = new Lab(engine, await engine.ask("list"));
  const player = new Player(lab);
  const stage = new Stage(lab, player);
  wireLanes(lab, player, stage);
  const refresh = () => player.revision++;
  const panels: Record<string, { update(): void }[] | undefined> = {
    "impact-panel": [new Rounds(lab, player), new Cloud(player, stage, sideEngine)],
    "adjust-panel": [new Adjust(lab, stage)],
    "inspect-panel": [new Inspector(lab, stage)],
    "json-panel": [new Source(lab)],
  };
  const tabs = new Tabs((panel) => {
    for (const part of panels[panel] ?? []) part.update();
    refresh();
  });
  const controls = new Controls(lab, player, stage, tabs);
  const plots = new Plots(lab, player);
  const address = new Address(lab);
  const gallery = new Gallery(lab, stage, sideEngine);
  new Files(lab, player, stage);
  new Explorer(sideEngine);
  onThemeChange(refresh);
  addEventListener("resize", refresh);

  let [shown, plotted, plottedAt] = [-1, -1, 0];
  const onFrame = (now: number) => {
    requestAnimationFrame(onFrame);
    if (document.querySelector("dialog[open]")) return;
    player.tick(now);
    stage.draw(now);
    controls.showLoad();
    if (shown !== player.revision) {
      shown = player.revision;
      controls.update();
      for (const part of panels[tabs.current] ?? []) part.update();
    }
    if (tabs.current === "plots-panel" && plotted !== shown && now > plottedAt + plotInterval) {
      [plotted, plottedAt] = [shown, now];
      plots.update();
    }
  };
  requestAnimationFrame(onFrame);

  if (await address.open()) return;
  const complaint = byId("banner-text").textContent;
  const first = gallery.cards.get(firstExample);
  if (first && !lab.opened) await lab.open(first.setup, { isNew: true });
  tell(complaint, true);
}

byId("theme").onclick = toggleTheme;
byId("banner-close").onclick = () => tell("");
start().catch(report);
