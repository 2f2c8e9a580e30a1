// style/base.css holds the colours, and canvases read them from there.
const names = [
  "paper",
  "ink",
  "faint",
  "grid",
  "body",
  "edge",
  "fixed",
  "pocket",
  "sensor",
  "velocity",
  "impulse",
  "accent",
  "cloud",
  "wood",
] as const;

export type Palette = Record<(typeof names)[number], string> & { laws: string[] };

const storageKey = "carom-lab-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];
export let palette: Palette;

function apply(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  const style = getComputedStyle(document.documentElement);
  const color = (name: string) => style.getPropertyValue(`--${name}`).trim();
  palette = {
    ...Object.fromEntries(names.map((name) => [name, color(name)])),
    laws: [0, 1, 2, 3].map((k) => color(`law-${k}`)),
  } as Palette;
  for (const listener of listeners) listener();
}

/** Undefined where a page may store nothing. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

function applyChosen(): void {
  const chosen = storage()?.getItem(storageKey);
  apply(chosen ? chosen === "dark" : prefersDark.matches);
}

/** Choosing the system's own theme goes back to following the system. */
export function toggleTheme(): void {
  const dark = document.documentElement.dataset.theme !== "dark";
  apply(dark);
  if (dark === prefersDark.matches) storage()?.removeItem(storageKey);
  else storage()?.setItem(storageKey, dark ? "dark" : "light");
}

export const onThemeChange = (listener: () => void): void => void listeners.push(listener);

/** Lines differ in their dashes too, so that colour is never the only sign. */
export const lawDashes = [[], [7, 4], [2, 3], [9, 3, 2, 3]];

prefersDark.onchange = applyChosen;
applyChosen();
