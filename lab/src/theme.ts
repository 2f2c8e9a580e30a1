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
] as const;

export type Palette = Record<(typeof names)[number], string> & { laws: string[] };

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

export const toggleTheme = (): void => apply(document.documentElement.dataset.theme !== "dark");
export const onThemeChange = (listener: () => void): void => void listeners.push(listener);

/** Lines differ in their dashes too, so that colour is never the only sign. */
export const lawDashes = [[], [7, 4], [2, 3], [9, 3, 2, 3]];

prefersDark.onchange = () => apply(prefersDark.matches);
apply(prefersDark.matches);
