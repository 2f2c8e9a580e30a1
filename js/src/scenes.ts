// What can be asked of a scene without running it.
import { core, textAt } from "./core.js";
import { refuse } from "./errors.js";
import { ask, askJson, askText, checkedCount, checkedNumber, checkKeys, type Scratch } from "./memory.js";
import type * as results from "./results.js";
import type { Scene } from "./scene.js";
import { vector } from "./structs.js";

/** A scene, the text of a scene file, or the name of an example. */
export type SceneLike = results.Given<Scene> | string;

const exampleText = (name: string): string => askText("example", (scratch) => [scratch.text(name, "the name")]);

export function sceneIn(scratch: Scratch, scene: SceneLike): number {
  if (typeof scene === "string" ? /^[^\n{]*\.[a-z]+$/i.test(scene) : scene instanceof Uint8Array)
    refuse(
      "the scene",
      typeof scene === "string" ? scene : "bytes",
      "a scene. Give a file's contents to readScene first",
    );
  return scratch.json(typeof scene === "string" && /^[\w-]+$/.test(scene) ? exampleText(scene) : scene, "the scene");
}

const askScene = (name: string, scene: SceneLike, ...rest: number[]): unknown =>
  askJson(name, (scratch) => [sceneIn(scratch, scene), ...rest]);

export const version = (): string => textAt(core()._carom_version());

/** Every law, the default first. */
export const laws = (): results.LawInfo[] => askJson("laws") as results.LawInfo[];

/** The names of the built-in scenes. */
export const examples = (): string[] => askJson("examples") as string[];

export const example = (name: string): Scene => readScene(exampleText(name));

/** A scene file or a table of balls, with its numbers worked out. `name` stands for it in messages. */
export function readScene(file: string | Uint8Array | ArrayBuffer, name = "scene"): Scene {
  const bytes =
    typeof file === "string"
      ? new TextEncoder().encode(file)
      : file instanceof ArrayBuffer
        ? new Uint8Array(file)
        : file;
  if (!(bytes instanceof Uint8Array)) refuse("the file", file, "its text or its bytes");
  return askJson("read_scene", (scratch) => [
    scratch.bytes(bytes),
    bytes.length,
    scratch.text(name, "the name"),
  ]) as Scene;
}

/** Finds the contacts, and gives the velocities just after this instant. */
export const resolve = (scene: SceneLike): results.Result => askScene("resolve_scene", scene) as results.Result;

/** Resolves it, and lists the rounds inside the impact. */
export const trace = (scene: SceneLike): results.TracedResult => askScene("trace_scene", scene) as results.TracedResult;

/** Resolves it, and gives the derivative of the velocities after. */
export const differentiate = (scene: SceneLike): results.DifferentiatedResult =>
  askScene("differentiate_scene", scene) as results.DifferentiatedResult;

/** Its first impact under every law. */
export const compare = (scene: SceneLike): results.Comparison => askScene("compare_scene", scene) as results.Comparison;

/** Every outcome of its first impact, or so many samples where there are too many. */
export function outcomes(scene: SceneLike, options: { samples?: number } = {}): results.Outcomes {
  checkKeys(options, ["samples"], "options");
  return askScene("scene_outcomes", scene, checkedCount(options.samples ?? 0, "samples")) as results.Outcomes;
}

/** Each body's outlines and pose, with a gas made into bodies. */
export const figure = (scene: SceneLike): results.Figure => askScene("scene_figure", scene) as results.Figure;

/** In 2D: the shift that makes the body of this index just touch its one or two nearest neighbours within `reach`.
 * It does not look through a periodic side. */
export const snap = (scene: SceneLike, body: number, reach: number): results.Vector3 =>
  ask(vector, "scene_snap", (scratch) => [
    sceneIn(scratch, scene),
    checkedCount(body, "the body"),
    checkedNumber(reach, "the reach"),
  ]);
