// The open scene, and the history of changes to it.
import { type Offer, tell } from "./dom";
import { Abandoned, type Engine } from "./engine";
import { type Figure, type Frame, type Input, type Law, messageOf, type Scene } from "./model";
import type { Gap } from "./worker/gap";
import type { Listing, Opening } from "./worker/service";

/** All that a link holds, and that undo brings back. */
export interface Setup {
  /** Its law is the first of `laws`. */
  text: string;
  laws: Law[];
  /** After this much of the scene's time it starts again. */
  duration?: number;
  /** The user set it. An example's duration suits only that example, and goes with the first change. */
  ownsDuration?: boolean;
  /** The scene's time for each second. */
  pace?: number;
  inputs?: Input[];
  /** What is in the JSON pane, while that is no scene. */
  draft?: string;
  /** Whether the forces at lasting contacts are drawn. */
  forces?: boolean;
}

export interface Opened {
  setup: Setup;
  scene: Scene;
  figure: Figure;
  frame: Frame;
  gap?: Gap;
  /** Of a new scene: its poses at some later times, so that the view can leave room. */
  foreseen: Float64Array[];
  /** Another scene altogether, and not a change to the last. */
  isNew: boolean;
}

interface Step {
  setup: Setup;
  /** The same for a scene and all the changes to it. */
  lineage: symbol;
}

/** Changes in a row with the same gesture are undone together. */
export type Gesture = symbol;

const mostUndos = 200;

/** Mending the draft would undo the change. */
class DraftInTheWay extends Error {
  constructor(readonly offer: Offer) {
    super("the JSON has a mistake, so the scene cannot change yet. Mend it in the JSON tab, or discard it.");
  }
}

export function report(error: unknown): void {
  if (!(error instanceof Abandoned))
    tell(messageOf(error), true, error instanceof DraftInTheWay ? error.offer : undefined);
}

/** Without what held only for the run as it was. */
export const afterChange = (setup: Setup): Setup => ({
  ...setup,
  inputs: undefined,
  duration: setup.ownsDuration ? setup.duration : undefined,
});

export class Lab {
  opened?: Opened;
  private lineage: symbol = Symbol();
  private readonly past: Step[] = [];
  private future: Step[] = [];
  private lastGesture?: Gesture;
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly openListeners: ((opened: Opened) => void)[] = [];
  private readonly setupListeners: ((setup: Setup) => void)[] = [];

  constructor(
    readonly engine: Engine,
    readonly listing: Listing,
  ) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** The worker may already have another run than the page shows. */
  get isOpening(): boolean {
    return this.underWay.size > 0;
  }

  /** Once every change so far has been taken or refused. */
  async settled(): Promise<void> {
    while (this.isOpening) {
      await Promise.allSettled(this.underWay);
      // One that waited for its turn starts now.
      await new Promise((done) => setTimeout(done));
    }
  }

  /** When a run starts. */
  onOpen(listener: (opened: Opened) => void): void {
    this.openListeners.push(listener);
  }

  /** Then, and also when the set-up is amended. */
  onSetup(listener: (setup: Setup) => void): void {
    this.setupListeners.push(listener);
  }

  /** If the core refuses it this throws, and nothing has changed. */
  async open(setup: Setup, { gesture, ...opening }: Opening & { gesture?: Gesture } = {}): Promise<void> {
    if (!opening.isTyped && !opening.isNew && (opening.edited || setup.laws[0] !== this.opened?.setup.laws[0]))
      this.checkNoDraft();
    await this.show(setup, opening, (latest) => {
      this.remember(gesture);
      if (opening.isNew) this.lineage = Symbol();
      // The user may have typed on meanwhile.
      if (opening.isTyped) return latest.draft === setup.text ? undefined : latest.draft;
      return opening.isNew ? setup.draft : latest.draft;
    });
  }

  private checkNoDraft(): void {
    if (this.opened?.setup.draft !== undefined)
      throw new DraftInTheWay({ label: "Discard it", act: () => this.amend({ draft: undefined }) });
  }

  /** Opens a changed copy of a scene, which is the open one unless another is given. */
  async change(
    edit: (scene: Scene) => unknown,
    { from, gesture }: { from?: Scene; gesture?: Gesture } = {},
  ): Promise<void> {
    // What was just typed may still be on its way.
    if (this.opened?.setup.draft !== undefined) await this.settled();
    if (!this.opened) return;
    const edited = structuredClone(from ?? this.opened.scene);
    await edit(edited);
    await this.open(afterChange(this.opened.setup), { edited, gesture });
  }

  /** Changes the set-up, and lets the run go on. */
  amend(change: Partial<Setup>, gesture?: Gesture): void {
    if (!this.opened) return;
    this.remember(gesture);
    const setup = (this.opened.setup = { ...this.opened.setup, ...change });
    for (const listener of this.setupListeners) listener(setup);
  }

  private remember(gesture?: Gesture): void {
    if (this.opened && (gesture === undefined || gesture !== this.lastGesture))
      this.past.push({ setup: this.opened.setup, lineage: this.lineage });
    if (this.past.length > mostUndos) this.past.shift();
    this.future = [];
    this.lastGesture = gesture;
  }

  undo = (): Promise<void> => this.travel(this.past, this.future);
  redo = (): Promise<void> => this.travel(this.future, this.past);

  private async travel(from: Step[], to: Step[]): Promise<void> {
    const step = from.pop();
    if (!step) return;
    this.lastGesture = undefined;
    await this.show(step.setup, { isNew: step.lineage !== this.lineage }, (latest) => {
      to.push({ setup: latest, lineage: this.lineage });
      this.lineage = step.lineage;
      return step.setup.draft;
    });
  }

  /** From its start. */
  async reopen(): Promise<void> {
    if (this.opened) await this.show(this.opened.setup, {}, (latest) => latest.draft);
  }

  /** Asks for something in place of whatever the worker is stuck on. If that fails, the open scene starts again. */
  async insist<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const hasStopped = await this.engine.makeWay();
    try {
      return await ask();
    } catch (error) {
      if (hasStopped && !(error instanceof Abandoned)) await this.reopen();
      throw error;
    }
  }

  /** `leave` is called with the set-up that it replaces, and returns the draft to keep. */
  private async show(wanted: Setup, opening: Opening, leave: (latest: Setup) => string | undefined): Promise<void> {
    const asked = this.insist(() => this.engine.ask("open", wanted, opening));
    this.underWay.add(asked);
    const { text, laws, ...parts } = await asked.finally(() => this.underWay.delete(asked));
    const earlier = this.opened;
    const setup = { ...wanted, text, laws, draft: earlier ? leave(earlier.setup) : wanted.draft };
    const isNew = opening.isNew === true || parts.scene.dimension !== earlier?.scene.dimension;
    const opened = (this.opened = { ...parts, setup, isNew });
    tell("");
    for (const listener of this.openListeners) listener(opened);
    for (const listener of this.setupListeners) listener(setup);
  }
}
