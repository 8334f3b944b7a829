import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { fileName } from "../format";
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
  const knownLine = lineOnShow(detail);
  const markedLine = knownLine ?? detail.line;
  const { source, missing } = useSource(detail, markedLine);
  const answer = useAnswer("lines", { call: id });
  const lines = detail.row.id === id ? answer.data : undefined;
  const hasVisits = lines !== undefined && lines.visits.length > 0;
  // A decompiler's line numbers are not the class's, so its text and the values are shown in turn.
  const isEitherOr = hasVisits && source?.decompiled === true;
  const showsDecompiled = isEitherOr && place.value.decompiled !== undefined;
  const isAnswered = lines !== undefined || answer.error !== undefined;
  const lacksLine =
    !hasVisits && knownLine === undefined && (place.value.exception ?? detail.call.thrown) !== undefined;
  const remarks = [
    isAnswered && lacksLine && "The exception’s line is not known, so the method’s first is marked.",
    answer.error,
    lines?.lack,
    hasVisits && missing,
  ].filter(Boolean);
  const [title, ...advice] = missing?.split(". ") ?? [];
  const doubts = [source?.doubt, source?.flaw].flatMap((text) => (text ? { kind: "cut" as const, text } : []));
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
          {source && fileName(source.origin)?.replace(source.file, "")}
        </span>
        {hasVisits && <Progress lines={lines} />}
        <StepButtons steps={lines && stepsOf(id, lines)} />
      </header>
      {hasVisits && !showsDecompiled && (source ?? missing) ? (
        <Listing call={id} source={isEitherOr ? undefined : source} lines={lines} line={markedLine} />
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
      {remarks.length > 0 && <p class="remark aside">{remarks.join(" ")}</p>}
      <GapList of={[...doubts, ...(lines?.gaps ?? [])]} />
    </>
  );
}

/** The one that the URL names, or else that of the call's exception, unless another exception is meant. */
function lineOnShow({ call: { thrown }, traced_line }: Detail): number | undefined {
  const { line, exception } = place.value;
  if (line !== undefined) return Number(line);
  return exception === undefined || thrown?.text.startsWith(exception) ? (traced_line ?? undefined) : undefined;
}

function Progress({ lines }: { lines: CallLines }) {
  const [{ visits }, current] = [lines, currentVisit(lines, place.value)];
  if (current < 0) return null;
  return (
    <span class="faint figure" aria-live="polite" aria-atomic="true">
      <span class="unseen">Line {visits[current]?.line}, step </span>
      {current + 1} of {visits.length}
    </span>
  );
}

/** `missing` says why there is none. */
function useSource({ row: { id }, source_file: file }: Detail, wantedLine: number) {
  const [{ call, line }, settle] = useState({ call: id, line: wantedLine });
  useEffect(() => {
    const timer = setTimeout(() => settle({ call: id, line: wantedLine }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [id, wantedLine]);
  const { data, latest, error } = useAnswer("source", { call, line });
  const source = (call === id ? data : undefined) ?? (latest?.file === file ? latest : undefined);
  return { source, missing: call === id ? error : undefined };
}
