import type { ComponentChildren } from "preact";

import { batchText, callDuration, clock, count, nameOf, packageOf, plural, simpleName } from "../format";
import { withoutTape } from "../ids";
import type { Place } from "../place";
import type { Counts, Detail, Execution, Mark } from "../server/answers";
import { SqlText } from "../widgets/Code";
import { ValueNode } from "./ValueNode";

const MAX_EVENTS = 200;

interface Props {
  detail: Detail;
  execution?: Execution | null;
  isTimed: boolean;
  follow?: (object: string) => void;
  /** Where the trail of an input is open; without a name, that of the outcome. */
  why?: (name?: string) => Place;
  /** Stands beside the heading of a thrown exception. */
  exceptionActions?: ComponentChildren;
}

export function Values({ detail, execution, isTimed, follow, why, exceptionActions }: Props) {
  const { row, call } = detail;
  const events = call.events?.filter(({ event }) => event !== "suspend" && event !== "request") ?? [];
  const unlisted = Math.max(0, events.length - MAX_EVENTS) + (call.more_events ?? 0);
  const isConstructor = call.method === "<init>";
  const receiver = isConstructor || call.late ? null : call.this;
  const args = call.late ? [] : call.args;
  return (
    <div class="column grow">
      <header class="toolbar">
        <h2 title={`${call.class}.${call.method}`}>{nameOf(row)}</h2>
        <span class="faint clipped">{row.span ?? packageOf(call.class)}</span>
        <span class="id push" title={row.id}>
          {withoutTape(row.id)}
        </span>
      </header>
      <div class="values scroll" key={row.id} tabIndex={0} aria-label="Values">
        <p class="facts">
          {isTimed && <span>{callDuration(row)}</span>}
          {row.calls > 1 && <span>{plural(row.calls - 1, "call")} under it</span>}
          <span>thread {call.thread}</span>
          {call.call_line !== undefined && <span>called at line {call.call_line}</span>}
          {call.exit_line !== undefined && <span>left at line {call.exit_line}</span>}
          {isTimed && <span>{clock(detail.started)}</span>}
        </p>
        {call.late && (
          <p class="remark">It was past the budget: its receiver and arguments are missing, and it began earlier.</p>
        )}
        {execution && <Statement execution={execution} />}
        {(receiver !== null || args.length > 0) && <h3>Inputs</h3>}
        <ul>
          {receiver && <ValueNode name="this" value={receiver} follow={follow} why={why?.("this")} />}
          {args.map((argument, index) => {
            const name = `${argument.name ?? `#${index + 1}`}${argument.captured ? " (captured)" : ""}`;
            return <ValueNode key={index} name={name} value={argument} follow={follow} why={why?.(`#${index + 1}`)} />;
          })}
        </ul>
        <h3 class={row.ending}>
          {call.thrown ? "Threw" : call.result ? "Returned" : "Unfinished"}
          {call.thrown && exceptionActions}
        </h3>
        <ul>
          {call.result && (
            <ValueNode
              name={isConstructor ? "new" : "result"}
              value={call.result}
              follow={follow}
              why={call.result.type === "void" ? undefined : why?.()}
              isOpen
            />
          )}
          {call.thrown && <ValueNode name="exception" value={call.thrown} follow={follow} why={why?.()} isOpen />}
        </ul>
        {call.inferred && <p class="remark">The exit was not seen, but a caller carried on.</p>}
        {!call.result && !call.thrown && <p class="remark">The tape has no exit for this call.</p>}
        {detail.held_up.length > 0 && <h3>Held up</h3>}
        {detail.held_up.map((stall) => (
          <p key={stall} class="stall">
            {stall}
          </p>
        ))}
        {events.length > 0 && <h3>Within it</h3>}
        <ul>
          {events.slice(0, MAX_EVENTS).map((event, index) => (
            <EventNode key={index} event={event} follow={follow} />
          ))}
        </ul>
        {unlisted > 0 && <p class="remark">… {count(unlisted)} more, which the tree shows</p>}
        {follow && !detail.has_all_events && (
          <p class="remark">The writes and catches of so large a call are in the tree.</p>
        )}
      </div>
    </div>
  );
}

function Statement({ execution: { sql, values, batch } }: { execution: Execution }) {
  return (
    <section aria-label="Statement">
      <h3>Statement</h3>
      {sql === null ? <p class="remark">Its text was not recorded.</p> : <SqlText sql={sql} />}
      <ul>
        {values.map((text, index) => (
          <ValueNode key={index} name="bound" value={{ type: "", text }} />
        ))}
      </ul>
      {batch > 0 && <p class="remark">{batchText(batch, values)}</p>}
    </section>
  );
}

function CountsNode({ counts: { text, methods, sites } }: { counts: Counts }) {
  const shares = [
    ...methods.map((it) => `${plural(it.calls, "call")} of ${simpleName(it.class)}.${it.method}`),
    ...sites.map((it) => `${plural(it.writes, "write")} to ${simpleName(it.class)}.${it.field}`),
  ];
  return <li class="remark">{shares.length > 0 ? `Only counted: ${shares.join(", ")}` : text}</li>;
}

function EventNode({ event, follow }: { event: Mark; follow: Props["follow"] }) {
  const line = "line" in event && event.line > 0 && <span class="faint">line {event.line} </span>;
  switch (event.event) {
    case "write": {
      const owner =
        simpleName(event.object?.type ?? event.class) + (event.object?.identity ? `@${event.object.identity}` : "");
      return <ValueNode name={[line, `${owner}.${event.field} =`]} value={event.value} follow={follow} />;
    }
    case "catch":
      return <ValueNode name={[line, "caught"]} value={event.exception} follow={follow} />;
    case "custom":
      return (
        <ValueNode name="event" value={{ type: "", text: event.name, fields: event.fields }} follow={follow} isOpen />
      );
    case "put":
      return (
        <ValueNode name={`put${event.taken_by ? ` for ${event.taken_by}` : ""}`} value={event.item} follow={follow} />
      );
    case "take":
      return (
        <ValueNode name={`took${event.put_by ? ` from ${event.put_by}` : ""}`} value={event.item} follow={follow} />
      );
    case "loss":
      if (event.counted) return <CountsNode counts={event.counted} />;
      return (
        <li class="remark">
          {plural(event.calls, "call")} lost to {event.reason}
        </li>
      );
    default:
      return null;
  }
}
