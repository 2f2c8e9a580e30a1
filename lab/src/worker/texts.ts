// A scene's text, checked by the core.
import { CaromError, InputError } from "carom";

import type { Scene } from "../model";
import { isSame, rewritten, textOf } from "../scene/text";
import { readSmall } from "./sights";

/** `text` if it holds just this scene, and otherwise the scene written afresh. */
export function textFor(scene: Scene, text: string): string {
  try {
    if (/^\s*[{/]/.test(text) && isSame(readSmall(text), scene)) return text;
  } catch (error) {
    if (!(error instanceof CaromError)) throw error;
  }
  return textOf(scene);
}

/** `text` holds `before`. */
export function changed(text: string, before: Scene, edited: Scene): { text: string; scene: Scene } {
  let scene: Scene;
  try {
    scene = readSmall(JSON.stringify(edited));
  } catch (error) {
    // The user has never seen the lines that it means.
    throw error instanceof InputError ? new InputError(error.message.replace(/^scene(, line \d+)?: /, "")) : error;
  }
  return { scene, text: isSame(before, scene) ? text : textFor(scene, rewritten(text, before, scene)) };
}
