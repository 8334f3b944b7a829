import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface RowAttributes {
  class?: string;
  "aria-level"?: number;
  "aria-expanded"?: boolean;
}

interface Props {
  role: "listbox" | "tree";
  label: string;
  class: string;
  count: number;
  rowHeight: number;
  /** The selected row, or -1. It is scrolled into view whenever `cursorKey` changes. */
  cursor: number;
  cursorKey: unknown;
  onCursor: (index: number, how: "key" | "click") => void;
  onActivate?: (index: number) => void;
  /** Returns whether it took the key. */
  onKey?: (event: KeyboardEvent) => boolean;
  onRange?: (first: number, last: number) => void;
  row: (index: number) => ComponentChildren;
  /** Without it a row is known by its index. */
  keyOf?: (index: number) => unknown;
  attributes?: (index: number) => RowAttributes;
  width?: string;
  scroller?: { current: HTMLDivElement | null };
}

function useVirtualizer(scroller: { current: HTMLDivElement | null }, count: number, rowHeight: number) {
  const [, redraw] = useState({});
  const options = {
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw({}),
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLDivElement, HTMLDivElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}

/** Rows of one height, of which only those in view exist, with a cursor that the keyboard moves. */
export function VirtualList(props: Props) {
  const { count, rowHeight, cursor } = props;
  const ownScroller = useRef<HTMLDivElement>(null);
  const scroller = props.scroller ?? ownScroller;
  const virtualizer = useVirtualizer(scroller, count, rowHeight);
  const items = virtualizer.getVirtualItems();
  const id = useId();

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || cursor < 0) return;
    const [top, room] = [cursor * rowHeight, element.clientHeight - rowHeight];
    const nearest = Math.min(top, Math.max(top - room, element.scrollTop));
    element.scrollTop = Math.abs(nearest - element.scrollTop) > 2 * rowHeight ? top - room / 2 : nearest;
  }, [props.cursorKey, cursor >= 0]);

  useEffect(() => {
    if (virtualizer.range) props.onRange?.(virtualizer.range.startIndex, virtualizer.range.endIndex);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight) - 1;
    const steps = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page, End: count, Home: -count };
    const step = (steps as Record<string, number | undefined>)[event.key];
    if (props.onKey?.(event)) event.preventDefault();
    else if (step !== undefined && count > 0) {
      event.preventDefault();
      props.onCursor(Math.max(0, Math.min(count - 1, cursor + step)), "key");
    } else if (event.key === "Enter" && cursor >= 0) props.onActivate?.(cursor);
  }

  return (
    <div
      ref={scroller}
      class={`virtual ${props.class}`}
      role={props.role}
      aria-label={props.label}
      aria-activedescendant={cursor < 0 ? undefined : `${id}-${cursor}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div class="rows" style={{ height: `${count * rowHeight}px`, width: props.width }}>
        {items.map(({ index, start }) => (
          <div
            key={props.keyOf?.(index) ?? index}
            id={`${id}-${index}`}
            role={props.role === "tree" ? "treeitem" : "option"}
            aria-selected={index === cursor}
            style={{ top: `${start}px`, height: `${rowHeight}px` }}
            onClick={() => props.onCursor(index, "click")}
            onDblClick={() => props.onActivate?.(index)}
            {...props.attributes?.(index)}
          >
            {props.row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
