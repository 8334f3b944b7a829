// What stands in for content that is absent, on its way, or has failed.

import type { ComponentChildren } from "preact";

import { sum } from "../format";
import type { Gaps } from "../server/answers";
import { tapes } from "../server/tapes";
import type { Answer } from "../server/useAnswer";
import { useInterim } from "../server/useInterim";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ message, children }: { message: string; children?: ComponentChildren }) {
  return (
    <div class="state failure" role="alert">
      <strong>{message.charAt(0).toUpperCase() + message.slice(1)}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** With a request it tells how much has been read. */
export function Progress({ request }: { request?: string }) {
  const chunks = useInterim("progress", request);
  const all = sum(tapes.value.map((tape) => tape.chunks));
  return chunks ? <progress max={all} value={chunks} /> : <progress />;
}

/** It fades in late, so a quick answer shows nothing. */
export function Waiting({ request, label = "Reading the tape…" }: { request?: string; label?: string }) {
  return (
    <div class="state waiting" role="status">
      <p>{label}</p>
      <Progress request={request} />
    </div>
  );
}

export function Await<T>({ answer, children }: { answer: Answer<T>; children: (data: T) => ComponentChildren }) {
  if (answer.error !== undefined) return <Failure message={answer.error} />;
  if (answer.data === undefined) return <Waiting request={answer.request} />;
  return (
    <>
      {children(answer.data)}
      {hasGaps(answer.data) && <GapList of={answer.data.gaps} />}
    </>
  );
}

const hasGaps = (data: unknown): data is { gaps: Gaps } => typeof data === "object" && data !== null && "gaps" in data;

export function GapList({ of: gaps }: { of: Gaps }) {
  if (gaps.length === 0) return null;
  return (
    <ul class="gaps" aria-label="What this answer could not see" tabIndex={0}>
      {gaps.map(({ text }, index) => (
        <li key={index}>{text}</li>
      ))}
    </ul>
  );
}
