import { useMemo } from "preact/hooks";

import { callDuration, count, percent, plural, shortCount } from "../format";
import { CallCode, Code, Crossing } from "../widgets/Code";
import { Share } from "../widgets/controls";
import { Icon, type IconName } from "../widgets/Icon";
import { callOf, targetOf, type TreeNode } from "./nodes";

export const INDENT_PX = 14;

const MARK_ICONS: Record<string, IconName | undefined> = {
  write: "write",
  catch: "catch",
  loss: "loss",
  suspension: "pause",
  event: "event",
  request: "link",
};

/** What a tree can do beyond opening. An export has none of it. */
export interface RowActions {
  follow?: (object: string, node: TreeNode) => void;
  /** Goes to where the exception that a row threw or caught began. */
  origin?: (node: TreeNode) => void;
  /** Shows a call that is folded away. */
  show?: (id: string) => void;
}

interface Props {
  node: TreeNode;
  share: number;
  actions: RowActions;
  toggle: () => void;
}

/** Colouring a screen of rows takes longer than a frame, so only those that have changed are drawn again. */
export function TreeRow(props: Props) {
  const { node, share, actions } = props;
  return useMemo(() => <Cells {...props} />, [node, node.row, node.isOpen, node.loading, share || 0, actions.follow]);
}

function Cells({ node, share, actions, toggle }: Props) {
  const [call, icon] = [callOf(node), MARK_ICONS[node.row.kind]];
  return (
    <>
      <span class="gutter" title={call && `${percent(share || 0)} of the tree, ${plural(call.calls, "call")}`}>
        {call && (
          <>
            <span class="time">{callDuration(call)}</span>
            <span class="calls">{shortCount(call.calls)}</span>
            <Share of={share} />
          </>
        )}
        {call && call.ending !== "returned" && <Icon name={call.ending} />}
      </span>
      <span class="indent" style={{ width: `${node.level * INDENT_PX}px` }} />
      <span
        class={node.loading ? "twisty loading" : "twisty"}
        onClick={call && toggle}
        onDblClick={(event) => event.stopPropagation()}
      >
        {call?.has_children && <Icon name={node.isOpen ? "down" : "right"} />}
        {icon && <Icon name={icon} />}
      </span>
      {call?.skips_callers && (
        <span class="remark" title="Its callers up to the row above are not shown">
          {"⋯ "}
        </span>
      )}
      {call && <Crossing call={call} />}
      {call?.waits && <span class="badge warning">{call.waits}</span>}
      <RowText node={node} actions={actions} toggle={toggle} />
      {call && call.more_like_it > 0 && <span class="remark">{` (+${count(call.more_like_it)} more)`}</span>}
    </>
  );
}

function RowText({ node, actions: { follow, origin, show }, toggle }: Omit<Props, "share">) {
  const { row } = node;
  const [onObject, onException] = [follow && ((name: string) => follow(name, node)), origin && (() => origin(node))];
  switch (row.kind) {
    case "call":
      return <CallCode call={row} onObject={onObject} onException={onException} />;
    case "unread":
      return <span class="remark">… more rows</span>;
    case "folded":
    case "request": {
      const leads = show && targetOf(row);
      const onClick = (event: MouseEvent) => {
        event.stopPropagation();
        toggle();
      };
      return (
        <span
          class={`${row.kind === "folded" ? "remark" : "link"} ${leads ? "followable" : ""}`}
          onClick={leads ? onClick : undefined}
        >
          {row.text}
        </span>
      );
    }
    default:
      return (
        <span class={`code mark ${row.kind}`}>
          <Code text={row.text} onObject={row.kind === "catch" ? onException : onObject} />
        </span>
      );
  }
}
