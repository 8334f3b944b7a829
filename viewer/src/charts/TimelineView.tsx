import { useState } from "preact/hooks";

import { count, duration } from "../format";
import { adjust, go, hrefOf, inTree, type Place, place } from "../place";
import { useFocusOnArrival } from "../reports/Report";
import type { Bar, Path, Timeline } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { isMine, LensSwitch } from "../shell/switches";
import { Empty, Failure, Waiting } from "../widgets/states";
import { Axis, type Span } from "./Axis";
import { captionOf, hueOf } from "./boxes";

const LEVEL_PX = 20;
const NARROWEST_NS = 1000;
const LEAST_DRAG_PX = 5;

const zoomOut = () => go({ from: undefined, to: undefined });

export function TimelineView({ call, path: { top } }: { call: string; path: Path }) {
  const { from, to }: Place = place.value.stretchIn === top ? place.value : {};
  const tape = tapeOf(call);
  const first = `${tape?.name ? `${tape.name}:` : ""}1`;
  const times = { from: from && `${from}ns`, to: to && `${to}ns` };
  const answer = useAnswer("timeline", tape?.untimed ? undefined : { in: first, ...times, own: isMine() });
  if (tape?.untimed) return <Empty title="This tape has no times">It was recorded with record-timestamps=false.</Empty>;
  return (
    <>
      <div class="toolbar">
        <LensSwitch />
        {tape?.name && <span class="clipped">{tape.name}</span>}
        <span class="faint push hint">Drag to zoom; click a call for the tree</span>
        <button disabled={!to} onClick={zoomOut}>
          Reset zoom
        </button>
      </div>
      {answer.error !== undefined ? (
        <Failure message={answer.error} />
      ) : answer.latest ? (
        <Lanes
          tree={top}
          timeline={answer.latest}
          span={from && to ? [Number(from), Number(to)] : answer.latest.whole_ns}
        />
      ) : (
        <Waiting />
      )}
    </>
  );
}

function Lanes({ tree, timeline: { lanes, whole_ns }, span }: { tree: string; timeline: Timeline; span: Span }) {
  const [from, length] = [span[0], Math.max(1, span[1] - span[0])];
  const [dragged, setDragged] = useState<Span>();
  useFocusOnArrival();

  function show(start: number, wanted: number, move = adjust) {
    const width = Math.min(Math.max(wanted, NARROWEST_NS), whole_ns[1] - whole_ns[0]);
    const left = Math.max(whole_ns[0], Math.min(start, whole_ns[1] - width));
    move({ from: String(Math.round(left)), to: String(Math.round(left + width)), stretchIn: tree });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const bars = [...(event.currentTarget as HTMLElement).querySelectorAll("a")];
    const step = (by: number) => bars[bars.findIndex((bar) => bar === document.activeElement) + by]?.focus();
    const commands: Record<string, (() => void) | undefined> = {
      "+": () => show(from + length / 4, length / 2),
      "-": () => show(from - length / 2, length * 2),
      "0": zoomOut,
      ArrowLeft: () => show(from - length / 5, length),
      ArrowRight: () => show(from + length / 5, length),
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
    };
    if (commands[event.key]) event.preventDefault();
    commands[event.key]?.();
  }

  function onPointerDown(down: PointerEvent) {
    const element = down.currentTarget as HTMLElement;
    const { left, width } = element.querySelector(".ticks")?.getBoundingClientRect() ?? new DOMRect();
    const shareOf = (x: number) => Math.max(0, Math.min(1, (x - left) / width));
    const spanTo = (x: number): Span => [shareOf(Math.min(x, down.x)), shareOf(Math.max(x, down.x))];
    element.onpointermove = (move) => {
      if (move.buttons !== 1 || Math.abs(move.x - down.x) < LEAST_DRAG_PX) return;
      // The capture also keeps the click from the bar that the drag began on.
      element.setPointerCapture(down.pointerId);
      setDragged(spanTo(move.x));
    };
    element.onpointerup = (up) => {
      const [start, end] = spanTo(up.x);
      element.onpointermove = element.onpointerup = null;
      setDragged(undefined);
      if (element.hasPointerCapture(up.pointerId)) show(from + start * length, (end - start) * length, go);
    };
  }

  return (
    <div class="timeline scroll" role="application" aria-label="Timeline" tabIndex={0} onKeyDown={onKeyDown}>
      <div onPointerDown={onPointerDown}>
        <Axis span={[from, from + length]} dragged={dragged} />
        {lanes.map(({ name, bars }, index) => (
          <section key={index} class="lane" aria-label={name}>
            <h3>{name}</h3>
            <div style={{ height: `${bars.reduce((most, { level }) => Math.max(most, level + 1), 1) * LEVEL_PX}px` }}>
              {bars.map((bar, place) => (
                <BarBox key={bar.id ?? place} bar={bar} from={from} length={length} />
              ))}
            </div>
          </section>
        ))}
        {lanes.length === 0 && <Empty title="Nothing was recorded in this stretch of time" />}
      </div>
    </div>
  );
}

function BarBox({ bar, from, length }: { bar: Bar; from: number; length: number }) {
  const [left, right] = [Math.max(0, (bar.start_ns - from) / length), Math.min(1, (bar.end_ns - from) / length)];
  if (right < left) return null;
  const label =
    bar.count > 1
      ? `${bar.name} and ${count(bar.count - 1)} more`
      : `${bar.name}, ${duration(bar.end_ns - bar.start_ns)}`;
  return (
    <a
      class={!bar.id ? "box activity" : bar.threw ? "box threw" : bar.own ? "box own" : "box"}
      href={bar.id ? hrefOf(inTree(bar.id)) : undefined}
      title={label}
      aria-label={label}
      tabIndex={-1}
      draggable={false}
      style={{
        top: `${bar.level * LEVEL_PX}px`,
        left: `${left * 100}%`,
        width: `${(right - left) * 100}%`,
        "--hue": hueOf(bar.name),
      }}
    >
      {captionOf(bar.name, right - left)}
    </a>
  );
}
