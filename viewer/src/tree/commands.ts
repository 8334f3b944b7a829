// What can be done to the selected call, by button or by key.

import { packageOf } from "../format";
import { go, inTree, place } from "../place";
import { wantedStep } from "../search/CallList";
import type { CallRow } from "../server/answers";
import { ask, type Parameters } from "../server/ask";
import { attempt, tell } from "../widgets/toast";
import { nearestCall, type TreeNode } from "./nodes";
import type { TreeModel } from "./TreeModel";
import type { RowActions } from "./TreeRow";

let trailing: AbortController | undefined;

/** A new trail stops the search for the one before. */
function trail(call: string, parameters: Parameters) {
  trailing?.abort();
  trailing = new AbortController();
  const patience = setTimeout(() => tell("Searching a large tree…"), 500);
  return ask("trail", { call, ...parameters }, trailing.signal).finally(() => clearTimeout(patience));
}

function goAlong(call: string, parameters: Parameters, otherwise: string, ifSame = otherwise) {
  attempt(
    trail(call, parameters).then((found) => {
      if (found === null || found === call) tell(found ? ifSame : otherwise);
      else go(inTree(found));
    }),
  );
}

export function goToOrigin(call: string, exception?: string) {
  goAlong(call, { to: "origin", exception }, "Nothing was thrown under this call", "The exception began in this call");
}

export function goToCatcher(call: CallRow) {
  if (call.ending === "threw") goAlong(call.id, { to: "catcher" }, "No recorded call caught it");
  else tell("This call threw nothing");
}

/** As far as the view shows it. */
export async function openHeaviest(model: TreeModel, call: CallRow) {
  const end = await trail(call.id, { to: "heaviest", weight: place.peek().weight });
  if (end && (await model.reveal(await ask("path", { call: end }))) !== "overtaken") {
    const node = model.cursor.peek();
    go({ call: nearestCall(node)?.id });
    if (node) await model.open(node);
  }
}

export const hiddenPackages = () => place.value.hide?.split(",") ?? [];

export function hidePackage(node: TreeNode, call: CallRow) {
  const name = packageOf(call.class) || call.class;
  let outermost = node;
  for (let around = node; around.parent.row; around = around.parent as TreeNode) {
    if (`${nearestCall(around)?.class ?? ""}.`.startsWith(`${name}.`)) outermost = around;
  }
  const caller = outermost.parent.row ? nearestCall(outermost.parent as TreeNode) : call;
  go({ hide: [...new Set([...hiddenPackages(), name])].join(","), call: caller?.id });
}

export function follow(object: string, call: string) {
  wantedStep.value = 0;
  go({ object, in: call, find: undefined });
}

export const rowActions: RowActions = {
  follow(object, node) {
    const call = nearestCall(node);
    if (call) follow(object, call.id);
  },
  origin(node) {
    const call = nearestCall(node);
    if (call) goToOrigin(call.id, node.row.kind === "catch" ? node.row.exception : undefined);
  },
  show: (id) => go(inTree(id)),
};
