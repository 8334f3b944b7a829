import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { count, duration, percent, plural } from "../format";
import { go, inTree, place } from "../place";
import { useFocusOnArrival } from "../reports/Report";
import type { Flame } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { useInterim } from "../server/useInterim";
import { isMine, LensSwitch, scopeOnShow, ScopeSwitch, WeightSwitch } from "../shell/switches";
import { CallLink } from "../widgets/controls";
import { Failure, GapList, Progress, Waiting } from "../widgets/states";
import { captionOf, hueOf } from "./boxes";

const LEVEL_PX = 20;
/** A thinner flame appears on zooming in. */
const THINNEST = 1 / 700;

interface Box {
  index: number;
  flame: Flame;
  level: number;
  /** As shares of the width. */
  left: number;
  width: number;
}

export function FlameView({ call }: { call: string }) {
  const isTimed = !tapeOf(call)?.untimed;
  const [weight, under] = [isTimed ? place.value.weight : undefined, scopeOnShow()];
  const answer = useAnswer("flames", { under, own: isMine(), weight });
  const isAwaited = answer.data === undefined && answer.error === undefined;
  const draft = useInterim("draft", isAwaited ? answer.request : undefined);
  const zoom = place.value.zoomIn === under ? place.value.zoom : undefined;
  const flames = answer.data?.rows ?? draft;
  return (
    <>
      <div class="toolbar">
        <LensSwitch />
        <ScopeSwitch />
        {isTimed && <WeightSwitch />}
        <span class="faint push hint">Click to zoom; double-click for the tree</span>
        <button disabled={!zoom} onClick={() => go({ zoom: undefined })}>
          Reset zoom
        </button>
      </div>
      {draft && (
        <p class="toolbar faint" role="status">
          <Progress request={answer.request} /> Still reading. This graph has only the calls so far.
        </p>
      )}
      {flames ? (
        <Graph flames={flames} zoomed={Number(zoom)} weight={weight} />
      ) : answer.error !== undefined ? (
        <Failure message={answer.error} />
      ) : (
        <Waiting request={answer.request} />
      )}
      {answer.data && <GapList of={answer.data.gaps} />}
    </>
  );
}

/** The flame that is zoomed to and those around it fill the width. Heavier siblings stand to the left. */
function layOut(flames: Flame[], zoom: number, weigh: (flame: Flame) => number): Box[] {
  const path = new Set([0]);
  for (let index = zoom; index > 0; index = flames[index]?.parent ?? 0) path.add(index);
  const whole = flames[zoom] ? weigh(flames[zoom]) : 0;
  const placed = new Map<number, Box & { used: number }>();
  flames.forEach((flame, index) => {
    const parent = placed.get(flame.parent);
    const width = path.has(index) ? 1 : weigh(flame) / whole;
    const isBeside = !path.has(index) && path.has(flame.parent) && flame.parent !== zoom;
    if (index > 0 && (!parent || isBeside || !(width >= THINNEST))) return;
    placed.set(index, {
      index,
      flame,
      width,
      level: (parent?.level ?? -1) + 1,
      left: parent ? parent.left + parent.used : 0,
      used: 0,
    });
    if (parent) parent.used += width;
  });
  return [...placed.values()];
}

function Graph({ flames, zoomed, weight }: { flames: Flame[]; zoomed: number; weight: string | undefined }) {
  const zoom = Math.max(
    0,
    flames.findIndex(({ id }) => id === zoomed),
  );
  const weigh = (flame: Flame) => (weight ? flame.total_ns : flame.calls);
  const boxes = useMemo(() => layOut(flames, zoom, weigh), [flames, zoom]);
  const [pointed, point] = useState(zoom);
  const cursor = boxes.find(({ index }) => index === pointed) ?? boxes[0];
  const graph = useRef<HTMLDivElement>(null);
  const zoomTo = (index: number) =>
    go({ zoom: index > 0 ? String(flames[index]?.id) : undefined, zoomIn: scopeOnShow() });
  // The first click of two zooms, which moves another flame under the second.
  const clicked = useRef<Flame>(undefined);
  const show = (flame?: Flame) => flame?.longest && go(inTree(flame.longest));
  useFocusOnArrival();
  useLayoutEffect(() => point(zoom), [zoom]);

  function onKeyDown(event: KeyboardEvent) {
    if (!cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = boxes.filter(({ level }) => level === cursor.level).sort((a, b) => a.left - b.left);
    const moveTo = (box?: Box) => {
      if (!box) return;
      point(box.index);
      graph.current?.querySelector(`[data-index="${box.index}"]`)?.scrollIntoView({ block: "nearest" });
    };
    const commands: Record<string, (() => unknown) | undefined> = {
      ArrowUp: () => moveTo(boxes.find(({ index }) => index === cursor.flame.parent)),
      ArrowDown: () => moveTo(boxes.find(({ index, flame }) => index > 0 && flame.parent === cursor.index)),
      ArrowLeft: () => moveTo(row[row.indexOf(cursor) - 1]),
      ArrowRight: () => moveTo(row[row.indexOf(cursor) + 1]),
      "+": () => zoomTo(cursor.index),
      "-": () => zoomTo(flames[zoom]?.parent ?? 0),
      "0": () => zoomTo(0),
      Enter: () => show(cursor.flame),
    };
    if (commands[event.key]) event.preventDefault();
    commands[event.key]?.();
  }

  const drawn = useMemo(
    () =>
      boxes.map(({ index, flame, ...box }) => (
        <div
          key={index}
          data-index={index}
          class={flame.own ? "box own" : index === 0 ? "box plain" : "box"}
          style={{ ...frameOf(box), "--hue": hueOf(flame.name) }}
          onPointerMove={() => point(index)}
          onClick={({ detail }) => {
            if (detail > 1) return;
            clicked.current = flame;
            zoomTo(index);
          }}
        >
          {captionOf(flame.name, box.width)}
        </div>
      )),
    [boxes],
  );
  const levels = boxes.reduce((most, { level }) => Math.max(most, level + 1), 0);
  const all = flames[0] ? weigh(flames[0]) : 1;
  return (
    <>
      <div
        class="flames scroll"
        ref={graph}
        role="application"
        aria-label="Flame graph"
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${levels * LEVEL_PX}px` }} onDblClick={() => show(clicked.current)}>
          {drawn}
          {cursor && <div class="cursor" style={frameOf(cursor)} />}
        </div>
      </div>
      {cursor && (
        <footer class="toolbar" aria-live="polite">
          <strong class="code clipped">{cursor.flame.name}</strong>
          <p class="facts">
            <span>{percent(weigh(cursor.flame) / all || 0)}</span>
            {cursor.flame.total_ns > 0 && (
              <span>
                {duration(cursor.flame.total_ns)} {weight === "wall" ? "of wall time" : "summed over threads"}
              </span>
            )}
            <span>{plural(cursor.flame.calls, "call")} in all</span>
            {cursor.index > 0 && <span>entered {count(cursor.flame.entries)} ×</span>}
          </p>
          {cursor.flame.longest && (
            <CallLink id={cursor.flame.longest} class="link push">
              Show its longest call
            </CallLink>
          )}
        </footer>
      )}
    </>
  );
}

const frameOf = ({ level, left, width }: Pick<Box, "level" | "left" | "width">) => ({
  top: `${level * LEVEL_PX}px`,
  left: `${left * 100}%`,
  width: `${width * 100}%`,
});
