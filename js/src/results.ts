// What Carom gives. The JSON is the command line's, which docs/command-line.md explains.
import type { Scene } from "./scene.js";

/** Two numbers or three. */
export type VectorLike = ArrayLike<number>;
/** A part of a scene as it may be given: with typed arrays, or lists that are read-only. */
export type Given<Part> = Part extends number[]
  ? ArrayLike<number>
  : Part extends (infer Item)[]
    ? readonly Given<Item>[]
    : Part extends object
      ? { [Key in keyof Part]: Given<Part[Key]> }
      : Part;
/** In 2D, z is zero. */
export type Vector3 = [number, number, number];
/** w, x, y and z. */
export type Quaternion = [number, number, number, number];
/** A number in 2D, and a vector in 3D. */
export type Axial = number | number[];
export type Law = NonNullable<Scene["law"]>;

export interface LawInfo {
  name: Law;
  summary: string;
  /** The others refuse a contact with friction. */
  takes_friction: boolean;
}

/** Something that was not routine. */
export interface Note {
  code: string;
  text: string;
  count: number;
  /** What it cost, in total. */
  energy: number;
  bodies?: string[];
  body_count?: number;
}

export interface BodyMotion {
  name: string;
  velocity: number[];
  spin: Axial;
}

export interface BodyResult extends BodyMotion {
  position: number[];
  angle?: number;
  orientation?: Quaternion;
  removed?: boolean;
}

export interface ContactPlace {
  bodies: string[];
  point: number[];
  /** From the first body to the second. */
  normal: number[];
}

export interface ContactResult extends ContactPlace {
  impulse: number;
  /** Separation speeds. */
  before: number;
  after: number;
  friction_impulse?: number[];
  /** At a lasting contact of a run. */
  force?: number;
  friction_force?: number[];
}

export interface JointResult {
  name?: string;
  type: string;
  bodies: string[];
  force: number[];
  torque: Axial;
  position?: number;
  speed?: number;
}

export interface Change<Value> {
  before: Value;
  after: Value;
}

type Measured = "temperature" | "rotational_temperature" | "packing";
type Averaged = "pressure" | "compressibility" | "mean_free_time" | "wall_pressure" | "mean_temperature";

/** A run in a bounded domain also has the measurements. One that is not known yet is null. */
export interface Summary extends Partial<Record<Measured | Averaged | `${Averaged}_error`, number | null>> {
  version: number;
  law: Law;
  time: number;
  collisions: number;
  energy: Change<number>;
  momentum: Change<number[]>;
  angular_momentum: Change<Axial>;
  residual: number;
  notes: Note[];
  pressure_tensor?: number[][] | null;
  contact_count?: number;
  cpu_seconds?: number;
  collisions_per_second?: number;
}

export interface Result extends Summary {
  bodies: BodyResult[];
  contacts: ContactResult[];
  joints?: JointResult[];
}

/** One step inside an impact. Its contacts are indices into the result's. */
export interface Round {
  contacts: number[];
  impulses: number[];
  bodies: BodyMotion[];
}

export interface TracedResult extends Result {
  trace: Round[];
}

export interface DifferentiatedResult extends Result {
  derivative: {
    smooth: boolean;
    smooth_in_restitution: boolean;
    matrix: number[][];
    by_restitution: number[][];
    by_mass: number[][];
  };
}

export interface Comparison {
  version: number;
  time: number;
  laws: (Result & { pulls: boolean; keeps_symmetry: boolean | null })[];
  left_out?: Law[];
  order_sensitivity: Record<string, number>;
  orders: number;
  all_orders: boolean;
}

export interface Outcomes {
  version: number;
  time: number;
  unique: boolean;
  /** All were found, and their shares are exact. */
  complete: boolean;
  samples: number;
  energy_before: number;
  contacts: ContactPlace[];
  outcomes: { share: number; energy: number; gaps: number[]; bodies: BodyMotion[]; notes: Note[] }[];
  range: Record<string, { min: number[]; max: number[]; min_spin: Axial; max_spin: Axial }>;
  notes: Note[];
}

/**
 * In its body's frame. A "ball" has its centre, a "segment" its ends, a "polygon" its corners, a solid's "face" its
 * corners anticlockwise from outside, and a "plane" a point and its normal. A "mark" is a line drawn on the body.
 */
export interface Outline {
  kind: "ball" | "segment" | "polygon" | "face" | "plane" | "mark";
  points: Vector3[];
  radius: number;
}

export interface BodyFigure {
  name: string;
  /** Empty unless the scene gives one. */
  color: string;
  fixed: boolean;
  pocket: boolean;
  sensor: boolean;
  removed: boolean;
  /** Its width, or zero for a plane. */
  size: number;
  position: Vector3;
  velocity: Vector3;
  orientation: Quaternion;
  outlines: Outline[];
}

/** A joint or a spring. The ends of a pin are at one place. */
export interface Link {
  ends: Vector3[];
  spring: boolean;
}

/** A scene, ready to draw. */
export interface Figure {
  dimension: number;
  bodies: BodyFigure[];
  links: Link[];
  /** The least and the greatest corner of all that there is. */
  region: Vector3[];
  /** Against gravity. */
  up: Vector3;
  /** Towards a good place for the eye. In 2D and for a table it is `up`, and x points to the right. */
  toward: Vector3;
  domain?: Vector3[];
  periodic?: boolean[];
}
