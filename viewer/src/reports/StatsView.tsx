import { useMemo, useState } from "preact/hooks";

import { count, duration, plural } from "../format";
import { adjust, go, inTree, place } from "../place";
import type { StatsRow } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { isMine, LensSwitch, scopeOnShow, ScopeSwitch } from "../shell/switches";
import { FilterField, Segments, Share } from "../widgets/controls";
import { Await, Empty } from "../widgets/states";
import { VirtualList } from "../widgets/VirtualList";
import { useFocusOnArrival } from "./Report";

const ROW_PX = 26;
const COLUMNS = {
  calls: "Calls",
  self_ns: "Self",
  total_ns: "Total",
  median_ns: "Median",
  p99_ns: "p99",
  max_ns: "Max",
};
type Column = keyof typeof COLUMNS;

export function StatsView({ call }: { call: string }) {
  const { by, filter } = place.value;
  const answer = useAnswer("stats", { under: scopeOnShow(), by });
  return (
    <>
      <div class="toolbar">
        <LensSwitch />
        <ScopeSwitch />
        <Segments
          label="Group by"
          options={[
            ["", "Methods"],
            ["class", "Classes"],
            ["package", "Packages"],
          ]}
          value={by}
          onChange={(chosen) => go({ by: chosen })}
        />
        <FilterField label="Filter by name" value={filter} onChange={(typed) => adjust({ filter: typed })} />
      </div>
      <Await answer={answer}>{({ rows }) => <Table all={rows} isTimed={!tapeOf(call)?.untimed} />}</Await>
      {answer.data && (
        <footer class="toolbar faint">
          {plural(answer.data.total, "row")}. A click shows a row's longest call in the tree.
          {answer.data.rows.some((row) => row.counted_calls > 0) &&
            " Calls include those that the budget only counted; times are of recorded calls."}
        </footer>
      )}
    </>
  );
}

/** Counted calls have no times, and late ones only a part of theirs. */
function figure(row: StatsRow, column: Column): string {
  if (column === "calls") return count(row.calls);
  const isSum = column === "self_ns" || column === "total_ns";
  return row.calls > row.counted_calls + (isSum ? 0 : row.late_calls) ? duration(row[column]) : "-";
}

function Table({ all, isTimed }: { all: StatsRow[]; isTimed: boolean }) {
  const { filter = "", sort, by } = place.value;
  const columns = isTimed ? (Object.keys(COLUMNS) as Column[]) : (["calls"] as const);
  const order = columns.find((column) => column === sort) ?? (isTimed ? "self_ns" : "calls");
  const rows = useMemo(() => {
    const shown = all.filter(
      ({ name, own }) => (own || !isMine()) && name.toLowerCase().includes(filter.toLowerCase()),
    );
    return shown.sort((a, b) => b[order] - a[order]);
  }, [all, filter, order, isMine()]);
  const [cursor, setCursor] = useState(-1);
  useFocusOnArrival();
  const open = (index: number) => rows[index]?.slowest && go(inTree(rows[index].slowest));
  if (rows.length === 0) return <Empty title="No row passes the filter" />;
  return (
    <>
      <div class="stats-head">
        {columns.map((column) => (
          <button
            key={column}
            class="quiet figure"
            aria-pressed={column === order}
            onClick={() => go({ sort: column })}
          >
            {COLUMNS[column]}
          </button>
        ))}
        <span class="name">Name</span>
      </div>
      <VirtualList
        role="listbox"
        label="Statistics"
        class="stats"
        count={rows.length}
        rowHeight={ROW_PX}
        cursor={cursor}
        cursorKey={cursor}
        onCursor={(index, how) => (how === "click" ? open(index) : setCursor(index))}
        onActivate={open}
        row={(index) => {
          const row = rows[index];
          if (!row) return null;
          const parts = row.name.split(".");
          const cut = by === "package" ? 0 : by === "class" ? -1 : -2;
          return (
            <>
              {columns.map((column) => (
                <span key={column} class={column === order ? "figure" : "figure faint"}>
                  {figure(row, column)}
                </span>
              ))}
              <Share of={row[order] / (rows[0]?.[order] ?? 1)} />
              <span class={row.own ? "code own clipped" : "code clipped"} title={row.name}>
                <span class="method">{parts.slice(cut).join(".")}</span>{" "}
                <span class="faint">{parts.slice(0, cut).join(".")}</span>
              </span>
            </>
          );
        }}
      />
    </>
  );
}
