// The one instance of carom.h.
import { CaromError, InputError } from "./errors.js";
import loadCore, { type Loaded } from "./loader.js";

/** In pages of 64 kB. The binary asks for at least the first, and allows at most the second. */
const pages = { initial: 256, maximum: 32768 };
const [ok, badInput] = [0, 1];

let started: { loaded: Loaded; memory: WebAssembly.Memory } | undefined;
let starting: Promise<void> | undefined;
let view: DataView | undefined;

async function instantiate(binary: WebAssembly.Module): Promise<void> {
  const memory = new WebAssembly.Memory(pages);
  const loaded = await new Promise<Loaded>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
      WebAssembly.instantiate(binary, imports).then(done, reject);
      return {};
    };
    loadCore({ wasmMemory: memory, instantiateWasm }).then(resolve, reject);
  });
  started = { loaded, memory };
}

/** Once. After a failure it may be tried again. */
export function start(binary: () => Promise<WebAssembly.Module>): Promise<void> {
  return (starting ??= binary()
    .then(instantiate)
    .catch((error: unknown) => {
      starting = undefined;
      throw error;
    }));
}

function running(): NonNullable<typeof started> {
  if (!started) throw new CaromError("Carom has not been loaded yet. First call: await init()");
  return started;
}

export const core = (): Loaded => running().loaded;

/** Good until the next call into the core, which may move the memory. */
export function heap(): DataView {
  const { buffer } = running().memory;
  if (view?.buffer !== buffer) view = new DataView(buffer);
  return view;
}

export const bytesAt = (address: number, size?: number): Uint8Array => new Uint8Array(heap().buffer, address, size);

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function textAt(address: number): string {
  const bytes = bytesAt(address);
  return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** Calls a function of carom.h that returns a status. */
export function invoke(name: string, ...values: (number | bigint | boolean)[]): void {
  const status = core()[`_carom_${name}`](...values);
  if (status === ok) return;
  // The user has never seen the JSON of a single body or joint.
  const message = textAt(core()._carom_last_error()).replace(/^json, line 1: (?:(?:body|joint) 0: )?/, "");
  throw new (status === badInput ? InputError : CaromError)(message);
}
