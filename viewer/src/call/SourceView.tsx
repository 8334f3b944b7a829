import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Detail, Source } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { highlightedLines } from "../widgets/highlight";
import { Empty, Waiting } from "../widgets/states";

/** A held arrow key starts no decompiler for the rows that it passes. */
const SETTLE_MS = 120;
const LINE_PX = 19;
const LINES_ABOVE = 4;

export function SourceView({ detail, switcher }: { detail: Detail; switcher: ComponentChildren }) {
  const [call, setCall] = useState(detail.row.id);
  useEffect(() => {
    const timer = setTimeout(() => setCall(detail.row.id), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [detail.row.id]);
  const { data, latest, error } = useAnswer("source", { call });
  const source = data ?? (latest?.file === detail.source_file ? latest : undefined);
  const [title, ...advice] = error?.split(". ") ?? [];
  return (
    <>
      <header class="toolbar">
        {switcher}
        <span class="code">{source?.file}</span>
        {source?.decompiled && (
          <span class="badge" title="The numbers at the ends of lines are those of the original">
            decompiled
          </span>
        )}
        <span class="faint clipped push" title={source?.origin}>
          {source?.origin.split(/[/\\]/).at(-1)?.replace(source.file, "")}
        </span>
      </header>
      {detail.row.span ? (
        <Empty title={`This row stands for a ${detail.row.span}`}>Select a call under it to see source.</Empty>
      ) : title ? (
        <Empty title={title}>{advice.join(". ")}</Empty>
      ) : source ? (
        <Listing source={source} />
      ) : (
        <Waiting label="Looking for the source…" />
      )}
    </>
  );
}

function Listing({ source: { file, text, line } }: { source: Source }) {
  const lines = useMemo(
    () =>
      highlightedLines(file.slice(file.lastIndexOf(".") + 1), text).map((parts, index) => <li key={index}>{parts}</li>),
    [text],
  );
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo(0, (line - 1 - LINES_ABOVE) * LINE_PX), [text, line]);
  return (
    <div class="source scroll" ref={scroller} tabIndex={0} aria-label="Source">
      <ol style={{ lineHeight: `${LINE_PX}px` }}>
        {lines.map((item, index) =>
          index + 1 === line ? <li key={index} aria-current="location" {...item.props} /> : item,
        )}
      </ol>
    </div>
  );
}
