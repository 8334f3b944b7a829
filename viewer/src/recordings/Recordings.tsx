import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { count, duration, nameOf, plural, shortCount } from "../format";

import { adjust, go, type Place, place } from "../place";
import type { CallRow, ListRow } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { focusView } from "../shell/shortcuts";
import { rootOnShow } from "../shell/switches";
import { FilterField, Segments, Select } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/Icon";
import { Empty, Failure, Waiting } from "../widgets/states";
import { VirtualList } from "../widgets/VirtualList";
import { PAGE_ROWS, usePages } from "./usePages";

const ROW_PX = 46;

/** Browsers cannot scroll an element much taller than this many rows. */
const SHEET_ROWS = 100_000;

export function Recordings() {
  const { order, only, name } = place.value;
  return (
    <>
      <div class="toolbar">
        <FilterField label="Filter by name or thread" value={name} onChange={(typed) => adjust({ name: typed })} />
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

/** Shows the tree, unless the view is a report on the selected one. */
function opening({ call, is_inner }: ListRow): Place {
  const { view, scope, lens } = place.peek();
  const stays = scope !== undefined && view !== "diff" && view !== "timeline";
  const isLensFree = lens === undefined || lens === "failure";
  return {
    call: call.id,
    root: is_inner ? call.id : undefined,
    zoom: undefined,
    view: stays ? view : undefined,
    ...(isLensFree && { lens: isFailedTest(call) ? "failure" : undefined }),
  };
}

const isFailedTest = ({ span, ending }: CallRow) => ending === "threw" && span !== null && span !== "block";

function List() {
  const { order, only, name, call } = place.value;
  const [listing, root] = [{ order, only, name }, rootOnShow()];
  const [sheet, setSheet] = useState(0);
  const [page, setPage] = useState(0);
  const [first, rowAt] = usePages(listing, page);

  // The row that the user last moved to, which may not have arrived yet; or that of the tree on show.
  const [cursor, setCursor] = useState<number>();
  const [isPending, setPending] = useState(false);
  const listedAt = useAnswer("listed-at", root ? { ...listing, call: root } : undefined).data;
  const row = rowAt(cursor ?? -1);
  useEffect(() => {
    if (listedAt === undefined || isPending || row?.call.id === call) return;
    setCursor(listedAt ?? undefined);
    if (listedAt !== null) setSheet(Math.floor(listedAt / SHEET_ROWS));
  }, [listedAt]);
  useEffect(() => {
    if (!isPending || !row) return;
    adjust(opening(row));
    setPending(false);
  }, [isPending, row]);
  // A page that names no call opens at the first failed test, or else at the first row.
  const failed = useAnswer("recordings", call === undefined ? { ...listing, only: "failed", offset: 0 } : undefined);
  const isFailureKnown = failed.data !== undefined || failed.error !== undefined;
  const firstFailure = failed.data?.rows.find((it) => isFailedTest(it.call));
  const initial = call === undefined && isFailureKnown ? (firstFailure ?? rowAt(0)) : undefined;
  useLayoutEffect(
    () => initial && adjust({ ...opening(initial), view: place.peek().view, zoom: place.peek().zoom }),
    [initial],
  );

  if (first.error !== undefined) return <Failure message={first.error} />;
  if (!first.latest) return <Waiting request={first.request} />;
  const { listed, total } = first.latest;
  if (listed === 0) return <Empty title={(only ?? name) ? "Nothing passes the filter" : "No recordings"} />;
  const start = sheet * SHEET_ROWS;
  const end = Math.min(listed, start + SHEET_ROWS);
  return (
    <>
      <VirtualList
        key={sheet}
        role="listbox"
        label="Recordings"
        class="recordings"
        count={end - start}
        rowHeight={ROW_PX}
        cursor={cursor !== undefined && cursor >= start && cursor < end ? cursor - start : -1}
        cursorKey={cursor}
        onCursor={(index, how) => {
          const chosen = rowAt(start + index);
          if (chosen) (how === "click" ? go : adjust)(opening(chosen));
          setCursor(start + index);
          setPending(!chosen);
        }}
        onActivate={focusView}
        onRange={(top) => setPage(Math.floor((start + top) / PAGE_ROWS))}
        row={(index) => <RecordingRow row={rowAt(start + index)} />}
      />
      <footer class="toolbar faint">
        {listed > SHEET_ROWS ? `${count(start + 1)}–${count(end)} of ${count(total)}` : plural(total, "recording")}
        {listed > SHEET_ROWS && (
          <span class="group push">
            <IconButton icon="left" label="Earlier rows" disabled={sheet === 0} onClick={() => setSheet(sheet - 1)} />
            <IconButton icon="right" label="Later rows" disabled={end === listed} onClick={() => setSheet(sheet + 1)} />
          </span>
        )}
      </footer>
    </>
  );
}

function RecordingRow({ row }: { row: ListRow | undefined }) {
  if (!row) return null;
  const [{ call, thread }, { id }] = [row, row.call];
  const label = nameOf(call);
  return (
    <>
      <span role="img" aria-label={call.ending}>
        <Icon name={call.ending} />
      </span>
      <span class="title clipped" title={label}>
        {label}
      </span>
      <span class="figure">{!tapeOf(id)?.untimed && duration(call.duration_ns)}</span>
      <span class="detail faint clipped" title={id}>
        {id} · {thread}
      </span>
      <span class="figure faint">
        {shortCount(call.calls)} {call.calls === 1 ? "call" : "calls"}
      </span>
    </>
  );
}
