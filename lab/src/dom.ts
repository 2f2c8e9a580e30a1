// Elements are only ever built from nodes and text, never from markup.
type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** A finger is less exact than a mouse. */
export const isTouched = matchMedia("(pointer: coarse)").matches;

const mostRows = 40;

/** The first cell of a row names it. */
export function table(heads: string[], rows: string[][]): HTMLElement {
  const more = h("tr", {}, h("td", { colSpan: heads.length }, `and ${rows.length - mostRows} more`));
  const row = ([name, ...cells]: string[]) =>
    h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell)));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", {}, ...rows.slice(0, mostRows).map(row), rows.length > mostRows && more),
  );
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Leaves the page alone if nothing changes, which matters sixty times a second. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Four digits, and zero for what is only round-off beside `scale`. */
export function short(value: number, scale = 0): string {
  if (Math.abs(value) <= 1e-9 * scale) return "0";
  const rounded = Number(value.toPrecision(4));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential()).replace(/^-/, "−");
}

export const listed = (parts: number[], scale: number): string => parts.map((part) => short(part, scale)).join(", ");

/** Both, if they differ. */
export const change = (before: string | undefined, after: string): string =>
  before === undefined || before === after ? after : `${before} → ${after}`;

export const counted = (count: number, thing: string): string =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** Whether keys that are pressed there are text, and no shortcuts. */
export const takesText = (target: EventTarget | null): boolean =>
  target instanceof Element &&
  target.closest("input:not([type=range], [type=checkbox]), select, dialog, .cm-editor") !== null;

/** A button beside a message. */
export interface Offer {
  label: string;
  act(): void;
}

let bannerTimer: number | undefined;

/** A fault stays until it is dismissed. An empty message takes the banner away. */
export function tell(message: string, isFault = false, offer?: Offer): void {
  Object.assign(byId("banner-offer"), {
    hidden: !offer,
    textContent: offer?.label,
    onclick: () => (tell(""), offer?.act()),
  });
  const banner = byId("banner");
  banner.hidden = message === "";
  clearTimeout(bannerTimer);
  if (message && !isFault) bannerTimer = setTimeout(() => tell(""), 8000);
  banner.classList.toggle("fault", isFault);
  setText(
    byId("banner-text"),
    message.replace(/^[a-z]+(?=[ :,])/, (word) => word[0].toUpperCase() + word.slice(1)),
  );
}

/** Runs `work` for the latest value only, one at a time. The promise ends when nothing is left to do. */
export function latestOnly<Value>(work: (value: Value) => Promise<void>): (value: Value) => Promise<void> {
  let next: { value: Value } | undefined;
  let running: Promise<void> | undefined;
  const drain = async () => {
    try {
      while (next) {
        const { value } = next;
        next = undefined;
        await work(value);
      }
    } finally {
      running = undefined;
    }
  };
  return (value) => {
    next = { value };
    return (running ??= drain());
  };
}
