import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { count, textOf } from "../format";
import type { Place } from "../place";
import type { CallRow } from "../server/answers";
import { Failure, Waiting } from "../widgets/states";
import { attempt, tell } from "../widgets/toast";
import { VirtualList } from "../widgets/VirtualList";
import { Breadcrumbs } from "./Breadcrumbs";
import { callOf, nearestCall, placeOf, targetOf, type TreeNode } from "./nodes";
import { MAX_OPENED_AT_ONCE, type TreeModel } from "./TreeModel";
import { INDENT_PX, type RowActions, TreeRow } from "./TreeRow";
import { useUnreadRows } from "./useUnreadRows";

const ROW_PX = 22;

interface Props {
  model: TreeModel;
  label: string;
  byTime: boolean;
  isTimed: boolean;
  actions: RowActions;
  /** The user has moved the cursor to this call, or to a row within it. */
  onSelect?: (at: Place) => void;
}

export function Tree({ model, label, byTime, isTimed, actions, onSelect }: Props) {
  const [lines, cursor] = [model.lines.value, model.cursor.value];
  const scroller = useRef<HTMLDivElement>(null);
  const loadNearby = useUnreadRows(model, scroller, ROW_PX);
  const width = useMemo(() => widthOf(lines), [lines]);

  useLayoutEffect(() => {
    if (!scroller.current || !cursor) return;
    const [indent, room] = [cursor.level * INDENT_PX, scroller.current.clientWidth / 4];
    const offset = indent - scroller.current.scrollLeft;
    if (offset < 2 * INDENT_PX || offset > 1.5 * room) scroller.current.scrollLeft = indent - room;
  }, [cursor]);

  function select(node: TreeNode | undefined) {
    if (!node) return;
    model.select(node);
    const call = nearestCall(node);
    if (call) onSelect?.(placeOf(node, call));
  }

  function toggle(node: TreeNode | undefined) {
    const target = node && targetOf(node.row);
    if (target) actions.show?.(target);
    else if (node?.row.kind === "catch") actions.origin?.(node);
    else if (node?.isOpen) model.close(node);
    else if (node) attempt(model.open(node));
  }

  /** The last sibling; from there, the last row. */
  async function goToEnd(node: TreeNode) {
    const last = node.parent.children?.at(-1);
    if (last?.row.kind === "unread") await model.load(last, { last: true });
    select(last === node ? lines.at(-1) : node.parent.children?.at(-1));
  }

  function onKey({ key, shiftKey }: KeyboardEvent): boolean {
    if (!cursor) return false;
    const parent = cursor.parent.row && (cursor.parent as TreeNode);
    const first = cursor.parent.children?.[0];
    if (key === "*" || (key === "ArrowRight" && shiftKey)) attempt(model.openAll(cursor).then(tellIfCut));
    else if (key === "ArrowLeft" && shiftKey) model.closeAll(cursor);
    else if (key === "ArrowRight" || key === "l")
      (cursor.isOpen ? select : toggle)(cursor.isOpen ? cursor.children?.[0] : cursor);
    else if (key === "ArrowLeft" || key === "h") (cursor.isOpen ? toggle : select)(cursor.isOpen ? cursor : parent);
    else if (key === " ") toggle(cursor);
    else if (key === "Home") attempt(goToStart(cursor, first));
    else if (key === "End") attempt(goToEnd(cursor));
    else return false;
    return true;
  }

  async function goToStart(node: TreeNode, first: TreeNode | undefined) {
    if (first?.row.kind === "unread") await model.load(first, {});
    select(first === node ? lines[0] : node.parent.children?.[0]);
  }

  if (model.error.value !== undefined) return <Failure message={model.error.value} />;
  if (lines.length === 0) return <Waiting />;
  const whole = lines.map(callOf).find(Boolean);
  // A test's set-up has no share in it.
  const weigh = (call?: CallRow) =>
    call && call.set_up === whole?.set_up ? (byTime && isTimed ? call.duration_ns : call.calls) : 0;
  return (
    <div class={isTimed ? "column grow" : "column grow untimed"}>
      <div class="tree-head">
        <span class="gutter" aria-hidden="true">
          <span class="time">Time</span>
          <span class="calls">Calls</span>
          <span class="weight">Share</span>
        </span>
        <Breadcrumbs node={cursor} select={select} />
      </div>
      <VirtualList
        role="tree"
        label={label}
        class="tree"
        scroller={scroller}
        count={lines.length}
        rowHeight={ROW_PX}
        width={width}
        cursor={cursor ? lines.indexOf(cursor) : -1}
        cursorKey={cursor}
        onCursor={(index) => select(lines[index])}
        onActivate={(index) => toggle(lines[index])}
        onKey={onKey}
        onRange={loadNearby}
        keyOf={(index) => lines[index]}
        attributes={(index) => {
          const node = lines[index];
          return {
            "aria-level": (node?.level ?? 0) + 1,
            "aria-expanded": callOf(node)?.has_children ? node?.isOpen : undefined,
          };
        }}
        row={(index) => {
          const node = lines[index];
          const share = weigh(callOf(node)) / weigh(whole);
          return (
            node && (
              <TreeRow
                node={node}
                share={share}
                actions={node === cursor ? actions : { show: actions.show }}
                toggle={() => toggle(node)}
              />
            )
          );
        }}
      />
    </div>
  );
}

function tellIfCut(isWhole: boolean) {
  if (!isWhole) tell(`Opened the first ${count(MAX_OPENED_AT_ONCE)} rows`);
}

function widthOf(lines: TreeNode[]): string {
  const characters = lines.reduce((most, { row, level }) => Math.max(most, textOf(row).length + 2 * level), 0);
  return `calc(${characters}ch + 320px)`;
}
