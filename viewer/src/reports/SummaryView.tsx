import type { ComponentChildren } from "preact";

import { bytes, callDuration, count, duration, plural } from "../format";
import { hrefOf, inTree, type Place } from "../place";
import type { CallBrief, Finding, TapeSummary } from "../server/answers";
import { tapes } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { scopeOnShow, ScopeSwitch } from "../shell/switches";
import { askingWhy } from "../why/questions";
import { Trail } from "../why/Trail";
import { Code } from "../widgets/Code";
import { CallLink, Share } from "../widgets/controls";
import { Await } from "../widgets/states";
import { ExceptionCard } from "./ExceptionsView";
import { Report } from "./Report";
import { SqlText } from "./SqlView";

const SHOWN_EXCEPTIONS = 3;

export function SummaryView() {
  const answer = useAnswer("summary", { under: scopeOnShow() });
  return (
    <>
      <div class="toolbar">
        <ScopeSwitch />
      </div>
      <Await answer={answer}>
        {(summaries) => (
          <Report label="Summary">
            <Notes title="Tapes that cannot be read" notes={tapes.value.flatMap(({ error }) => error ?? [])} />
            {summaries.map((summary) => (
              <SummaryOfTape key={summary.info.tape} summary={summary} />
            ))}
          </Report>
        )}
      </Await>
    </>
  );
}

function SummaryOfTape({ summary }: { summary: TapeSummary }) {
  const { info, calls, tests, failed, exceptions, escaped_exceptions, library_exceptions, sql, threads } = summary;
  const notes = [
    (summary.gaps ?? []).map(({ text }) => text),
    info.unfinished_recordings > 0
      ? `The tape lacks the end of ${plural(info.unfinished_recordings, "recording")}.`
      : [],
    info.problems.filter((problem) => !summary.gaps?.some(({ text }) => text.endsWith(problem))),
    info.notes,
  ].flat();
  const thrown = exceptions.total + library_exceptions;
  return (
    <>
      <header class="title">
        <h2>{info.main_class || "Unknown main class"}</h2>
        <p class="facts">
          {info.tape && <span>{info.tape}</span>}
          <span>{new Date(info.started).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" })}</span>
          <span>Java {info.java_version}</span>
          <span>pid {info.pid}</span>
          <span>{bytes(info.bytes)}</span>
        </p>
      </header>
      <div class="tiles">
        <Tile
          name="Calls"
          figure={calls}
          note={`${plural(info.recordings, "recording")} on the tape`}
          to={{ view: "methods" }}
        />
        {tests > 0 && (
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
          figure={thrown}
          note={`${count(escaped_exceptions)} escaped`}
          isBad={escaped_exceptions > 0}
          to={{ view: "exceptions" }}
        />
        <Tile
          name="SQL statements"
          figure={sql.executions}
          note={sql.total_ns > 0 ? `in ${duration(sql.total_ns)}` : ""}
          to={{ view: "sql" }}
        />
        <Tile
          name="Threads"
          figure={threads.total}
          note={threads.rows.map(({ name }) => name).join(", ")}
          to={{ view: "timeline" }}
        />
      </div>
      <Notes title="Not captured, and notes" notes={notes} />
      <Calls title="Failed" calls={failed.rows.map((call) => [call, call.duration_ns])} />
      <BehindFailure summary={summary} />
      {summary.findings.rows.map((finding) => (
        <FindingCard key={finding.kind + finding.subject} finding={finding} />
      ))}
      {exceptions.rows
        .filter(({ fate }) => fate !== "wrapped")
        .slice(0, SHOWN_EXCEPTIONS)
        .map((story, index) => (
          <ExceptionCard key={index} story={story} />
        ))}
      <Calls title="Slowest own calls" calls={timed(summary.slowest_own.map((call) => [call, call.duration_ns]))} />
      <Calls
        title="Slowest calls, without their callees"
        calls={timed(summary.slowest.map((call) => [call, call.self_ns]))}
      />
      {sql.most_repeated && (
        <Card title="Most repeated within a transaction">
          <a class="entry" href={hrefOf({ view: "sql" })}>
            <span class="badge warning">× {count(sql.most_repeated.count)}</span>
            <SqlText sql={sql.most_repeated.sql} />
          </a>
        </Card>
      )}
    </>
  );
}

function BehindFailure({ summary: { failed, trail } }: { summary: TapeSummary }) {
  const [first] = failed.rows;
  if (!first || trail.rows.length === 0) return null;
  return (
    <Card title={`Behind the failure of ${first.id}`}>
      <Trail links={trail.rows} asking={askingWhy(first.id)} />
      {trail.total > trail.rows.length && (
        <a class="entry link" href={hrefOf({ ...inTree(first.id), ...askingWhy(first.id) })}>
          All {count(trail.total)} steps
        </a>
      )}
    </Card>
  );
}

function FindingCard({ finding: { text, calls, more } }: { finding: Finding }) {
  return (
    <Card title="Finding">
      <p class="note">
        {text}
        {more > 0 && ` (and ${plural(more, "more case")})`}
      </p>
      {calls.map((call) => (
        <CallLink key={call.id} id={call.id} class="entry">
          {calls.length > 1 && <span class="badge">{call.thread}</span>}
          <span class="code clipped">
            <Code text={call.text} />
          </span>
        </CallLink>
      ))}
    </Card>
  );
}

const timed = (calls: [CallBrief, number][]) => calls.filter(([, ns]) => ns > 0);

function Tile(props: { name: string; figure: number; note: string; isBad?: boolean; to: Place }) {
  return (
    <a class="tile" href={hrefOf(props.to)}>
      <span class="faint">{props.name}</span>
      <strong>{count(props.figure)}</strong>
      <span class={props.isBad ? "bad clipped" : "faint clipped"}>{props.note}</span>
    </a>
  );
}

const Card = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="card" aria-label={title}>
    <header>
      <strong>{title}</strong>
    </header>
    {children}
  </section>
);

function Notes({ title, notes }: { title: string; notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <Card title={title}>
      {notes.map((note, index) => (
        <p key={index} class="note">
          {note}
        </p>
      ))}
    </Card>
  );
}

function Calls({ title, calls }: { title: string; calls: [CallBrief, number][] }) {
  if (calls.length === 0) return null;
  const longest = Math.max(...calls.map(([, ns]) => ns));
  return (
    <Card title={title}>
      {calls.map(([call, ns]) => (
        <CallLink key={call.id} id={call.id} class="entry">
          {longest > 0 && <span class="figure">{callDuration({ duration_ns: ns, late: call.late })}</span>}
          {longest > 0 && <Share of={ns / longest} />}
          <span class="code clipped">
            <Code text={call.text} />
          </span>
        </CallLink>
      ))}
    </Card>
  );
}
