// What the inspector lists for a body, a joint or a spring.
import type { Body, Scene, Tie } from "../model";
import { bodiesOf, linksOf, placeBody, renameBody, spanOf } from "../scene/edits";
import { degree, heading, vec } from "../vector";

/** An empty box is undefined, which leaves the key to its default. */
export type Value = string | number | boolean | undefined;

export interface Box {
  label: string;
  type: "text" | "number" | "checkbox";
  value: Value;
  /** What holds while it is empty. */
  usual?: string | number;
  write(copy: Scene, value: Value): void;
}

export interface Field {
  label: string;
  boxes: Box[];
}

const axes = ["x", "y", "z"];
const one = (box: Box): Field => ({ label: box.label, boxes: [box] });

/** Makes the fields that are plain keys of one part of a scene. */
function keysOf<Part extends object>(scene: Scene, partIn: (scene: Scene) => Part) {
  return (label: string, key: keyof Part, usual?: string | number, type: Box["type"] = "number"): Field =>
    one({
      label,
      type,
      usual,
      value: partIn(scene)[key] as Value,
      write: (copy, value) => Object.assign(partIn(copy), { [key]: value }),
    });
}

function vectorField(
  label: string,
  scene: Scene,
  get: (scene: Scene) => number[],
  set: (copy: Scene, parts: number[]) => unknown,
): Field {
  const boxes = get(scene).map((value, axis): Box => ({
    label: `${label} ${axes[axis]}`,
    type: "number",
    value,
    write: (copy, next) => set(copy, get(copy).with(axis, Number(next ?? 0))),
  }));
  return { label, boxes };
}

export function bodyFields(scene: Scene, index: number): Field[] {
  const bodyIn = (holder: Scene): Body => bodiesOf(holder)[index];
  const body = bodyIn(scene);
  const key = keysOf(scene, bodyIn);
  const zeros = Array<number>(scene.dimension).fill(0);
  const vector = (label: string, name: "size" | "normal" | "velocity" | "spin") =>
    vectorField(
      label,
      scene,
      (holder) => (bodyIn(holder)[name] as number[] | undefined) ?? zeros,
      (copy, parts) => (bodyIn(copy)[name] = parts),
    );
  const isPlane = body.shape === "plane";
  const fields = [
    one({
      label: "Name",
      type: "text",
      value: body.name,
      usual: index,
      write: (copy, name) => renameBody(copy, index, String(name ?? "")),
    }),
    !isPlane && key("Fixed", "fixed", undefined, "checkbox"),
    !isPlane && !body.fixed && key("Mass", "mass", 1),
    body.radius !== undefined && key("Radius", "radius"),
    body.length !== undefined && key("Length", "length"),
    body.size && vector("Size", "size"),
    body.normal && scene.dimension === 3 && vector("Normal", "normal"),
    body.normal &&
      scene.dimension === 2 &&
      one({
        label: "Slope in degrees",
        type: "number",
        value: Math.atan2(-body.normal[0], body.normal[1]) / degree + 0,
        write: (copy, degrees) => (bodyIn(copy).normal = heading(Number(degrees ?? 0) + 90).slice(0, 2)),
      }),
    vectorField(
      "Position",
      scene,
      (holder) => bodyIn(holder).position,
      (copy, parts) => placeBody(copy, index, vec(parts)),
    ),
    vector("Velocity", "velocity"),
    scene.dimension === 2 &&
      !isPlane &&
      one({
        label: "Angle in degrees",
        type: "number",
        value: (body.angle ?? 0) / degree,
        write: (copy, degrees) => (bodyIn(copy).angle = Number(degrees ?? 0) * degree),
      }),
    !isPlane && (scene.dimension === 2 ? key("Spin", "spin", 0) : vector("Spin", "spin")),
    key("Material", "material", "none", "text"),
    key("Restitution", "restitution", scene.restitution),
    key("Friction", "friction", scene.friction ?? "none"),
    key("Colour", "color", "usual", "text"),
  ];
  return fields.filter((field) => typeof field === "object");
}

export function linkFields(scene: Scene, link: number): Field[] {
  const tieIn = (holder: Scene): Tie => linksOf(holder)[link];
  const { type, points, motor } = tieIn(scene);
  const key = keysOf(scene, tieIn);
  const span = points && Number(spanOf(points).toPrecision(6));
  if (!type)
    return [key("Stiffness", "stiffness"), key("Damping", "damping", 0), key("Length at rest", "length", span)];
  const motorField = (label: string, part: "speed" | "max_force") =>
    one({
      label,
      type: "number",
      value: motor?.[part],
      usual: "none",
      write: (copy, value) =>
        (tieIn(copy).motor =
          value === undefined ? undefined : { speed: 0, max_force: 1, ...tieIn(copy).motor, [part]: value }),
    });
  const turns = type === "hinge" || type === "slider" || (type === "pin" && scene.dimension === 2);
  const ends = (points ?? []).map((_, end) =>
    vectorField(
      `End ${end + 1}`,
      scene,
      (holder) => tieIn(holder).points?.[end] ?? [],
      (copy, parts) => tieIn(copy).points?.splice(end, 1, parts),
    ),
  );
  return [
    key("Name", "name", "none", "text"),
    ...ends,
    ...(type === "rope" ? [key("Length", "length", span)] : []),
    ...(turns
      ? [
          motorField("Motor's speed", "speed"),
          motorField(type === "slider" ? "Motor's force" : "Motor's torque", "max_force"),
        ]
      : []),
  ];
}
