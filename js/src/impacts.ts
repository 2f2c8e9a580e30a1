// One impact, from a program's own bodies and contacts or from its matrices.
import { textAt } from "./core.js";
import { InputError, refuse } from "./errors.js";
import { ask, checkedList, checkKeys, double, readArray, type Scratch, word } from "./memory.js";
import type { Law, Note, Vector3, VectorLike } from "./results.js";
import * as structs from "./structs.js";

export interface ImpactOptions {
  law?: Law;
  stepLimit?: number;
  /** These two are for the serial law. */
  order?: "random" | "fastest" | "listed";
  seed?: number;
}

export interface RigidBody {
  /** The centre of mass. */
  position?: VectorLike;
  velocity?: VectorLike;
  spin?: number | VectorLike;
  /** The default is 1. */
  mass?: number;
  /** A number, or three rows in the world frame. Without it the body does not turn. */
  inertia?: number | VectorLike[];
  fixed?: boolean;
}

const kinds = ["contact", "joint", "angularJoint"] as const;

export interface RigidContact {
  /** Indices of bodies. */
  a: number | "ground";
  b: number | "ground";
  /** In the world. It is needed if either body has an inertia. */
  point?: VectorLike;
  /** From `a` to `b`, of any length. */
  normal: VectorLike;
  /** The default is 1. */
  restitution?: number;
  friction?: number;
  tangentialRestitution?: number;
  stiffness?: number;
  gap?: number;
  /** A joint keeps the speed along the normal zero, and an angular one the spin about it. */
  kind?: (typeof kinds)[number];
}

export interface Impact {
  /** One for each contact. */
  impulses: number[];
  /** The solver's worst violation, as a share of the fastest starting approach. */
  residual: number;
  collisions: number;
  notes: Note[];
}

export interface BodyImpact extends Impact {
  velocities: Vector3[];
  spins: Vector3[];
  /** On each contact's `b`. */
  frictionImpulses: Vector3[];
}

/** Its rows, or its entries as row, column and value. Entries at the same place add up. */
export type Matrix = ArrayLike<number>[] | { rows: number; columns: number; entries: ArrayLike<number>[] };
/** One for each contact, or one for all. */
type Coefficient = number | ArrayLike<number>;

/** Each contact's separation speed is jacobian × velocity + wallSpeed. */
export interface MatrixProblem {
  mass: Matrix;
  jacobian: Matrix;
  velocity: ArrayLike<number>;
  /** Rows whose speed stays zero. */
  joints?: Matrix;
  /** Each contact's one or two rows of slip, contact by contact. */
  tangents?: Matrix;
  restitution?: Coefficient;
  friction?: Coefficient;
  tangentialRestitution?: Coefficient;
  wallSpeed?: Coefficient;
  stiffness?: Coefficient;
  gap?: Coefficient;
  /** One for each tangent, or one for all. */
  tangentWallSpeed?: Coefficient;
}

export interface MatrixImpact extends Impact {
  velocity: number[];
  /** One for each tangent. */
  frictionImpulses: number[];
  jointImpulses: number[];
}

let kept: number | undefined;
const resolver = (): number => (kept ??= ask(word, "resolver_create"));

/** C takes a zero for the default, and a user who writes one means something else. */
function checkNotZero(given: object, keys: string[], name: string): void {
  for (const key of keys) if ((given as Record<string, unknown>)[key] === 0) refuse(`${name}.${key}`, 0, "positive");
}

function optionsIn(scratch: Scratch, options: ImpactOptions): number {
  checkKeys(options, Object.keys(structs.options.offsets), "options");
  checkNotZero(options, ["stepLimit", "seed"], "options");
  const [law, order] = [options.law, options.order].map((name) =>
    name === undefined ? 0 : scratch.text(name, "an option"),
  );
  return scratch.value(structs.options, { ...options, law, order }, "options");
}

function impactOf(answer: ReturnType<typeof structs.impact.read>, contactCount: number): Impact {
  const notes = readArray(structs.note, answer.notes, answer.noteCount);
  return {
    impulses: readArray(double, answer.impulse, contactCount),
    residual: answer.residual,
    collisions: answer.collisions,
    notes: notes.map((note) => ({ ...note, code: textAt(note.code), text: textAt(note.text) })),
  };
}

function bodyFields(body: RigidBody, index: number): object {
  checkKeys(body, Object.keys(structs.rigidBody.offsets), `bodies[${index}]`);
  const { mass = 1, inertia = 0 } = body;
  const rows = typeof inertia === "number" ? [Array<number>(8).fill(0), [inertia]] : inertia;
  const name = `bodies[${index}].inertia`;
  if (Array.isArray(rows) && typeof rows[0] === "number") refuse(name, rows, "a number, or three rows");
  return { ...body, mass, inertia: checkedList(rows, name).flatMap((row) => checkedList(row, name)) };
}

