import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

import { count } from "../format";
import type { Rows } from "../server/answers";
import { focusView } from "../shell/shortcuts";

/** Takes the keyboard when a view's content arrives, unless the user is working elsewhere. */
export function useFocusOnArrival() {
  useEffect(() => {
    if (document.activeElement?.matches("body, nav a")) focusView();
  }, []);
}

export function stepThroughLinks(event: KeyboardEvent) {
  const step = ["ArrowDown", "j"].includes(event.key) ? 1 : ["ArrowUp", "k"].includes(event.key) ? -1 : 0;
  const links = [...(event.currentTarget as HTMLElement).querySelectorAll("a")];
  const next = step && links[links.findIndex((link) => link === document.activeElement) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** A page of cards whose links the arrow keys step through. */
export function Report({ label, children }: { label: string; children: ComponentChildren }) {
  useFocusOnArrival();
  return (
    <div class="report scroll" role="region" aria-label={label} tabIndex={0} onKeyDown={stepThroughLinks}>
      {children}
    </div>
  );
}

export function Remainder({ of: { rows, total } }: { of: Rows<unknown> }) {
  if (rows.length >= total) return null;
  return (
    <p class="remark">
      The first {count(rows.length)} of {count(total)} are shown. Select a smaller tree to see others.
    </p>
  );
}
