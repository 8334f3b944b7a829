import type { ComponentChildren } from "preact";

import { callDuration, count, plural, sum } from "../format";
import { atFailure, hrefOf, inTree, type Place } from "../place";
import type { CallBrief, Finding, RunSummary, Summary } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { scopeOnShow, ScopeSwitch } from "../shell/switches";
import { askingWhy } from "../why/questions";
import { Trail } from "../why/Trail";
import { Code, SqlText } from "../widgets/Code";
import { CallLink, Share } from "../widgets/controls";
import { Await } from "../widgets/states";
import { ExceptionCard } from "./ExceptionsView";
import { Card, Report } from "./Report";
import { Tapes, Title } from "./SummaryTapes";
import { Totals } from "./Totals";

const SHOWN_EXCEPTIONS = 3;

export function SummaryView() {
  const answer = useAnswer("summary", { under: scopeOnShow() });
  return (
    <>
      <div class="toolbar">
        <ScopeSwitch />
      </div>
      <Await answer={answer}>
        {(run) => (
          <Report label="Summary">
            <Title tapes={run.tapes} />
            <Totals run={run} />
            <Failures summary={run.summary} />
            <Service summary={run.summary} />
            <Notes title="Not captured, and notes" notes={notesOf(run)} />
            <Details summary={run.summary} />
            {run.tapes.length > 1 && <Tapes tapes={run.tapes} />}
          </Report>
        )}
      </Await>
    </>
  );
}

function notesOf({ tapes, summary }: RunSummary): string[] {
  const gaps = (summary.gaps ?? []).map(({ text }) => text);
  const unfinished = sum(tapes.map((tape) => tape.unfinished_recordings));
  const notes = new Set([
    ...gaps,
    ...(unfinished > 0 ? [`The end of ${plural(unfinished, "recording")} is missing.`] : []),
    ...tapes.flatMap(({ problems }) => problems.filter((problem) => !gaps.some((gap) => gap.includes(problem)))),
    ...tapes.flatMap(({ notes }) => notes),
  ]);
  return [...notes];
}

function Failures({ summary }: { summary: Summary }) {
  const { failed } = summary;
  return (
    <>
      <Calls title="Failed" calls={failed.rows.map((call) => [call, call.duration_ns])} leadTo={atFailure}>
        {failed.total > failed.rows.length && (
          <a class="entry link" href={hrefOf({ only: "failed" })}>
            List all {count(failed.total)}
          </a>
        )}
      </Calls>
      <BehindFailure summary={summary} />
    </>
  );
}

function Service({ summary: { statuses, failed_requests, lock_waits } }: { summary: Summary }) {
  const counts = Object.entries(statuses).map(([status, times]) => `${count(times)} × ${status}`);
  return (
    <>
      <Notes title="Requests" notes={counts.length > 0 ? [counts.join(", ").replace("none", "no answer")] : []} />
      <Calls
        title="Failed requests"
        calls={failed_requests.rows.map((call) => [call, call.duration_ns])}
        leadTo={atFailure}
      />
      <Calls title="Longest waits for locks" calls={lock_waits.rows.map((wait) => [wait.call, wait.duration_ns])} />
    </>
  );
}

function Details({ summary }: { summary: Summary }) {
  const { exceptions, sql } = summary;
  return (
    <>
      {summary.findings.rows.map((finding, index) => (
        <FindingCard key={index} finding={finding} />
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

function BehindFailure({ summary: { failed, trail } }: { summary: Summary }) {
  const [first] = failed.rows;
  if (!first || trail.rows.length === 0) return null;
  return (
    <Card title={`Behind the failure of ${first.test ?? first.id}`}>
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

interface CallsProps {
  title: string;
  /** Each with the time that is shown. */
  calls: [CallBrief, number][];
  leadTo?: (id: string) => Place;
  children?: ComponentChildren;
}

function Calls({ title, calls, leadTo, children }: CallsProps) {
  if (calls.length === 0) return null;
  const longest = Math.max(...calls.map(([, ns]) => ns));
  return (
    <Card title={title}>
      {calls.map(([call, ns]) => (
        <CallLink key={call.id} id={call.id} at={leadTo?.(call.id)} class="entry">
          {longest > 0 && <span class="figure">{callDuration({ duration_ns: ns, late: call.late })}</span>}
          {longest > 0 && <Share of={ns / longest} />}
          <span class="code clipped">
            <Code text={call.text} />
          </span>
        </CallLink>
      ))}
      {children}
    </Card>
  );
}
