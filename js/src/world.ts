// A scene in time.
import { bytesAt, core, heap, invoke } from "./core.js";
import { InputError, refuse } from "./errors.js";
import * as memory from "./memory.js";
import { ask, askJson, askText, call, checkedCount, checkedNumber, checkKeys, id, Scratch, word } from "./memory.js";
import type { Given, Link, Result, Summary, VectorLike } from "./results.js";
import type { Body, Joint, Part, Scene } from "./scene.js";
import { sceneIn, type SceneLike } from "./scenes.js";
import * as structs from "./structs.js";
import type * as types from "./world-types.js";
import type { Id, Key } from "./world-types.js";

const eventKinds = ["impact", "enter", "leave"] as const;
const forgotten = new FinalizationRegistry((handle: number) => core()._carom_world_destroy(handle));

/** A world that the core has made already. */
class Made {
  constructor(readonly handle: number) {}
}

/** Moves a scene from impact to impact. The results do not depend on how the time is cut into calls. */
export class World {
  #handle: number | undefined;

  constructor(scene: SceneLike) {
    this.#handle = scene instanceof Made ? scene.handle : ask(word, "world_create", (s) => [sceneIn(s, scene)]);
    forgotten.register(this, this.#handle, this);
  }

  /** From the bytes of `checkpoint`, or of a checkpoint file. */
  static restore(bytes: Uint8Array): World {
    if (!(bytes instanceof Uint8Array)) refuse("the checkpoint", bytes, "a Uint8Array");
    return new World(new Made(ask(word, "world_restore", (s) => [s.bytes(bytes), bytes.length])) as Scene);
  }

  /** It goes on with the same bits, and records no events. */
  copy(): World {
    return new World(new Made(ask(word, "world_copy", () => [this.#world])) as Scene);
  }

  /** Frees its memory now. The garbage collector would do so later, but cannot see how much it is. */
  dispose(): void {
    forgotten.unregister(this);
    core()._carom_world_destroy(this.#handle ?? 0);
    this.#handle = undefined;
  }

  get #world(): number {
    if (this.#handle === undefined) throw new InputError("this world has been disposed of.");
    return this.#handle;
  }

  get time(): number {
    return core()._carom_world_time(this.#world);
  }

  get collisions(): number {
    return Number(core()._carom_world_collisions(this.#world));
  }

  get dimension(): number {
    return core()._carom_world_dimension(this.#world);
  }

  get bodyCount(): number {
    return core()._carom_world_body_count(this.#world);
  }

  get jointCount(): number {
    return core()._carom_world_joint_count(this.#world);
  }

  /** Stops sooner if there are so many more `collisions`. If walls crush a body it throws, and stays at that moment. */
  advanceTo(time: number, collisions?: number): void {
    const most = collisions === undefined ? -1 : checkedCount(collisions, "collisions", Number.MAX_SAFE_INTEGER);
    invoke("world_advance_at_most", this.#world, checkedNumber(time, "the time"), BigInt(most));
  }

  advance(duration: number): void {
    this.advanceTo(this.time + checkedNumber(duration, "the duration"));
  }

  /** If none comes by `latest`, it stops there and returns false. */
  advanceToNextImpact(latest: number): boolean {
    return ask(memory.flag, "world_advance_to_next_impact", () => [this.#world, checkedNumber(latest, "latest")]);
  }

  /** The present state, with the lasting contacts, totals and measurements so far. */
  result(): Result {
    return askJson("world_result", () => [this.#world, false]) as Result;
  }

  /** The result without its bodies and contacts. */
  summary(): Summary {
    return askJson("world_result", () => [this.#world, true]) as Summary;
  }

  /** The present state as a scene. */
  scene(): Scene {
    return askJson("world_scene", () => [this.#world]) as Scene;
  }

  /** One series of docs/measuring.md, such as "speeds", from this moment alone. A value that is not known is null. */
  measure(series: string): Record<string, (number | null)[]> {
    return askJson("world_measure", (s) => [this.#world, s.text(series, "the series")]) as Record<string, number[]>;
  }

  /** Where the ends of the joints and springs are now. */
  links(): Link[] {
    return askJson("world_links", () => [this.#world]) as Link[];
  }

  checkpoint(): Uint8Array {
    const [address, size] = this.#askTwo(word, "world_checkpoint");
    const bytes = bytesAt(address, size).slice();
    core()._carom_free(address);
    return bytes;
  }

  #askTwo(kind: memory.Kind<number>, name: string, ...values: Id[]): number[] {
    return Scratch.during((scratch) => {
      const first = scratch.room(2 * kind.size);
      invoke(name, this.#world, ...values, first, first + kind.size);
      return memory.readArray(kind, first, 2);
    });
  }

  #idOf(what: "body" | "joint", key: Key): Id {
    if (typeof key === "bigint") return key;
    if (typeof key === "string") return ask(id, `${what}_find`, (s) => [this.#world, s.text(key, "the name")]);
    if (typeof key !== "number") refuse(`the ${what}`, key, "a name, an index or an id");
    return ask(id, `${what}_id`, () => [this.#world, checkedCount(key, `the ${what}'s index`)]);
  }

  bodyId(body: Key): Id {
    return this.#idOf("body", body);
  }

  bodyIndex(body: Key): number {
    return ask(word, "body_index", () => [this.#world, this.bodyId(body)]);
  }

  /** Of a wall too. */
  bodyName(body: Key): string {
    return askText("body_name", () => [this.#world, this.bodyId(body)]);
  }

  /** False once it has been removed, and for a wall. */
  hasBody(body: Id): boolean {
    if (typeof body !== "bigint") refuse("the body", body, "an id");
    return core()._carom_body_exists(this.#world, body) !== 0;
  }

  state(body: Key): types.BodyState {
    return ask(structs.state, "body_state", () => [this.#world, this.bodyId(body)]);
  }

  /** Of all the bodies at once, as drawing needs them. */
  states(): types.StateArrays {
    const { size, offsets } = structs.state;
    const count = this.bodyCount;
    return Scratch.during((scratch) => {
      const first = scratch.room(size * count);
      invoke("body_states", this.#world, 0, count, first);
      const all = new Float64Array(heap().buffer, first, (size * count) / 8);
      const column = (offset: number, width: number) => {
        const values = new Float64Array(width * count);
        for (let body = 0; body < count; body++)
          for (let k = 0; k < width; k++) values[width * body + k] = all[(size * body + offset) / 8 + k];
        return values;
      };
      const bytes = bytesAt(first);
      return {
        positions: column(offsets.position, 3),
        velocities: column(offsets.velocity, 3),
        spins: column(offsets.spin, 3),
        angles: column(offsets.angle, 1),
        orientations: column(offsets.orientation, 4),
        removed: new Uint8Array(count).map((_, body) => bytes[size * body + offsets.removed]),
      };
    });
  }

  addBody(body: Given<Body>): Id {
    return ask(id, "body_add", (s) => [this.#world, s.json(body, "the body", this.dimension)]);
  }

  /** Its joints and springs go with it. */
  removeBody(body: Key): void {
    invoke("body_remove", this.#world, this.bodyId(body));
  }

  /** Places a body where it overlaps nothing. To put back one that a pocket took, give `removed: false`. */
  setState(body: Key, state: types.StateChange): void {
    this.setStates([[body, state]]);
  }

  /** Several at once, as bodies with joints need. */
  setStates(changes: [Key, types.StateChange][]): void {
    const ids = memory.checkedList(changes, "the changes").map(([body]) => this.bodyId(body));
    const states = changes.map(([, change], k) => {
      checkKeys(change, Object.keys(structs.state.offsets), "the state");
      if (change.orientation && Array.from(change.orientation).every((part) => part === 0))
        refuse("the orientation", "all zeros", "a quaternion");
      const given = Object.entries(change).filter(([, value]) => value !== undefined);
      return { ...this.state(ids[k]), ...Object.fromEntries(given) };
    });
    call("body_set_states", (s) => [
      this.#world,
      s.array(id, ids, "bodies"),
      s.array(structs.state, states, "states"),
      ids.length,
    ]);
  }

  #editBody(name: string, body: Key, values: (scratch: Scratch) => number[]): void {
    call(`body_${name}`, (scratch) => [this.#world, this.bodyId(body), ...values(scratch)]);
  }

  setVelocity(body: Key, velocity: VectorLike): void {
    this.#editBody("set_velocity", body, (s) => [s.value(structs.vector, velocity, "the velocity")]);
  }

  setSpin(body: Key, spin: number | VectorLike): void {
    this.#editBody("set_spin", body, (s) => [s.value(structs.axial, spin, "the spin")]);
  }

  /** At the centre of mass, until they are set again. */
  setForce(body: Key, force: VectorLike, torque: number | VectorLike = 0): void {
    this.#editBody("set_force", body, (s) => [
      s.value(structs.vector, force, "the force"),
      s.value(structs.axial, torque, "the torque"),
    ]);
  }

  /** At a point of the world. */
  applyImpulse(body: Key, impulse: VectorLike, point: VectorLike): void {
    this.#editBody("apply_impulse", body, (s) => [
      s.value(structs.vector, impulse, "the impulse"),
      s.value(structs.vector, point, "the point"),
    ]);
  }

  setDrag(body: Key, linear: number, angular = 0): void {
    this.#editBody("set_drag", body, () => [checkedNumber(linear, "the drag"), checkedNumber(angular, "the drag")]);
  }

  /** Gives a ball the velocity and spin that the stroke would give it at rest. */
  strike(ball: Key, stroke: types.Stroke): void {
    const aimed = { ...stroke, aim: stroke?.aim ?? [1, 0] };
    this.#editBody("strike", ball, (s) => [s.value(structs.stroke, aimed, "the stroke")]);
  }

  jointId(joint: Key): Id {
    return this.#idOf("joint", joint);
  }

  /** With one body, it holds that to the ground. */
  addJoint({ bodies, ...joint }: Given<Omit<Joint, "bodies">> & { bodies: Key[] }): Id {
    const ends = memory.checkedList(bodies, "the joint's bodies").map((body) => this.bodyId(body));
    if (ends.length < 1 || ends.length > 2) refuse("the joint's bodies", bodies, "one or two");
    return ask(id, "joint_add", (s) => [
      this.#world,
      ends[0],
      ends[1] ?? structs.noId,
      s.json(joint, "the joint", this.dimension),
    ]);
  }

  removeJoint(joint: Key): void {
    invoke("joint_remove", this.#world, this.jointId(joint));
  }

  /** Of a pin in 2D, a hinge or a slider: its angle or travel since the start, and the rate of that. */
  jointState(joint: Key): { position: number; speed: number } {
    const [position, speed] = this.#askTwo(memory.double, "joint_state", this.jointId(joint));
    return { position, speed };
  }

  /** A `maxForce` of 0 turns it off. */
  setMotor(joint: Key, speed: number, maxForce: number): void {
    const motor = [checkedNumber(speed, "the speed"), checkedNumber(maxForce, "maxForce")];
    invoke("joint_set_motor", this.#world, this.jointId(joint), ...motor);
  }

  /** A steady torque, or force along a slider, in place of its motor. */
  setJointForce(joint: Key, force: number): void {
    invoke("joint_set_force", this.#world, this.jointId(joint), checkedNumber(force, "the force"));
  }

  /** A world starts without. */
  recordEvents(records = true): void {
    invoke("world_record_events", this.#world, records);
  }

  /** Those since the last call. Any after the first `most` are dropped. */
  takeEvents(most = Infinity): types.WorldEvent[] {
    const wanted = most === Infinity ? most : checkedCount(most, "most");
    const [first, count] = this.#askTwo(word, "world_take_events");
    const events = memory.readArray(structs.event, first, Math.min(count, wanted));
    return events.map((event) => ({ ...event, kind: eventKinds[event.kind] }));
  }

  /** The notes that came since the last call, while events were recorded. */
  takeNotes(): types.NoteEvent[] {
    return askJson("world_take_notes", () => [this.#world]) as types.NoteEvent[];
  }

  /** Returns the command line's event log, as CSV, of all that happens during `run`. */
  logEvents(run: () => unknown): string {
    const file = `/events-${this.#world}.csv`;
    call("world_start_log", (s) => [this.#world, s.text(file, "the file")]);
    let bytes: Uint8Array;
    try {
      if (run() instanceof Promise) throw new InputError("logEvents cannot wait for an async function.");
    } finally {
      invoke("world_finish_log", this.#world);
      bytes = core().FS.readFile(file);
      core().FS.unlink(file);
    }
    return new TextDecoder().decode(bytes);
  }

  #cast(name: string, from: (s: Scratch) => number, direction: VectorLike, options: types.CastOptions) {
    checkKeys(options, ["maxDistance", "ignored"], "options");
    const { maxDistance } = options;
    if (maxDistance === 0) refuse("maxDistance", 0, "positive");
    const ids = memory.checkedList(options.ignored ?? [], "ignored").map((body) => this.bodyId(body));
    const hit = ask(structs.hit, name, (s) => {
      const cast = { direction, maxDistance, ignored: s.array(id, ids, "ignored"), ignoredCount: ids.length };
      return [this.#world, from(s), s.value(structs.cast, cast, "the cast")];
    });
    return hit.body === structs.noId ? undefined : hit;
  }

  /** The first body along a ray, if there is one. */
  castRay(origin: VectorLike, direction: VectorLike, options: types.CastOptions = {}): types.Hit | undefined {
    return this.#cast("cast_ray", (s) => s.value(structs.vector, origin, "the origin"), direction, options);
  }

  /** The first body that a shape would touch, if it moved that way. */
  castShape(shape: Given<Part>, direction: VectorLike, options: types.CastOptions = {}): types.Hit | undefined {
    return this.#cast("cast_shape", (s) => s.json(shape, "the shape", this.dimension), direction, options);
  }

  #find(name: string, where: (scratch: Scratch) => number, capacity = 64): Id[] {
    const found = Scratch.during((scratch) => {
      const bodies = scratch.room(id.size * capacity);
      const count = ask(word, name, () => [this.#world, where(scratch), bodies, capacity]);
      return count > capacity ? count : memory.readArray(id, bodies, count);
    });
    return typeof found === "number" ? this.#find(name, where, found) : found;
  }

  bodiesAt(point: VectorLike): Id[] {
    return this.#find("bodies_at", (s) => s.value(structs.vector, point, "the point"));
  }

  /** Those that overlap a shape. */
  bodiesIn(shape: Given<Part>): Id[] {
    return this.#find("bodies_in", (s) => s.json(shape, "the shape", this.dimension));
  }

  /** Where two bodies come nearest. */
  proximity(a: Key, b: Key): types.Proximity {
    return ask(structs.proximity, "body_proximity", () => [this.#world, this.bodyId(a), this.bodyId(b)]);
  }
}
