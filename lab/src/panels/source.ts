// The scene as JSON, with the core's complaint and its line.
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";

import { byId, setText } from "../dom";
import { Abandoned } from "../engine";
import { afterChange, type Gesture, type Lab } from "../lab";
import { messageOf } from "../model";

/** Milliseconds without a key: before the text is read, and before the next key starts another step of undo. */
const [readingPause, undoPause] = [300, 2000];

/** Some messages give a line, and others only a body or a key. */
function lineOf(message: string, text: string): number | undefined {
  const given = /^[^:]*, line (\d+)/.exec(message);
  if (given) return Number(given[1]) - 1;
  const lines = text.split("\n");
  const quoted = /"[^"]*"/.exec(message)?.[0] ?? "";
  const named = lines.findIndex((line) => quoted !== "" && line.includes(quoted));
  if (named >= 0) return named;
  const index = /^"(\d+)"$/.exec(quoted);
  const list = lines.findIndex((line) => /"bodies"\s*:\s*\[\s*$/.test(line));
  return index && list >= 0 ? list + 1 + Number(index[1]) : undefined;
}

const markFault = StateEffect.define<DecorationSet>();
/** It stays with its line while the user types. */
const faultyLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(markFault))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Source {
  private readonly view = new EditorView({ parent: byId("json") });
  /** What the pane holds. */
  private text?: string;
  private gesture: Gesture = Symbol();
  private typedAt = -Infinity;
  /** Most of the text was replaced at once, as when a scene is pasted. */
  private isReplaced = false;
  private timer?: number;

  constructor(private readonly lab: Lab) {
    lab.onSetup(({ draft }) => byId("json-tab").classList.toggle("unmended", draft !== undefined && !this.timer));
    byId("json-discard").onclick = () => lab.amend({ draft: undefined });
  }

  update(): void {
    const { draft, text: good } = this.lab.opened?.setup ?? {};
    const text = draft ?? good;
    if (draft === undefined) this.complain("");
    if (text === undefined || text === this.text) return;
    this.text = text;
    const { scrollTop, scrollLeft } = this.view.scrollDOM;
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(scrollLeft, scrollTop);
    if (draft !== undefined) void this.read();
  }

  private get extensions() {
    return [
      lineNumbers(),
      history(),
      keymap.of([...standardKeymap, ...historyKeymap]),
      faultyLine,
      EditorView.contentAttributes.of({ "aria-label": "Scene as JSON", "aria-describedby": "json-error" }),
      EditorView.updateListener.of((update) => update.docChanged && this.take(update)),
      EditorView.domEventHandlers({ blur: () => this.leave() }),
    ];
  }

  /** It is a draft from the first key, so that nothing can come between the typing and the reading. */
  private take({ state, startState, changes }: ViewUpdate): void {
    let kept = 0;
    changes.iterGaps((_from, _to, length) => (kept += length));
    this.isReplaced ||= kept < startState.doc.length / 2;
    if (performance.now() - this.typedAt > undoPause) this.gesture = Symbol();
    this.typedAt = performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.read(), readingPause);
    this.text = state.doc.toString();
    this.lab.amend({ draft: this.text }, this.gesture);
  }

  private leave(): void {
    if (this.timer) void this.read();
    this.typedAt = -Infinity;
  }

  private async read(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { text, gesture } = this;
    if (!this.lab.opened || text === undefined) return;
    const { setup, scene } = this.lab.opened;
    const isNew = this.isReplaced && !text.includes(JSON.stringify(scene.title ?? null));
    try {
      const changed = isNew ? { laws: setup.laws } : afterChange(setup);
      await this.lab.open({ ...changed, text }, { isTyped: true, isNew, gesture });
      this.isReplaced = false;
    } catch (error) {
      if (error instanceof Abandoned || text !== this.text) return;
      byId("json-tab").classList.add("unmended");
      this.complain(messageOf(error), lineOf(messageOf(error), text));
    }
  }

  private complain(message: string, line?: number): void {
    if (message === "" && byId("json-fault").hidden) return;
    byId("json-fault").hidden = message === "";
    setText(byId("json-error"), message.replace(/^scene[,:] /, ""));
    const { doc } = this.view.state;
    const lines = line === undefined ? [] : [doc.line(Math.min(line + 1, doc.lines)).from];
    const marks = Decoration.set(lines.map((start) => Decoration.line({ class: "faulty" }).range(start)));
    const reveals = this.view.hasFocus ? [] : lines.map((start) => EditorView.scrollIntoView(start));
    this.view.dispatch({ effects: [markFault.of(marks), ...reveals] });
  }
}
