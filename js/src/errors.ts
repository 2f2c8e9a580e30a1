/** A call failed, and Carom is still sound. */
export class CaromError extends Error {
  override name = "CaromError";
}

/** The input was refused, and nothing has changed. Only a run that cannot go on stays where it has stopped. */
export class InputError extends CaromError {
  override name = "InputError";
}

export function refuse(name: string, value: unknown, wanted: string): never {
  const shown = typeof value === "string" ? JSON.stringify(value) : Array.isArray(value) ? `[${value.join()}]` : value;
  throw new InputError(`${name} is ${String(shown).slice(0, 80)}, but must be ${wanted}.`);
}
