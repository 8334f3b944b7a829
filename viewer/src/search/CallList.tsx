import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { count } from "../format";
import { adjust, go, inTree, place } from "../place";
import { useShortcuts } from "../shell/shortcuts";
import { IconButton } from "../widgets/Icon";
import { VirtualList } from "../widgets/VirtualList";

const ROW_PX = 46;

/** A step that the search field asks for. It waits for a list to take it. */
export const wantedStep = signal(0);

interface Props<T> {
  label: string;
  noun: string;
  rows: T[];
  total: number;
  row: (item: T) => ComponentChildren;
  /** Adds further rows, if there is a way to. */
  loadMore?: () => void;
  children?: ComponentChildren;
}

/** Calls to step through. The tree follows. */
export function CallList<T extends { id: string }>({ label, noun, rows, total, row, loadMore, children }: Props<T>) {
  const { call } = place.value;
  const [chosen, choose] = useState(-1);
  const found = rows[chosen]?.id === call ? chosen : rows.findIndex(({ id }) => id === call);
  const cursor = found < 0 ? chosen : found;

  function select(index: number, move = adjust) {
    const id = rows[index]?.id;
    if (id === undefined) return;
    choose(index);
    move(inTree(id));
  }

  useEffect(() => {
    if (wantedStep.value === 0) return;
    const next = Math.max(cursor, wantedStep.value < 0 ? 0 : -1) + wantedStep.value;
    if (next >= rows.length && rows.length < total && loadMore) {
      loadMore();
      return;
    }
    wantedStep.value = 0;
    select(((next % rows.length) + rows.length) % rows.length, cursor < 0 ? go : adjust);
  }, [wantedStep.value, rows.length]);

  const [next, previous] = [() => wantedStep.value++, () => wantedStep.value--];
  useShortcuts({ n: next, N: previous });
  return (
    <>
      <div class="toolbar">
        <span class="tally">
          {cursor >= 0 && `${count(cursor + 1)} of `}
          {count(total)} {total === 1 ? noun : `${noun}s`}
        </span>
        {children}
        <span class="group push">
          <IconButton icon="up" label="Previous (N)" onClick={previous} />
          <IconButton icon="down" label="Next (n)" onClick={next} />
        </span>
      </div>
      <VirtualList
        role="listbox"
        label={label}
        class="calls"
        count={rows.length}
        rowHeight={ROW_PX}
        cursor={cursor}
        cursorKey={cursor}
        onCursor={(index) => select(index)}
        onRange={(_, last) => last === rows.length - 1 && rows.length < total && loadMore?.()}
        row={(index) => rows[index] && row(rows[index])}
      />
      {rows.length < total && !loadMore && (
        <footer class="toolbar faint">The first {count(rows.length)} are listed.</footer>
      )}
    </>
  );
}
