// The worker's first message is the compiled core. Each later one is a call, and they are answered in order.
import { CaromError, initFrom } from "carom";

import { messageOf } from "../model";
import { type Service, service } from "./service";

interface Question {
  name: keyof Service;
  values: unknown[];
}

export interface Reply {
  value?: unknown;
  error?: string;
  /** The core can no longer be trusted. */
  fatal?: boolean;
}

let started: Promise<void> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Question>) => {
  if (!("name" in data)) {
    started = initFrom(data);
    return;
  }
  const { name, values } = data;
  let reply: Reply;
  try {
    await started;
    reply = { value: (service[name] as (...values: unknown[]) => unknown)(...values) };
  } catch (error) {
    reply = { error: messageOf(error), fatal: !(error instanceof CaromError) };
  }
  self.postMessage(reply);
};
