// Goes along an exception: to where it and its causes began, and to where it ended.

import { simpleName } from "../format";
import { go, place } from "../place";
import { atEnd, atOrigin, fateOf } from "../reports/fates";
import type { CallRow, ExceptionRow, Throws } from "../server/answers";
import { attempt, tell } from "../widgets/toast";
import { searchTree } from "./commands";
import { nearestCall, type TreeNode } from "./nodes";

function withThrows(call: string, keys: string | undefined, act: (throws: Throws) => void) {
  const take = (throws: Throws | null) => (throws ? act(throws) : tell("Nothing was thrown under this call"));
  attempt(searchTree("throws", { call, keys }).then(take));
}

function isAtOrigin(row: ExceptionRow | null) {
  const [here, origin] = [place.peek(), row && atOrigin(row)];
  return (["call", "line", "exception"] as const).every((key) => here[key] === origin?.[key]);
}

/** From there it goes on to that of the next cause. */
export function goToOrigin(call: string, keys?: string) {
  withThrows(call, keys, ({ exception, causes }) => {
    const rows = [exception, ...causes];
    const [next, further] = rows.slice(rows.findIndex(isAtOrigin) + 1).filter((row) => row !== null);
    if (next) go(atOrigin(next));
    const lack = causes.at(-1) === null ? "; the tape has no throw of its cause" : "";
    if (further) tell(`Its cause is ${simpleName(further.type)}: e goes on to where that began`);
    else if ((next?.origin.id ?? call) === call) tell(`The exception began in this call${lack}`);
  });
}

export function goToOriginOfRow(node: TreeNode) {
  const call = nearestCall(node);
  if (call) goToOrigin(call.id, node.row.kind === "catch" ? node.row.keys : undefined);
}

/** The nearest cause has depth 0. */
export function goToCause(call: string, depth: number) {
  withThrows(call, undefined, ({ causes: { [depth]: cause } }) => {
    if (cause) go(atOrigin(cause));
    else tell("This tree does not tell where that cause was thrown");
  });
}

export function goToCatcher(call: CallRow) {
  if (call.ending !== "threw") tell("This call threw nothing");
  else withThrows(call.id, undefined, showEnd);
}

function showEnd({ exception, wrapper }: Throws) {
  const last = wrapper ?? exception;
  const { badge, ending } = fateOf(last);
  const remarks = [
    wrapper && `It went on as the cause of ${simpleName(wrapper.type)}`,
    badge !== "caught" && !last.caught_at && `${ending} this call`,
  ].filter(Boolean);
  go(atEnd(last));
  if (remarks.length > 0) tell(remarks.join(". "));
}
