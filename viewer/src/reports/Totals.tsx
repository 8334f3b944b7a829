import { count, duration, plural, sum } from "../format";
import { hrefOf, type Place } from "../place";
import type { RunSummary } from "../server/answers";

export function Totals({ run: { tapes, summary } }: { run: RunSummary }) {
  const { calls, tests, failed, exceptions, escaped_exceptions: escaped, library_exceptions, sql, threads } = summary;
  const recordings = plural(sum(tapes.map((tape) => tape.recordings)), "recording");
  return (
    <div class="tiles">
      {tests + failed.total > 0 && (
        <Tile
          name="Tests"
          figure={tests}
          note={`${count(failed.total)} failed`}
          isBad={failed.total > 0}
          to={{ only: "tests", order: "outcome" }}
        />
      )}
      <Tile
        name="Exceptions"
        figure={exceptions.total + library_exceptions}
        note={`${count(escaped)} escaped`}
        isBad={escaped > 0}
        to={{ view: "exceptions" }}
      />
      <Tile
        name="SQL statements"
        figure={sql.executions}
        note={`${count(sql.failures)} failed${sql.total_ns > 0 ? `; ${duration(sql.total_ns)}` : ""}`}
        isBad={sql.failures > 0}
        to={{ view: "sql" }}
      />
      <Tile
        name="Calls"
        figure={calls}
        note={`${recordings} on the ${tapes.length > 1 ? "tapes" : "tape"}`}
        to={{ view: "methods" }}
      />
      <Tile
        name="Threads"
        figure={threads.total}
        note={[...new Set(threads.rows.map(({ name }) => name))].join(", ")}
        to={{ view: "timeline" }}
      />
    </div>
  );
}

function Tile(props: { name: string; figure: number; note: string; isBad?: boolean; to: Place }) {
  return (
    <a class="tile" href={hrefOf(props.to)}>
      <span class="faint">{props.name}</span>
      <strong>{count(props.figure)}</strong>
      <span class={props.isBad ? "bad clipped" : "faint clipped"}>{props.note}</span>
    </a>
  );
}
