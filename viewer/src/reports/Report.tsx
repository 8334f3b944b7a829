import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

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
  const links = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("a, button")];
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

const CARDS_AT_ONCE = 500;

export function Cards<T>({ of: { rows, total }, card }: { of: Rows<T>; card: (row: T) => ComponentChildren }) {
  const [shown, setShown] = useState(CARDS_AT_ONCE);
  return (
    <>
      {rows.slice(0, shown).map(card)}
      {shown < rows.length ? (
        <button onClick={() => setShown(shown + CARDS_AT_ONCE)}>Show more of the {count(total - shown)} others</button>
      ) : (
        rows.length < total && (
          <p class="remark">
            {count(rows.length)} of {count(total)} are shown, the first of each kind among them. Select a smaller tree
            to see others.
          </p>
        )
      )}
    </>
  );
}

export const Card = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="card" aria-label={title}>
    <header>
      <strong>{title}</strong>
    </header>
    {children}
  </section>
);
