import { useEffect, useRef, useState } from "preact/hooks";

import { count, duration, nameOf, plural, shortCount } from "../format";
import { adjust, go, place } from "../place";
import type { ListRow } from "../server/answers";
import { isGrowing, tapeOf, tapes } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { focusView } from "../shell/shortcuts";
import { rootOnShow } from "../shell/switches";
import { FilterField, Segments, Select } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/Icon";
import { Empty, Failure, Waiting } from "../widgets/states";
import { VirtualList } from "../widgets/VirtualList";
import { opening } from "./opening";
import { PAGE_ROWS, usePages } from "./usePages";

const ROW_PX = 46;
/** A long name is cut before so many last characters, since names often differ only there. */
const KEPT_END = 12;

/** Browsers cannot scroll an element much taller than this many rows. */
const SHEET_ROWS = 100_000;

export function Recordings() {
  const { order, only, name } = place.value;
  return (
    <>
      <div class="toolbar">
        <FilterField
          label="Filter by name, path or thread"
          value={name}
          onChange={(typed) => adjust({ name: typed })}
        />
      </div>
      <div class="toolbar">
        <Segments
          label="Recordings to list"
          options={[
            ["", "All"],
            ["tests", "Tests"],
            ["failed", "Failed"],
          ]}
          value={only}
          onChange={(chosen) => go({ only: chosen })}
        />
        <Select
          label="Order"
          options={[
            ["", "Oldest"],
            ["newest", "Newest"],
            ["duration", "Slowest"],
            ["calls", "Most calls"],
            ["outcome", "Failed first"],
          ]}
          value={order}
          onChange={(chosen) => go({ order: chosen })}
        />
      </div>
      <List key={[order, only, name].join()} />
    </>
  );
}

function List() {
  const { order, only, name } = place.value;
  // New rows would push away the one under the pointer, unless they come last as those of one tape's oldest do.
  const [isPointedAt, setPointedAt] = useState(false);
  const held = isPointedAt && (order !== undefined || (tapes.value.length > 1 && isGrowing.value));
  const [listing, root] = [{ order, only, name, held }, rootOnShow()];
  const [sheet, setSheet] = useState(0);
  const [page, setPage] = useState(0);
  const [first, rowAt] = usePages(listing, page);

  // The row that the user last moved to, which may not have arrived yet; or that of the tree on show.
  const [cursor, setCursor] = useState<number>();
  const [isPending, setPending] = useState(false);
  // The list scrolls to it for a new choice, but not when rows arrive above it.
  const [scrolledFor, scrollFor] = useState<string | number>();
  const followed = useRef<string>(undefined);
  const listedAt = useAnswer("listed-at", root ? { ...listing, call: root } : undefined).data;
  const row = rowAt(cursor ?? -1);
  // That answer may come before the rows that it counts. A cursor that left the list would be scrolled to on its return.
  const isBeyond = (listedAt ?? -1) >= (first.latest?.listed ?? 0);
  useEffect(() => {
    if (listedAt === undefined || isPending || isBeyond) return;
    setCursor(listedAt ?? undefined);
    if (listedAt === null || followed.current === root) return;
    followed.current = root;
    setSheet(Math.floor(listedAt / SHEET_ROWS));
    scrollFor(root);
  }, [listedAt, root, isBeyond]);
  useEffect(() => {
    if (!isPending || !row) return;
    adjust(opening(row));
    setPending(false);
  }, [isPending, row]);
  if (first.error !== undefined) return <Failure message={first.error} />;
  if (!first.latest) return <Waiting request={first.request} />;
  const { listed, total } = first.latest;
  if (listed === 0) return <Empty title={(only ?? name) ? "Nothing passes the filter" : "No recordings"} />;
  const start = sheet * SHEET_ROWS;
  const end = Math.min(listed, start + SHEET_ROWS);
  return (
    <div class="column grow" onPointerEnter={() => setPointedAt(true)} onPointerLeave={() => setPointedAt(false)}>
      <VirtualList
        key={sheet}
        role="listbox"
        label="Recordings"
        class="recordings"
        count={end - start}
        rowHeight={ROW_PX}
        cursor={cursor !== undefined && cursor >= start && cursor < end ? cursor - start : -1}
        cursorKey={scrolledFor}
        onCursor={(index, how) => {
          const chosen = rowAt(start + index);
          if (chosen) (how === "click" ? go : adjust)(opening(chosen));
          setCursor(start + index);
          scrollFor(start + index);
          setPending(!chosen);
        }}
        onActivate={focusView}
        onRange={(top) => setPage(Math.floor((start + top) / PAGE_ROWS))}
        row={(index) => <RecordingRow row={rowAt(start + index)} />}
      />
      <footer class="toolbar faint">
        {listed > SHEET_ROWS ? `${count(start + 1)}–${count(end)} of ${count(total)}` : plural(total, "recording")}
        {held && isGrowing.value && ", held under the pointer"}
        {listed > SHEET_ROWS && (
          <span class="group push">
            <IconButton icon="left" label="Earlier rows" disabled={sheet === 0} onClick={() => setSheet(sheet - 1)} />
            <IconButton icon="right" label="Later rows" disabled={end === listed} onClick={() => setSheet(sheet + 1)} />
          </span>
        )}
      </footer>
    </div>
  );
}

function RecordingRow({ row }: { row: ListRow | undefined }) {
  if (!row) return null;
  const [{ call, thread, test_class: testClass }, { id }] = [row, row.call];
  const label = nameOf(call);
  const name = testClass ? label.slice(testClass.length + 1) : label;
  const time = !tapeOf(id)?.untimed && duration(call.duration_ns);
  // A test's class is worth more than its calls, unless the list goes by those.
  const hasCalls = !time || place.value.order === "calls" || !testClass;
  const figures = [time, hasCalls && `${shortCount(call.calls)} ${call.calls === 1 ? "call" : "calls"}`];
  return (
    <>
      <span role="img" aria-label={call.ending}>
        <Icon name={call.ending} />
      </span>
      <span class="title" title={label}>
        <span class="clipped">{name.slice(0, -KEPT_END)}</span>
        {name.slice(-KEPT_END)}
      </span>
      <span class="detail faint clipped" title={`${id} on ${thread}`}>
        {testClass ? `${testClass} · ${id}` : `${id} · ${thread}`}
      </span>
      <span class="figure faint">{figures.filter(Boolean).join(" · ")}</span>
    </>
  );
}
