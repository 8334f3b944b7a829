import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Listing } from "../lines/Listing";
import { StepButtons } from "../lines/StepButtons";
import { stepsOf } from "../lines/steps";
import { currentVisit } from "../lines/visits";
import { flag, go, place } from "../place";
import type { CallLines, Detail } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { Empty, GapList, Waiting } from "../widgets/states";

/** A held arrow key starts no decompiler for the rows that it passes. */
const SETTLE_MS = 120;

interface Props {
  id: string;
  /** It is still that of the call before, until its own has come. */
  detail: Detail;
  switcher: ComponentChildren;
}

export function SourceView({ id, detail, switcher }: Props) {
  const { source, missing } = useSource(detail);
  const answer = useAnswer("lines", { call: id });
  const lines = detail.row.id === id ? answer.data : undefined;
  const hasVisits = lines !== undefined && lines.visits.length > 0;
  // A decompiler's line numbers are not the class's, so its text and the values are shown in turn.
  const isEitherOr = hasVisits && source?.decompiled === true;
  const showsDecompiled = isEitherOr && place.value.decompiled !== undefined;
  const isAnswered = lines !== undefined || answer.error !== undefined;
  const markedLine = (!source?.decompiled && Number(place.value.line)) || detail.line;
  const remarks = [answer.error, lines?.lack, hasVisits && missing].filter(Boolean);
  const [title, ...advice] = missing?.split(". ") ?? [];
  const doubts = source?.doubt ? [{ kind: "cut" as const, text: source.doubt }] : [];
  return (
    <>
      <header class="toolbar">
        {switcher}
        <span class="code clipped">{source?.file ?? detail.source_file}</span>
        {source?.doubt && (
          <span class="badge warning" title={source.doubt}>
            changed
          </span>
        )}
        {isEitherOr ? (
          <button
            class="quiet"
            aria-pressed={showsDecompiled}
            onClick={() => go({ decompiled: flag(!showsDecompiled) })}
          >
            Show decompiled
          </button>
        ) : (
          source?.decompiled && (
            <span class="badge" title="The numbers at the ends of lines are those of the original">
              decompiled
            </span>
          )
        )}
        <span class="faint clipped push origin" title={source?.origin}>
          {source?.origin.split(/[/\\]/).at(-1)?.replace(source.file, "")}
        </span>
        {hasVisits && <Progress lines={lines} />}
        <StepButtons steps={lines && stepsOf(id, lines)} />
      </header>
      {detail.row.span ? (
        <Empty title={`This row stands for a ${detail.row.span}`}>Select a call under it to see source.</Empty>
      ) : hasVisits && !showsDecompiled && (source ?? missing) ? (
        <Listing call={id} source={isEitherOr ? undefined : source} lines={lines} />
      ) : source ? (
        <Listing
          call={id}
          source={source}
          line={source.decompiled ? source.line : isAnswered ? markedLine : undefined}
        />
      ) : title && isAnswered ? (
        <Empty title={title}>{advice.join(". ")}</Empty>
      ) : (
        <Waiting label="Looking for the source…" />
      )}
      {!detail.row.span && remarks.length > 0 && <p class="remark aside">{remarks.join(" ")}</p>}
      <GapList of={[...doubts, ...(lines?.gaps ?? [])]} />
    </>
  );
}

function Progress({ lines: { visits } }: { lines: CallLines }) {
  const current = currentVisit(visits, place.value);
  return (
    <span class="faint figure" aria-live="polite" aria-atomic="true">
      <span class="unseen">Line {visits[current]?.line}, step </span>
      {current + 1} of {visits.length}
    </span>
  );
}

/** `missing` says why there is none. */
function useSource({ row: { id }, source_file: file }: Detail) {
  const [call, setCall] = useState(id);
  useEffect(() => {
    const timer = setTimeout(() => setCall(id), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [id]);
  const { data, latest, error } = useAnswer("source", { call });
  const source = (call === id ? data : undefined) ?? (latest?.file === file ? latest : undefined);
  return { source, missing: call === id ? error : undefined };
}
