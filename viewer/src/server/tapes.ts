// The tapes on show, kept up to date.

import { batch, signal } from "@preact/signals";

import { tapeNameOf } from "../ids";
import type { TapeFacts } from "./answers";
import { askOnce, messageOf, sleep } from "./ask";

const POLL_MS = 700;
const STILL_GROWING_MS = 5000;

export const tapes = signal<TapeFacts[]>([]);
/** Rises whenever an answer may have changed. */
export const version = signal(0);
/** Rises when a tape has gone, so that nothing that was learnt before is still true. */
export const generation = signal(0);
export const isGrowing = signal(false);
export const lostContact = signal<string>();

export const tapeOf = (id: string | undefined) =>
  tapes.value.find((tape) => id !== undefined && tape.name === tapeNameOf(id)) ?? tapes.value[0];

export interface Turnover {
  gone: TapeFacts[];
  come: TapeFacts[];
  /** That there are now. */
  all: TapeFacts[];
}

/** A later run may take the same file. One that cannot be read yet has no start. */
const isAmong = (others: TapeFacts[], { path, started }: TapeFacts) =>
  others.some((other) => other.path === path && (other.started === started || !other.started || !started));

/** `onTurnover` is told of the tapes that go and come, while `tapes` still has those from before. */
export async function watchTapes(onTurnover: (turnover: Turnover) => void): Promise<never> {
  for (let grewAt = -Infinity; ; await sleep(POLL_MS)) {
    try {
      const catalogue = await askOnce("tapes");
      batch(() => {
        if (catalogue.version !== version.value) {
          const gone = tapes.value.filter((tape) => !isAmong(catalogue.tapes, tape));
          const come = catalogue.tapes.filter((tape) => !isAmong(tapes.value, tape));
          if (version.value > 0) grewAt = performance.now();
          if (version.value > 0 && gone.length + come.length > 0) onTurnover({ gone, come, all: catalogue.tapes });
          if (gone.length > 0) generation.value++;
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
