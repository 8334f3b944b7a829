import { useEffect, useRef } from "preact/hooks";

import { go, place } from "../place";
import { stepThroughLinks } from "../reports/Report";
import { useAnswer } from "../server/useAnswer";
import { CallLink } from "../widgets/controls";
import { IconButton } from "../widgets/Icon";
import { Await } from "../widgets/states";
import { NOT_ASKING } from "./questions";
import { Trail } from "./Trail";

export function WhyPanel({ call }: { call: string }) {
  const { about, at } = place.value;
  const answer = useAnswer("why", { call, name: about, at });
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), [answer.request]);
  return (
    <>
      <header class="toolbar">
        <h2>Why</h2>
        <span class="faint clipped">
          {at ? "a value in" : `${about?.replace("#", "argument ") ?? "the outcome"} of`}
        </span>
        <CallLink id={call} />
        <span class="push" />
        <IconButton icon="close" label="Close the trail (Esc)" onClick={() => go(NOT_ASKING)} />
      </header>
      <div class="column grow answer" ref={body} tabIndex={-1} onKeyDown={stepThroughLinks}>
        <Await answer={answer}>
          {({ rows }) => (
            <div class="scroll">
              <Trail links={rows} />
            </div>
          )}
        </Await>
      </div>
    </>
  );
}
