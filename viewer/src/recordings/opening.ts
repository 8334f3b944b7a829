// Where a row of the list leads, and which one is opened by itself.

import { useLayoutEffect } from "preact/hooks";

import { withoutTape } from "../ids";
import { adjust, atFailure, type Place, place } from "../place";
import type { CallRow, ListRow } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";

const isFailedTestOrRequest = ({ span, request, is_work, ending }: CallRow) =>
  ending === "threw" && (span === null ? is_work && request !== null : span !== "block");

/** Shows the tree, unless the view is a report on the selected one. */
export function opening({ call, is_inner }: ListRow): Place {
  const { view, scope, lens } = place.peek();
  const stays = scope !== undefined && view !== "diff" && view !== "timeline";
  const isLensFree = lens === undefined || lens === "failure";
  return {
    ...(isLensFree && (isFailedTestOrRequest(call) ? atFailure(call.id) : { lens: undefined })),
    call: call.id,
    root: is_inner ? call.id : undefined,
    open: undefined,
    view: stays ? view : undefined,
  };
}

/** The row that is on show only because no test has failed yet. Its id may get a tape's name meanwhile. */
let standIn: string | undefined;
const lastingName = (id: string) => `${tapeOf(id)?.path ?? ""} ${withoutTape(id)}`;

/** A page that names no call opens at the first failed test. Until one fails or the user moves on, the first row stands in. */
export function useFirstChoice() {
  const { call, order, only, name } = place.value;
  if (call !== undefined && lastingName(call) !== standIn) standIn = undefined;
  const isUndecided = call === undefined || standIn !== undefined;
  const failed = useAnswer("recordings", isUndecided ? { name, only: "failed-tests", offset: 0 } : undefined);
  const listed = useAnswer("recordings", call === undefined ? { order, only, name, offset: 0 } : undefined);
  const failure = failed.data?.rows[0];
  const choice = failure ?? ((failed.data ?? failed.error) ? listed.data?.rows[0] : undefined);
  useLayoutEffect(() => {
    if (!choice) return;
    standIn = failure ? undefined : lastingName(choice.call.id);
    adjust({ ...opening(choice), view: place.peek().view });
  }, [choice]);
}
