// The open scene, and the history of changes to it.
import { tell } from "./dom";
import { textOf } from "./edits";
import { Abandoned, Engine } from "./engine";
import { type Figure, type Frame, type Law, messageOf, type Scene } from "./model";
import type { Listing } from "./worker/service";

/** All that a link holds, and that undo brings back. */
export interface Setup {
  text: string;
  laws: string[];
  /** After this much of the scene's time it starts again. */
  duration?: number;
  /** The scene's time for each second. */
  pace?: number;
  /** The gap and the starting angle work from the scene as it was without them. */
  adjusted?: { plain: Scene; gap: number; angle: number; body: number };
}

export interface Opened {
  setup: Setup;
  scene: Scene;
  figure: Figure;
  frame: Frame;
  /** Of a new scene: its poses at some later times, so that the view can leave room. */
  foreseen: Float64Array[];
  /** Another scene altogether, and not a change to the last. */
  isNew: boolean;
}

const mostUndos = 200;

export function report(error: unknown): void {
  if (!(error instanceof Abandoned)) tell(messageOf(error), true);
}

export class Lab {
  opened?: Opened;
  private readonly past: Setup[] = [];
  private future: Setup[] = [];
  private lastGesture?: unknown;
  private readonly listeners: ((opened: Opened) => void)[] = [];

  constructor(
    readonly engine: Engine,
    readonly listing: Listing,
  ) {}

  get lawNames(): string[] {
    return this.listing.laws.map((law) => law.name);
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  onOpen(listener: (opened: Opened) => void): void {
    this.listeners.push(listener);
  }

  /**
   * If the core refuses it this throws, and nothing has changed. Changes in a row with the same `gesture` are undone
   * together.
   */
  async open(setup: Setup, { isNew = false, gesture }: { isNew?: boolean; gesture?: unknown } = {}): Promise<void> {
    await this.show(setup, isNew, (earlier) => {
      if (gesture === undefined || gesture !== this.lastGesture) this.past.push(earlier);
      if (this.past.length > mostUndos) this.past.shift();
      this.future = [];
      this.lastGesture = gesture;
    });
  }

  /** Opens a changed copy of a scene, which is the open one unless another is given. */
  async change(
    edit: (scene: Scene) => unknown,
    { from, gesture }: { from?: Scene; gesture?: unknown } = {},
  ): Promise<void> {
    if (!this.opened) return;
    const { setup } = this.opened;
    const scene = structuredClone(from ?? this.opened.scene);
    await edit(scene);
    await this.open({ ...setup, text: textOf(scene), adjusted: undefined }, { gesture });
  }

  undo = (): Promise<void> => this.travel(this.past, this.future);
  redo = (): Promise<void> => this.travel(this.future, this.past);

  private async travel(from: Setup[], to: Setup[]): Promise<void> {
    const setup = from.pop();
    if (!setup) return;
    this.lastGesture = undefined;
    await this.show(setup, setup.pace !== this.opened?.setup.pace, (earlier) => to.push(earlier));
  }

  /** From its start. */
  async reopen(): Promise<void> {
    if (this.opened) await this.show(this.opened.setup, false);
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

  private async show(setup: Setup, isNew: boolean, remember?: (earlier: Setup) => void): Promise<void> {
    const foresight = isNew ? { duration: setup.duration } : undefined;
    const parts = await this.insist(() => this.engine.ask("open", setup.text, setup.laws as Law[], foresight));
    const earlier = this.opened;
    if (earlier) remember?.(earlier.setup);
    const opened = (this.opened = {
      ...parts,
      setup,
      isNew: isNew || parts.scene.dimension !== earlier?.scene.dimension,
    });
    tell("");
    for (const listener of this.listeners) listener(opened);
  }
}
