import { plural, simpleName } from "../format";
import { go, place } from "../place";
import type { Detail } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { useShortcuts } from "../shell/shortcuts";
import { follow, goToCatcher, goToOrigin } from "../tree/commands";
import { askingWhy } from "../why/questions";
import { CallCode, Crossing } from "../widgets/Code";
import { CallLink, Segments } from "../widgets/controls";
import { Failure } from "../widgets/states";
import { tell } from "../widgets/toast";
import { SourceView } from "./SourceView";
import { Values } from "./Values";

export function CallPanel({ id, isTimed }: { id: string; isTimed: boolean }) {
  const { latest: detail, error } = useAnswer("call", { call: id });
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
        isTimed={isTimed}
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
        ) : (
          <SourceView id={id} detail={detail} switcher={switcher} />
        )}
      </div>
    </div>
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
