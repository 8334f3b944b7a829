import type { ComponentChildren } from "preact";

import { plural, simpleName } from "../format";
import { go, place } from "../place";
import type { Detail, Value } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { useShortcuts } from "../shell/shortcuts";
import { follow } from "../tree/commands";
import { goToCatcher, goToCause, goToOrigin } from "../tree/throws";
import { askingWhy } from "../why/questions";
import { CallCode, Crossing } from "../widgets/Code";
import { CallLink, Segments } from "../widgets/controls";
import { Pane } from "../widgets/Pane";
import { Empty, Failure, Waiting } from "../widgets/states";
import { tell } from "../widgets/toast";
import { SourceView } from "./SourceView";
import { Values } from "./Values";

export const CallPane = ({ id }: { id: string }) => (
  <Pane label="Selected call" side="bottom" size={Math.round(innerHeight * 0.36)}>
    <CallPanel id={id} />
  </Pane>
);

const causesOf = (exception?: Value): Value[] =>
  exception?.cause ? [exception.cause, ...causesOf(exception.cause)] : [];

function CallPanel({ id }: { id: string }) {
  const { latest: detail, error } = useAnswer("call", { call: id });
  const execution = useAnswer("execution", detail?.may_run_sql ? { call: detail.row.id } : undefined).data;
  const { panel } = place.value;
  useShortcuts({
    s: () => go({ panel: panel ? undefined : "ancestors" }),
    o: () => {
      const { this: receiver, args = [], result } = detail?.call ?? {};
      const object = [receiver, ...args, result].find((value) => value?.identity);
      if (object?.identity) follow(`${simpleName(object.type)}@${object.identity}`, id);
      else tell("This call has no object with an identity");
    },
  });
  if (error !== undefined) return <Failure message={error} />;
  if (!detail) return null;
  const { row } = detail;
  const exceptionActions = (
    <>
      <button onClick={() => goToOrigin(row.id)}>Go to origin</button>
      <button onClick={() => goToCatcher(row)}>Go to catcher</button>
      {causesOf(detail.call.thrown).map(({ type }, depth) => (
        <button key={depth} onClick={() => goToCause(row.id, depth)}>
          Go to cause {simpleName(type)}
        </button>
      ))}
    </>
  );
  const switcher = (
    <Segments
      label="Context (s)"
      options={[
        ["", "Source"],
        ["ancestors", "Ancestors"],
      ]}
      value={panel}
      onChange={(chosen) => go({ panel: chosen })}
    />
  );
  return (
    <div class="halves">
      <Values
        detail={detail}
        execution={execution}
        isTimed={!tapeOf(id)?.untimed}
        follow={(object) => follow(object, row.id)}
        why={(name) => askingWhy(row.id, { name })}
        exceptionActions={exceptionActions}
      />
      <div class="column grow wider">
        {panel ? (
          <>
            <header class="toolbar">{switcher}</header>
            <Ancestors detail={detail} />
          </>
        ) : row.span ? (
          <SpanSource span={detail} switcher={switcher} />
        ) : (
          <SourceView id={id} detail={detail} switcher={switcher} />
        )}
      </div>
    </div>
  );
}

/** A test has the source of its method. */
function SpanSource({ span: { row, test_method: call }, switcher }: { span: Detail; switcher: ComponentChildren }) {
  const method = useAnswer("call", call ? { call } : undefined).data;
  if (method) return <SourceView id={method.row.id} detail={method} switcher={switcher} />;
  return (
    <>
      <header class="toolbar">{switcher}</header>
      {call ? (
        <Waiting />
      ) : (
        <Empty title={`This row stands for a ${row.span}`}>Select a call under it to see source.</Empty>
      )}
    </>
  );
}

/** The nearest first, as in a stack trace. */
function Ancestors({ detail: { ancestors, further_ancestors: further, started_from } }: { detail: Detail }) {
  return (
    <ul class="ancestors scroll" aria-label="Ancestors">
      {ancestors.toReversed().map((call) => (
        <li key={call.id}>
          <CallLink id={call.id} class="clipped">
            <Crossing call={call} />
            <CallCode call={call} />
          </CallLink>
        </li>
      ))}
      {further > 0 && <li class="remark">… {plural(further, "more ancestor")}</li>}
      {further <= 0 && (
        <li class="remark">{started_from.length > 0 ? "The recording started from" : "The recording started here."}</li>
      )}
      {(further > 0 ? [] : started_from).map((frame, index) => (
        <li key={index} class="code faint clipped">
          {frame}
        </li>
      ))}
    </ul>
  );
}
