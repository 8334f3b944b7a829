import { plural, textOf } from "../format";
import type { Row } from "../server/answers";
import { tell } from "../widgets/toast";
import { callOf, type TreeNode } from "./nodes";
import type { TreeModel } from "./TreeModel";

function linesOf(row: Row, level: number): string[] {
  return ["  ".repeat(level) + textOf(row), ...(row.children ?? []).flatMap((child) => linesOf(child, level + 1))];
}

export async function copyRow(node: TreeNode) {
  await navigator.clipboard.writeText(textOf(node.row));
  tell("Copied the row");
}

export async function copySubtree(model: TreeModel, node: TreeNode) {
  const call = callOf(node);
  const lines = linesOf((call && (await model.source.subtree?.(call.id))) ?? node.row, 0);
  await navigator.clipboard.writeText(lines.join("\n") + "\n");
  tell(`Copied ${plural(lines.length, "row")}`);
}