function contactFields(contact: RigidContact, index: number, bodies: RigidBody[]): object {
  const name = `contacts[${index}]`;
  checkKeys(contact, Object.keys(structs.contact.offsets), name);
  checkNotZero(contact, ["stiffness", "gap"], name);
  const { restitution = 1, kind = "contact" } = contact;
  if (!kinds.includes(kind)) refuse(`${name}.kind`, kind, `one of ${kinds.join(", ")}`);
  const [a, b] = (["a", "b"] as const).map((end) => {
    const body = contact[end];
    if (body === "ground") return structs.ground;
    if (!bodies[body]) refuse(`${name}.${end}`, body, `"ground" or an index below ${bodies.length}`);
    if (bodies[body].inertia && !contact.point)
      refuse(`${name}.point`, undefined, `given, since body ${body} can turn`);
    return body;
  });
  return { ...contact, a, b, restitution, kind: kinds.indexOf(kind) };
}

/** The velocities just after an impact at these contacts. */
export function resolveBodies(bodies: RigidBody[], contacts: RigidContact[], options: ImpactOptions = {}): BodyImpact {
  const answer = ask(structs.impact, "resolve_bodies", (scratch) => [
    resolver(),
    scratch.array(structs.rigidBody, checkedList(bodies, "bodies").map(bodyFields), "bodies"),
    bodies.length,
    scratch.array(
      structs.contact,
      checkedList(contacts, "contacts").map((contact, k) => contactFields(contact, k, bodies)),
      "contacts",
    ),
    contacts.length,
    optionsIn(scratch, options),
  ]);
  const motions = readArray(structs.vector, answer.velocity, 2 * bodies.length);
  return {
    velocities: motions.filter((_, k) => k % 2 === 0),
    spins: motions.filter((_, k) => k % 2 === 1),
    frictionImpulses: readArray(structs.vector, answer.frictionImpulse, contacts.length),
    ...impactOf(answer, contacts.length),
  };
}

const rowCount = (matrix: Matrix = []): number => (Array.isArray(matrix) ? matrix.length : matrix.rows);

function matrixFields(scratch: Scratch, matrix: Matrix, name: string, width: number): object {
  if (Array.isArray(matrix)) {
    const columns = matrix.at(0)?.length ?? width;
    const values = matrix.flatMap((row, k) =>
      row?.length === columns ? Array.from(row) : refuse(`${name}[${k}]`, row, `a list of ${columns} numbers`),
    );
    return { rows: matrix.length, columns, values: scratch.array(double, values, name) };
  }
  checkKeys(matrix, ["rows", "columns", "entries"], name);
  const entries = checkedList(matrix.entries, `${name}.entries`);
  const [entryRows, entryColumns, values] = [word, word, double].map((kind, part) =>
    scratch.array(
      kind,
      entries.map((entry) => entry?.[part]),
      `a part of ${name}.entries`,
    ),
  );
  return { rows: matrix.rows, columns: matrix.columns, values, entryRows, entryColumns, entryCount: entries.length };
}

function problemIn(scratch: Scratch, problem: MatrixProblem): number {
  checkKeys(problem, Object.keys(structs.matrixProblem.offsets), "the problem");
  const { mass, jacobian, joints = [], tangents = [], ...lists } = problem;
  const width = checkedList(problem.velocity, "velocity").length;
  const fields: Record<string, unknown> = {};
  for (const [name, matrix] of Object.entries({ mass, jacobian, joints, tangents }))
    fields[name] = matrixFields(scratch, matrix, name, width);
  for (const [name, given] of Object.entries(lists)) {
    if (given === undefined) continue;
    const length = rowCount({ velocity: mass, tangentWallSpeed: tangents }[name] ?? jacobian);
    const values = typeof given === "number" ? Array<number>(length).fill(given) : checkedList(given, name);
    if (values.length !== length) throw new InputError(`${name} has ${values.length} numbers, but needs ${length}.`);
    fields[name] = scratch.array(double, values, name);
  }
  return scratch.value(structs.matrixProblem, fields, "the problem");
}

/** The same in a program's own coordinates, such as a robot's. */
export function resolveMatrices(problem: MatrixProblem, options: ImpactOptions = {}): MatrixImpact {
  const answer = ask(structs.impact, "resolve_matrices", (scratch) => [
    resolver(),
    problemIn(scratch, problem),
    optionsIn(scratch, options),
  ]);
  return {
    velocity: readArray(double, answer.velocity, problem.velocity.length),
    frictionImpulses: readArray(double, answer.frictionImpulse, rowCount(problem.tangents)),
    jointImpulses: readArray(double, answer.jointImpulse, rowCount(problem.joints)),
    ...impactOf(answer, rowCount(problem.jacobian)),
  };
}
