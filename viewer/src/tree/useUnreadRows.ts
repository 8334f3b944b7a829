import { useLayoutEffect, useRef } from "preact/hooks";

import { attempt } from "../widgets/toast";
import type { TreeNode } from "./nodes";
import type { TreeModel } from "./TreeModel";

/** Unread rows are loaded from this many rows away. */
const LOOK_AHEAD = 20;

/** Those that have been asked for. One that is still there has failed, and is not asked for again. */
const asked = new WeakSet();

/** Returns what loads the unread rows near the view. Rows that arrive above do not push away those in it. */
export function useUnreadRows(model: TreeModel, scroller: { current: HTMLElement | null }, rowPx: number) {
  const [lines, cursor] = [model.lines.value, model.cursor.value];
  const inView = () => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    return [Math.floor(scrollTop / rowPx), Math.ceil((scrollTop + clientHeight) / rowPx)] as const;
  };
  /** It is then read from its end, toward the view. */
  const isAbove = ({ row }: TreeNode, index: number) => {
    const [first, last] = inView();
    return row.kind === "unread" && index < (row.until === null ? first : (first + last) / 2);
  };

  const before = useRef({ lines, cursor });
  useLayoutEffect(() => {
    const was = before.current;
    before.current = { lines, cursor };
    if (was.lines === lines || was.cursor !== cursor || !scroller.current) return;
    const isReplacedAbove = (node: TreeNode, index: number) =>
      node.row.kind === "unread" && isAbove(node, index) && !node.parent.children?.includes(node);
    if (was.lines.some(isReplacedAbove)) scroller.current.scrollTop += (lines.length - was.lines.length) * rowPx;
  });

  return () => {
    const [first, last] = inView();
    const start = Math.max(0, first - LOOK_AHEAD);
    lines.slice(start, last + LOOK_AHEAD).forEach((node, offset) => {
      if (node.row.kind !== "unread" || node.loading || asked.has(node.row)) return;
      asked.add(node.row);
      attempt(model.load(node, { last: isAbove(node, start + offset) }));
    });
  };
}
