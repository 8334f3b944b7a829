import { useEffect, useState } from "preact/hooks";

import { count, duration, nameOf, plural, shortCount } from "../format";

import { adjust, go, place } from "../place";
import type { Listed } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { focusView } from "../shell/shortcuts";
import { rootOnShow, topOnShow } from "../shell/switches";
import { FilterField, Segments, Select } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/Icon";
import { Empty, Failure, Waiting } from "../widgets/states";
import { VirtualList } from "../widgets/VirtualList";

const ROW_PX = 46;
/** As the server sends them. */
const PAGE_ROWS = 40;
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

function List() {
  const { order, only, name, call } = place.value;
  const [sheet, setSheet] = useState(0);
  const [page, setPage] = useState(0);
  const [wanted, setWanted] = useState<number>();
  const [rows] = useState(() => new Map<number, Listed>());
  // Two pages cover any window. Hooks cannot be called in a loop, hence the pair.
  const first = useAnswer("recordings", { order, only, name, offset: page * PAGE_ROWS });
  const hasMore = (first.data?.listed ?? 0) > (page + 1) * PAGE_ROWS;
  const second = useAnswer("recordings", hasMore ? { order, only, name, offset: (page + 1) * PAGE_ROWS } : undefined);
  [first, second].forEach(({ data }, nth) =>
    data?.rows.forEach((row, index) => rows.set((page + nth) * PAGE_ROWS + index, row)),
  );

  const open = (row: Listed) => ({ call: row.call.id, root: row.is_inner ? row.call.id : undefined, zoom: undefined });
  const arrived = rows.get(wanted ?? -1);
  useEffect(() => {
    if (!arrived) return;
    adjust(open(arrived));
    setWanted(undefined);
  }, [arrived]);
  const initial = call === undefined ? rows.get(0) : undefined;
  useEffect(() => initial && adjust(open(initial)), [initial]);

  if (first.error !== undefined) return <Failure message={first.error} />;
  if (!first.latest) return <Waiting request={first.request} />;
  const { listed, total } = first.latest;
  if (listed === 0) return <Empty title={(only ?? name) ? "Nothing passes the filter" : "No recordings"} />;
  const [start, root] = [sheet * SHEET_ROWS, rootOnShow()];
  const end = Math.min(listed, start + SHEET_ROWS);
  const indexOf = (id?: string) =>
    [...rows].find(([index, row]) => row.call.id === id && index >= start && index < end)?.[0];
  const cursor = wanted ?? indexOf(call) ?? indexOf(root) ?? indexOf(topOnShow.value);
  return (
    <>
      <VirtualList
        key={sheet}
        role="listbox"
        label="Recordings"
        class="recordings"
        count={end - start}
        rowHeight={ROW_PX}
        cursor={cursor === undefined ? -1 : cursor - start}
        cursorKey={cursor ?? -1}
        onCursor={(index, how) => {
          const row = rows.get(start + index);
          if (row) (how === "click" ? go : adjust)(open(row));
          setWanted(row ? undefined : start + index);
        }}
        onActivate={focusView}
        onRange={(top) => setPage(Math.floor((start + top) / PAGE_ROWS))}
        row={(index) => <ListRow row={rows.get(start + index)} />}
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

function ListRow({ row }: { row: Listed | undefined }) {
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
