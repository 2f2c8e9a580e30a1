// JavaScript's values as C has them in 32-bit WebAssembly.
import { bytesAt, core, heap, invoke, textAt } from "./core.js";
import { CaromError, InputError, refuse } from "./errors.js";

/** A type of C. What is written to it is checked, since it comes from a user. */
export interface Kind<Value> {
  size: number;
  alignment: number;
  read(address: number): Value;
  write(address: number, value: unknown, name: string): void;
}

export function checkedNumber(value: unknown, name: string): number {
  return typeof value === "number" ? value : refuse(name, value, "a number");
}

export function checkedCount(value: unknown, name: string, most = 2 ** 32 - 1): number {
  const count = checkedNumber(value, name);
  return Number.isInteger(count) && count >= 0 && count <= most
    ? count
    : refuse(name, value, `a whole number from 0 to ${most}`);
}

export function checkedList<Item>(value: ArrayLike<Item> | undefined, name: string): Item[] {
  return typeof value === "object" && typeof value?.length === "number"
    ? Array.from(value)
    : refuse(name, value, "a list");
}

export function checkKeys(value: unknown, keys: string[], name: string): void {
  if (typeof value !== "object" || value === null) refuse(name, value, "an object");
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray !== undefined) throw new InputError(`${name} has no key "${stray}". Its keys are ${keys.join(", ")}.`);
}

function scalar<Value>(size: number, read: Kind<Value>["read"], write: Kind<Value>["write"]): Kind<Value> {
  return { size, alignment: size, read, write };
}

export const double = scalar(
  8,
  (at) => heap().getFloat64(at, true),
  (at, value, name) => heap().setFloat64(at, checkedNumber(value, name), true),
);
/** A size, an address or an enum. */
export const word = scalar(
  4,
  (at) => heap().getUint32(at, true),
  (at, value, name) => heap().setUint32(at, checkedCount(value, name), true),
);
export const flag = scalar(
  1,
  (at) => heap().getUint8(at) !== 0,
  (at, value, name) => heap().setUint8(at, typeof value === "boolean" ? +value : refuse(name, value, "true or false")),
);
export const id = scalar(
  8,
  (at) => heap().getBigUint64(at, true),
  (at, value) => heap().setBigUint64(at, value as bigint, true),
);
export const count = scalar(
  8,
  (at) => Number(id.read(at)),
  (at, value, name) => id.write(at, BigInt(checkedCount(value, name, Number.MAX_SAFE_INTEGER)), name),
);

export function readArray<Value>(kind: Kind<Value>, address: number, length: number): Value[] {
  return Array.from({ length }, (_, k) => kind.read(address + k * kind.size));
}

/** It takes lists of `shortest` numbers too, and leaves the rest zero. */
export function doubles<Value extends number[]>(length: number, shortest = length): Kind<Value> {
  return {
    size: 8 * length,
    alignment: 8,
    read: (at) => readArray(double, at, length) as Value,
    write(at, value, name) {
      const parts = checkedList(value as number[], name);
      if (parts.length < shortest || parts.length > length)
        refuse(name, parts, `a list of ${shortest < length ? `${shortest} or ` : ""}${length} numbers`);
      parts.forEach((part, k) => double.write(at + 8 * k, part, `${name}[${k}]`));
    },
  };
}

type Fields = Record<string, Kind<unknown>>;
export type Struct<Given extends Fields> = Kind<{ [Key in keyof Given]: ReturnType<Given[Key]["read"]> }> & {
  offsets: Record<keyof Given, number>;
};

/** Its fields are in C's order. One that is not given stays zero. */
export function struct<Given extends Fields>(fields: Given): Struct<Given> {
  const roundUp = (offset: number, step: number) => Math.ceil(offset / step) * step;
  const keys = Object.keys(fields);
  const offsets: Record<string, number> = {};
  let end = 0;
  for (const key of keys) end = (offsets[key] = roundUp(end, fields[key].alignment)) + fields[key].size;
  const alignment = Math.max(...keys.map((key) => fields[key].alignment));
  return {
    size: roundUp(end, alignment),
    alignment,
    offsets,
    read: (at: number) => Object.fromEntries(keys.map((key) => [key, fields[key].read(at + offsets[key])])),
    write(at: number, value: unknown, name: string) {
      checkKeys(value, keys, name);
      for (const [key, part] of Object.entries(value as object))
        if (part !== undefined) fields[key].write(at + offsets[key], part, `${name}.${key}`);
    },
  } as Struct<Given>;
}

const encoder = new TextEncoder();

/** JSON has no typed arrays, and would write a number that is not finite as null. */
function plain(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value === "bigint") refuse(`"${key}"`, value, "a name or a number, since ids belong to a world");
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

/** A 2D world gives vectors of three, and takes them back. */
function flattened(key: string, given: unknown): unknown {
  const value = plain(key, given);
  if (!Array.isArray(value) || value.length !== 3) return value;
  if (key === "spin" && value[0] === 0 && value[1] === 0) return value[2];
  return value[2] === 0 ? value.slice(0, 2) : value;
}

/** The memory of one call. */
export class Scratch {
  private readonly blocks: number[] = [];

  static during<Answer>(work: (scratch: Scratch) => Answer): Answer {
    const scratch = new Scratch();
    try {
      return work(scratch);
    } finally {
      for (const block of scratch.blocks) core()._carom_free(block);
    }
  }

  /** All zeros. */
  room(size: number): number {
    const address = size < 2 ** 31 ? core()._malloc(size + 1) : 0;
    if (address === 0) throw new CaromError("out of memory.");
    this.blocks.push(address);
    bytesAt(address, size + 1).fill(0);
    return address;
  }

  bytes(bytes: Uint8Array): number {
    const address = this.room(bytes.length);
    bytesAt(address).set(bytes);
    return address;
  }

  text(text: string, name: string): number {
    if (typeof text !== "string" || text.includes("\0")) refuse(name, text, "text with no zero byte");
    return this.bytes(encoder.encode(text));
  }

  json(value: object | string, name: string, dimension?: number): number {
    if (typeof value !== "string" && typeof value !== "object") refuse(name, value, "an object, or JSON");
    return this.text(
      typeof value === "string" ? value : JSON.stringify(value, dimension === 2 ? flattened : plain),
      name,
    );
  }

  value<Value>(kind: Kind<Value>, value: unknown, name: string): number {
    const address = this.room(kind.size);
    kind.write(address, value, name);
    return address;
  }

  array<Value>(kind: Kind<Value>, values: ArrayLike<unknown>, name: string): number {
    const items = checkedList(values, name);
    const address = this.room(kind.size * items.length);
    items.forEach((item, k) => kind.write(address + k * kind.size, item, `${name}[${k}]`));
    return address;
  }
}

type Arguments = (scratch: Scratch) => (number | bigint | boolean)[];

export function call(name: string, given: Arguments): void {
  Scratch.during((scratch) => invoke(name, ...given(scratch)));
}

/** Of a function whose last argument is its answer. */
export function ask<Value>(kind: Kind<Value>, name: string, given: Arguments = () => []): Value {
  return Scratch.during((scratch) => {
    const answer = scratch.room(kind.size);
    invoke(name, ...given(scratch), answer);
    return kind.read(answer);
  });
}

export function askText(name: string, given?: Arguments): string {
  const address = ask(word, name, given);
  try {
    return textAt(address);
  } finally {
    core()._carom_free(address);
  }
}

export const askJson = (name: string, given?: Arguments): unknown => JSON.parse(askText(name, given));
