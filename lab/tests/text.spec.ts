// A change to a scene's text gives the changed scene, and keeps every comment.
import { expect, test } from "@playwright/test";
import { example, examples, init, readScene } from "carom";

import * as edits from "../src/scene/edits";
import * as quantities from "../src/scene/quantities";
import { rewritten, textOf } from "../src/scene/text";

test.beforeAll(init);

const changes = {
  law: (scene) => (scene.law = "serial"),
  friction: (scene) => quantities.setEverywhere(scene, "friction", undefined),
  restitution: (scene) => quantities.setEverywhere(scene, "restitution", 0.25),
  gravity: (scene) => quantities.setGravity(scene, scene.gravity ? 0 : 3),
  gap: (scene) => quantities.widenGaps(scene, 1e-4),
  shift: (scene) => edits.shiftBody(scene, 0, [0.125, 0, 0]),
  rename: (scene) => edits.renameBody(scene, 0, 'a "b", // c'),
  removeFirst: (scene) => edits.removeBody(scene, 0),
  removeLast: (scene) => edits.removeBody(scene, scene.bodies.length - 1),
  add: (scene) => edits.addBlock(scene, "ball", [99, 99, 99], 1),
};

function expectToKeep(text, label) {
  const before = readScene(text);
  for (const [name, change] of Object.entries(changes)) {
    const edited = structuredClone(before);
    change(edited);
    const after = readScene(JSON.stringify(edited));
    const changed = rewritten(text, before, after);
    expect(readScene(changed), `${label}: ${name}`).toEqual(after);
    expect(changed.match(/note \d+/g), `${label}: ${name}`).toEqual(text.match(/note \d+/g));
  }
}

test("in every example, with a comment on every line", () => {
  for (const name of examples().filter((name) => example(name).bodies)) {
    let count = 0;
    const text = textOf(example(name));
    expectToKeep(
      text.replace(/\n/g, () => ` // note ${count++}, "x"\r\n`),
      name,
    );
    expectToKeep(JSON.stringify(example(name)), name);
  }
});

test("with indices, a diameter, capitals, nulls, defaults and trailing commas", () => {
  const text = `/* note 1 */ {"BODIES": [{"Diameter": "2/2", "mass": null,}, // note 3
    {"radius": 1, "position": ["sqrt(9)", 0] /* note 2 */ ,}, {"radius": 1, "position": [9, 0],},], "friction": 0.5,
    "joints": [{"type": "rope", "bodies": [0, 1], "points": [[0, 0], [3, 0]]},
               {"type": "rod", "bodies": [1, 2], "points": [[3, 0], [9, 0]]}] // note 4
  }`;
  expectToKeep(text, "odd");
});
