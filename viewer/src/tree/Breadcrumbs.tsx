import { nameOf } from "../format";
import { callOf, type TreeNode } from "./nodes";

const MAX_CRUMBS = 12;

/** The calls around the selected row, whose own rows may be far above. The outer ones give way when room runs out. */
export function Breadcrumbs({ node, select }: { node: TreeNode | undefined; select: (node: TreeNode) => void }) {
  const around: TreeNode[] = [];
  for (let next = node?.parent; next?.row && around.length < MAX_CRUMBS; next = next.parent)
    around.unshift(next as TreeNode);
  return (
    <span class="crumbs">
      {around.map((ancestor) => {
        const call = callOf(ancestor);
        return (
          call && (
            <span key={call.id} class="followable" onClick={() => select(ancestor)}>
              {nameOf(call)}
            </span>
          )
        );
      })}
    </span>
  );
}
