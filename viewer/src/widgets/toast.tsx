import { signal } from "@preact/signals";

import { isAbort, messageOf } from "../server/ask";

const SHOWN_MS = 4000;

const message = signal("");
let timer: number | undefined;

/** Says something briefly, without taking the focus. */
export function tell(text: string) {
  message.value = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => (message.value = ""), SHOWN_MS);
}

// It was about the step before.
for (const event of ["keydown", "pointerdown"]) addEventListener(event, () => (message.value = ""), { capture: true });

/** Lets work run on, and tells if it fails without having been aborted. */
export function attempt(work: Promise<unknown>) {
  work.catch((error: unknown) => {
    if (!isAbort(error)) tell(messageOf(error));
  });
}

export const Toast = () => (
  <div class="toast" role="status">
    {message.value}
  </div>
);
