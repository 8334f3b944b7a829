// The part of a tree that has been loaded.

import { completed } from "../ids";
import { atLine, type Place } from "../place";
import type { CallRow, Row } from "../server/answers";

export interface Branch {
  parent?: Branch;
  /** Nothing for the top, which has no row and whose level is -1. */
  row?: Row;
  level: number;
  children?: TreeNode[];
  isOpen: boolean;
  loading?: Promise<void>;
}

export interface TreeNode extends Branch {
  parent: Branch;
  row: Row;
}

export const callOf = (node: Branch | undefined) => (node?.row?.kind === "call" ? node.row : undefined);

/** The call that a row leads to, if it stands for calls that this tree does not show. */
export const targetOf = (row: Row) =>
  row.kind === "folded" ? row.first : row.kind === "request" ? completed(row.served_by) : null;

/** The call that a row is, or lies within. */
export const nearestCall = (node: TreeNode | undefined): CallRow | undefined => callOf(node) ?? callOf(node?.parent);

/** Other rows came nested, as a lens had picked them. */
export const isOfPage = (node: TreeNode) => node.row.key.includes("~");

/** A write or a catch stands for its line. */
export function placeOf(node: TreeNode, call: CallRow): Place {
  const { row } = node;
  if (row.kind !== "catch") return atLine(call.id, row.kind === "write" ? row.line : undefined);
  const before = node.parent.children?.slice(0, node.parent.children.indexOf(node)).findLast(callOf);
  return atLine(call.id, row.line, row.exception, callOf(before)?.id);
}

const identityOf = (row: Row) =>
  row.kind === "call" ? row.id : [row.kind, row.key, row.kind === "unread" ? row.until : ""].join();

/** Puts rows in the place of some children, or of all. A row that was there keeps its node, and so stays open. */
export function place(parent: Branch, rows: Row[], replaced = parent.children ?? []) {
  const known = new Map(replaced.map((node) => [identityOf(node.row), node]));
  const nodes = rows.map((row) => {
    const node = known.get(identityOf(row)) ?? { parent, row, level: parent.level + 1, isOpen: !!row.children };
    node.row = row;
    if (row.children) place(node, row.children);
    return node;
  });
  const siblings = parent.children ?? [];
  const start = replaced[0] ? siblings.indexOf(replaced[0]) : 0;
  if (start >= 0) parent.children = siblings.toSpliced(start, replaced.length, ...nodes);
}

/** Parents first. */
export function descendants(of: Branch, isEntered: (node: Branch) => boolean): TreeNode[] {
  const found = [];
  for (let waiting = of.children?.toReversed() ?? [], node; (node = waiting.pop());) {
    found.push(node);
    if (isEntered(node)) for (const child of node.children?.toReversed() ?? []) waiting.push(child);
  }
  return found;
}
