// What can be done to the selected call, by button or by key.

import { packageOf } from "../format";
import { go, place } from "../place";
import { wantedStep } from "../search/CallList";
import type { CallRow } from "../server/answers";
import { ask, type Parameters } from "../server/ask";
import { tell } from "../widgets/toast";
import { nearestCall, type TreeNode } from "./nodes";
import type { TreeModel } from "./TreeModel";

let searching: AbortController | undefined;

/** A new search stops the one before. */
export function searchTree<R extends "trail" | "throws">(route: R, parameters: Parameters) {
  searching?.abort();
  searching = new AbortController();
  const patience = setTimeout(() => tell("Searching a large tree…"), 500);
  return ask(route, parameters, searching.signal).finally(() => clearTimeout(patience));
}

/** Selects a call, or the nearest around it that the view shows. It does nothing once the user has left the call `from`. */
export async function revealNearest(model: TreeModel, from: string, id: string, move: typeof go) {
  const path = await ask("path", { call: id });
  const hasLeft = () => place.peek().call !== from;
  if (hasLeft() || (await model.reveal(path)) === "overtaken" || hasLeft()) return undefined;
  move({ call: nearestCall(model.cursor.peek())?.id, seek: undefined });
  return model.cursor.peek();
}

export async function openHeaviest(model: TreeModel, call: CallRow) {
  const end = await searchTree("trail", { call: call.id, to: "heaviest", weight: place.peek().weight });
  const node = end && (await revealNearest(model, call.id, end, go));
  if (node) await model.open(node);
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
