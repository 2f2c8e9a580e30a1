// A scene as text. A change to a user's text touches only what has changed, so comments and expressions stay.
import { type Node, parseTree } from "jsonc-parser";

import type { Scene } from "../model";

type Fields = Record<string, unknown>;

const lineOf = (value: unknown): string => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isRoster = (value: unknown): value is Fields[] => Array.isArray(value) && isFields(value[0]);
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const valueText = (value: unknown): string =>
  isRoster(value) ? `[\n    ${value.map(lineOf).join(",\n    ")}\n  ]` : lineOf(value);

/** With a line for each key and for each body. */
export function textOf(scene: Scene): string {
  const entries = Object.entries(scene).filter(([, value]) => value !== undefined);
  return `{\n${entries.map(([key, value]) => `  "${key}": ${valueText(value)}`).join(",\n")}\n}\n`;
}

/** A member of an object or a list, with the space and the comments on either side of it, up to the commas. */
interface Member {
  lead: string;
  trail: string;
}

class Patcher {
  constructor(
    private readonly text: string,
    /** Bodies have gone, so a joint that gave one's index would now mean another. */
    private readonly indicesMoved: boolean,
  ) {}

  patched(node: Node, before: unknown, after: unknown, depth = 0): string {
    if (isSame(before, after) && !this.indicesMoved) return this.source(node);
    if (node.type === "object" && isFields(before) && isFields(after)) return this.object(node, before, after, depth);
    if (node.type === "array" && Array.isArray(before) && Array.isArray(after)) {
      if (node.children?.length === before.length) return this.list(node, before, after, depth);
    }
    const isIndex = node.type === "number" && typeof after === "string";
    return isSame(before, after) && !isIndex ? this.source(node) : valueText(after);
  }

  private source(node: Node): string {
    return this.text.slice(node.offset, node.offset + node.length);
  }

  private object(node: Node, before: Fields, after: Fields, depth: number): string {
    const written = new Set<string>();
    const texts = (node.children ?? []).map((property) => {
      const [name, value] = property.children ?? [];
      const key = String(name.value).toLowerCase();
      if (key === "diameter")
        return before.radius === after.radius ? (written.add("radius"), this.source(property)) : "";
      written.add(key);
      if (after[key] === undefined && before[key] !== undefined && !isRoster(before[key])) return "";
      const next = after[key] ?? (before[key] && []);
      return this.text.slice(property.offset, value.offset) + this.patched(value, before[key], next, depth + 1);
    });
    // What a changed joint left to its default, such as a rope's length, would otherwise change with it.
    const spellsOut = depth > 0 && "bodies" in after && !isSame(before, after);
    const added = Object.keys(after).filter(
      (key) => !written.has(key) && (spellsOut || !isSame(before[key], after[key])),
    );
    return this.joined(
      node,
      texts,
      added.map((key) => `"${key}": ${valueText(after[key])}`),
    );
  }

  private list(node: Node, before: unknown[], after: unknown[], depth: number): string {
    const identity = (item: unknown) => (isFields(item) ? (item.position ?? item) : item);
    let next = 0;
    const texts = (node.children ?? []).map((child, place) => {
      const isSurplus = before.length - place > after.length - next;
      if (isSurplus && !isSame(identity(before[place]), identity(after[next]))) return "";
      return this.patched(child, before[place], after[next++], depth + 1);
    });
    return this.joined(node, texts, after.slice(next).map(lineOf));
  }

  private membersOf(node: Node): { members: Member[]; tail: string; endsInComma: boolean } {
    const children = node.children ?? [];
    const end = node.offset + node.length - 1;
    let lead = this.text.slice(node.offset + 1, children.at(0)?.offset ?? end);
    let endsInComma = false;
    const members = children.map((child, place) => {
      const gap = this.text.slice(child.offset + child.length, children.at(place + 1)?.offset ?? end);
      const comma = gap.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => " ".repeat(comment.length)).indexOf(",");
      const member = { lead, trail: gap.slice(0, Math.max(0, comma)) };
      lead = gap.slice(comma + 1);
      endsInComma = comma >= 0;
      return member;
    });
    return { members, tail: lead, endsInComma };
  }

  /** An empty text leaves its member out, but not the comments beside it. */
  private joined(node: Node, texts: string[], added: string[]): string {
    const { members, tail, endsInComma } = this.membersOf(node);
    const parts: string[] = [];
    let comments = "";
    members.forEach(({ lead, trail }, place) => {
      if (texts[place] === "") {
        if ((lead + trail).trim()) comments += lead + trail;
        return;
      }
      parts.push(comments + lead + texts[place] + trail);
      comments = "";
    });
    let rest = comments + tail;
    const [lastComments, closing] = [rest.trimEnd(), rest.slice(rest.trimEnd().length)];
    const isRosterLine = node.type === "array" && added[0]?.startsWith("{");
    const indent = /\r?\n[ \t]*$/.exec(members.at(-1)?.lead ?? "")?.[0];
    const space = indent ?? (lastComments ? closing : isRosterLine && members.length === 0 ? "\n    " : " ");
    added.forEach((text, place) => parts.push((place === 0 ? lastComments : "") + space + text));
    if (added.length > 0) rest = closing || (members.length === 0 && isRosterLine ? "\n  " : "");
    const whole = this.source(node);
    return whole[0] + parts.join(",") + (endsInComma && parts.length > 0 ? "," : "") + rest + whole.slice(-1);
  }
}

/** `text`, which reads as `before`, changed to read as `after`. Both are as the core writes them. */
export function rewritten(text: string, before: Scene, after: Scene): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (root?.type !== "object") return textOf(after);
  const patcher = new Patcher(text, (after.bodies?.length ?? 0) < (before.bodies?.length ?? 0));
  return text.slice(0, root.offset) + patcher.patched(root, before, after) + text.slice(root.offset + root.length);
}
