// A link holds a whole set-up after its #, which no server ever sees.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";

import type { Setup } from "./lab";
import { type Input, inputValues, type Law } from "./model";

export const largestText = 8_000_000;
/** Browsers cut off or refuse an address that is much longer. */
const longestPacked = 600_000;
const prefix = "#1=";

export const packed = (setup: Setup): Uint8Array => deflateSync(strToU8(JSON.stringify(setup)));

/** Undefined if it is too long for a link. */
export function hashOf(bytes: Uint8Array): string | undefined {
  if (bytes.length > longestPacked) return undefined;
  return prefix + btoa(strFromU8(bytes, true)).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/** A little at a time, since a short link can unpack to gigabytes. */
function unpacked(bytes: Uint8Array, longest: number): string {
  const decoder = new TextDecoder();
  let text = "";
  const inflater = new Inflate((part) => (text += decoder.decode(part, { stream: true })));
  for (let start = 0; start < bytes.length; start += 1024) {
    inflater.push(bytes.subarray(start, start + 1024), start + 1024 >= bytes.length);
    if (text.length > longest) throw new RangeError();
  }
  return text;
}

function isInput({ time, kind, target, values }: Input, place: number, all: Input[]): boolean {
  const isInOrder = place === 0 || time >= all[place - 1].time;
  return isInOrder && values.length === inputValues[kind].length && [time, target, ...values].every(Number.isFinite);
}

function checked(json: string, knownLaws: Law[]): Setup {
  const { text, laws, duration, ownsDuration, pace, inputs, draft, forces } = JSON.parse(json) as Setup;
  const positive = (value: unknown) => (typeof value === "number" && value > 1e-50 && value < 1e50 ? value : undefined);
  const hasLaws = laws.length >= 1 && laws.length <= 4 && laws.every((law) => knownLaws.includes(law));
  if (typeof text !== "string" || typeof (draft ?? "") !== "string" || !hasLaws || !(inputs ?? []).every(isInput))
    throw new SyntaxError();
  const flags = { ownsDuration: ownsDuration === true, forces: forces === true };
  return { text, laws, duration: positive(duration), pace: positive(pace), inputs, draft, ...flags };
}

/** Of a link's #, or of packed bytes that the page has kept for itself. */
export function setupIn(source: string | Uint8Array, knownLaws: Law[]): Setup {
  try {
    if (typeof source !== "string") return checked(unpacked(source, Infinity), knownLaws);
    if (!source.startsWith(prefix)) throw new SyntaxError();
    const bytes = strToU8(atob(source.slice(prefix.length).replace(/-/g, "+").replace(/_/g, "/")), true);
    return checked(unpacked(bytes, largestText), knownLaws);
  } catch (error) {
    const cause =
      error instanceof RangeError ? "its scene is over 8 MB" : "it is cut short, altered, or from a newer lab";
    throw new Error(`this link cannot be opened: ${cause}.`, { cause: error });
  }
}
