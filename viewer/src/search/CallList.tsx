import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { count } from "../format";
import { adjust, go, inTree, place } from "../place";
import { useShortcuts } from "../shell/shortcuts";
import { IconButton } from "../widgets/Icon";
import { tell } from "../widgets/toast";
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
    const step = wantedStep.value;
    if (step === 0) return;
    const [next, last] = [(cursor < 0 && step < 0 ? 0 : cursor) + step, rows.length - 1];
    const areAllHere = rows.length >= total;
    if (next > last && !areAllHere && loadMore) {
      loadMore();
      return;
    }
    wantedStep.value = 0;
    const move = cursor < 0 ? go : adjust;
    if (next >= 0 && next <= last) select(next, move);
    else if (areAllHere) {
      select(next < 0 ? last : 0, move);
      if (cursor >= 0) tell(`Went round to the ${next < 0 ? "last" : "first"} ${noun}`);
    } else {
      // The last that has been read is not the last, so there is no way round.
      select(next < 0 ? 0 : last, move);
      tell(next < 0 ? `This is the first ${noun}` : `No further ${noun}s are listed`);
    }
  }, [wantedStep.value, rows.length, total]);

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
