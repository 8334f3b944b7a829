import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { hrefOf, place } from "../place";
import type { CallLines, CheckedSource } from "../server/answers";
import { highlightedLines } from "../widgets/highlight";
import { IterationPicker } from "./IterationPicker";
import { VisitNotes } from "./VisitNotes";
import { currentVisit, onShow } from "./visits";

/** The notes of a longer line begin further right, or under it. */
const WIDEST_CODE = 64;
/** A longer note is wrapped beside the code rather than put under it. */
const WIDEST_NOTE = 40;

interface Props {
  call: string;
  /** Without one, only the lines that ran are listed. */
  source?: CheckedSource;
  lines?: CallLines;
  /** Marked if no visit is the current one. */
  line?: number;
}

/** A file's lines, and beside them what one call did there. */
export function Listing({ call, source, lines, line }: Props) {
  const [code, texts] = useMemo(() => {
    if (!source) return [[], []];
    const { file, text } = source;
    return [highlightedLines(file.slice(file.lastIndexOf(".") + 1), text), text.split(/\r?\n/)];
  }, [source?.text]);
  const visits = lines?.visits ?? [];
  const current = lines ? currentVisit(lines, place.value) : -1;
  const marked = visits[current]?.line ?? line;
  const rows = lines ? rowsOf(call, lines, current) : new Map<number, Row>();
  const numbers = [...new Set([...code.map((_, index) => index + 1), ...rows.keys()])].sort((a, b) => a - b);
  const widths = [...rows.keys()].map((number) => texts[number - 1]?.replaceAll("\t", "    ").trimEnd().length ?? 0);
  const width = Math.max(0, ...widths.filter((it) => it <= WIDEST_CODE));
  const scroller = useScrollToMark(`${call} ${source?.origin ?? ""}`, marked, current);
  return (
    <div
      class={visits.length > 0 ? "source scroll ran" : "source scroll"}
      ref={scroller}
      tabIndex={0}
      aria-label="Source"
    >
      <ol style={{ "--code-width": `${width}ch` }}>
        {numbers.map((number) => {
          const row = rows.get(number);
          return (
            <li
              key={number}
              data-line={number}
              class={row?.state}
              aria-current={number === marked ? "location" : undefined}
            >
              {row ? (
                <a class="numeral" href={hrefOf({ visit: String(row.visit) })} tabIndex={-1} title="Go to this line">
                  {number || "?"}
                </a>
              ) : (
                <span class="numeral">{number}</span>
              )}
              <span class="body">
                {source && <span class="text">{code[number - 1]}</span>}
                {!source && !row?.state && <span class="text remark">in other iterations</span>}
                {row && row.beside.length > 0 && (
                  <span class="beside" style={{ "--note-width": `${row.widestNote}ch` }}>
                    {row.beside}
                  </span>
                )}
              </span>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

/** Of a line that ran, if only in iterations that are not on show. */
interface Row {
  state?: string;
  /** That its number leads to. */
  visit: number;
  beside: ComponentChildren[];
  /** In characters. */
  widestNote: number;
}

function rowsOf(call: string, lines: CallLines, current: number): Map<number, Row> {
  const { visits } = lines;
  const { isShown, loops } = onShow(lines, current);
  const rows = new Map<number, Row>();
  const rowAt = (line: number, visit: number) => {
    const row = rows.get(line) ?? { visit, beside: [], widestNote: 0 };
    rows.set(line, row);
    return row;
  };
  visits.forEach((visit, index) => {
    const row = rowAt(visit.line, index);
    if (!isShown[index]) return;
    for (const loop of loops.filter(({ iteration }) => iteration.from === index)) {
      const key = `loop ${loops.indexOf(loop)}`;
      rowAt(loop.run.line, index).beside.push(<IterationPicker key={key} loop={loop} lines={lines} />);
    }
    if (!row.state) row.visit = index;
    row.state = `reached ${index === visits.length - 1 ? (visit.outcome ?? "") : ""}`;
    row.widestNote = Math.max(row.widestNote, ...visit.notes.map(({ text }) => Math.min(text.length, WIDEST_NOTE)));
    if (visit.notes.length > 0)
      row.beside.push(<VisitNotes key={index} call={call} visit={visit} index={index} isCurrent={index === current} />);
  });
  return rows;
}

/** A new listing opens at its marked line, with what led there above it. Within one, it scrolls no more than it must. */
function useScrollToMark(listing: string, marked: number | undefined, current: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const opened = useRef<string>(undefined);
  useLayoutEffect(() => {
    const [pane, row] = [scroller.current, scroller.current?.querySelector<HTMLElement>("[aria-current]")];
    if (!pane || !row) return;
    if (opened.current !== listing) pane.scrollTop = row.offsetTop - pane.clientHeight * (current > 0 ? 0.75 : 0.25);
    row.scrollIntoView({ block: "nearest" });
    opened.current = listing;
  }, [listing, marked, current]);
  return scroller;
}
