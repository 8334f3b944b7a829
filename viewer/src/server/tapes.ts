// The tapes on show, kept up to date.

import { batch, signal } from "@preact/signals";

import { tapeNameOf } from "../ids";
import type { TapeFacts } from "./answers";
import { ask, messageOf, sleep } from "./ask";

const POLL_MS = 700;
const STILL_GROWING_MS = 5000;

export const tapes = signal<TapeFacts[]>([]);
/** Rises whenever an answer may have changed. */
export const version = signal(0);
export const isGrowing = signal(false);
export const lostContact = signal<string>();

export const tapeOf = (id: string | undefined) =>
  tapes.value.find((tape) => id !== undefined && tape.name === tapeNameOf(id)) ?? tapes.value[0];

export async function watchTapes(): Promise<never> {
  for (let grewAt = -Infinity; ; await sleep(POLL_MS)) {
    try {
      const catalogue = await ask("tapes");
      batch(() => {
        if (catalogue.version !== version.value) {
          if (version.value > 0) grewAt = performance.now();
          [tapes.value, version.value] = [catalogue.tapes, catalogue.version];
        }
        isGrowing.value = performance.now() - grewAt < STILL_GROWING_MS && tapes.value.some((tape) => !tape.complete);
        lostContact.value = undefined;
      });
    } catch (error) {
      lostContact.value = messageOf(error);
    }
  }
}
