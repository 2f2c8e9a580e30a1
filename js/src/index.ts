// All but `init`, which node.ts and browser.ts add.
export { initFrom } from "./init-from.js";
export { CaromError, InputError } from "./errors.js";
export * from "./impacts.js";
export type * from "./results.js";
export type {
  Body,
  Contact,
  Domain,
  Gas,
  Joint,
  Motor,
  Oscillation,
  Pair,
  Part,
  Scene,
  Shape,
  Spring,
} from "./scene.js";
export {
  compare,
  differentiate,
  example,
  examples,
  figure,
  laws,
  outcomes,
  readScene,
  resolve,
  type SceneLike,
  snap,
  trace,
  version,
} from "./scenes.js";
export { World } from "./world.js";
export type * from "./world-types.js";
