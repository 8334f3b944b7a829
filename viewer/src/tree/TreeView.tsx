import { useEffect, useRef } from "preact/hooks";

import { CallPane } from "../call/CallPanel";
import { adjust, place } from "../place";
import type { Path } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { focusView } from "../shell/shortcuts";
import { isNarrow } from "../shell/widths";
import { WhyPanel } from "../why/WhyPanel";
import { Pane } from "../widgets/Pane";
import { attempt, tell } from "../widgets/toast";
import { revealNearest } from "./commands";
import { FailureHeading, FailureTrail } from "./Failure";
import { nearestCall } from "./nodes";
import { rowActions } from "./rowActions";
import { Tree } from "./Tree";
import { TreeToolbar } from "./TreeToolbar";
import { useOpenRows } from "./useOpenRows";
import { rootOf, useTree } from "./useTree";

export function TreeView({ call, path }: { call: string; path: Path }) {
  const { lens, hide, weight, why, seek, root: wantedRoot } = place.value;
  const root = rootOf(path, wantedRoot);
  const model = useTree(root, path.top, lens, hide);
  const failure = useAnswer("explain", lens === "failure" ? { call: root } : undefined).data;
  const isTimed = !tapeOf(call)?.untimed;
  const isPathCurrent = path.ids.at(-1) === call;

  // A call that the lens folds switches the lens off; but a lens that was just chosen moves the selection up.
  const shown = useRef({ lens, hide });
  useEffect(() => {
    if (!isPathCurrent) return;
    const [isLensNew, isHideNew] = [shown.current.lens !== lens, shown.current.hide !== hide];
    shown.current = { lens, hide };
    const onRevealed = (result: string) => {
      const node = model.cursor.peek();
      if (isHideNew && node) attempt(model.open(node));
      if (result !== "folded" || place.peek().call !== call || !lens) return;
      adjust(isLensNew ? { call: nearestCall(node)?.id } : { lens: undefined });
      if (!isLensNew) tell("Showing everything, since that call was folded");
    };
    if (nearestCall(model.cursor.peek())?.id !== call) attempt(model.reveal(path).then(onRevealed));
    // An effect runs late, by when another root may have been chosen.
    if (place.peek().root === wantedRoot) adjust({ root: root === path.top ? undefined : root });
  }, [model, call, isPathCurrent]);

  const failedIn = useAnswer("trail", seek && isPathCurrent ? { call, to: "failure" } : undefined).data;
  useEffect(() => {
    if (failedIn === null) adjust({ seek: undefined });
    else if (failedIn) attempt(revealNearest(model, call, failedIn, adjust));
  }, [model, failedIn]);
  useOpenRows(model);

  useEffect(() => {
    if (model.cursor.value && document.activeElement?.matches("body, nav a")) focusView();
  }, [model, model.cursor.value]);

  return (
    <>
      <TreeToolbar model={model} sentBy={path.sent_by} isTimed={isTimed} />
      {failure && <FailureHeading failure={failure} linksToTrail={isNarrow.value} />}
      <div class="abreast">
        <Tree model={model} label="Calls" byTime={!!weight} isTimed={isTimed} actions={rowActions} onSelect={adjust} />
        {why ? (
          <Pane label="Why" side="right" size={Math.round(innerWidth * (isNarrow.value ? 0.38 : 0.3))}>
            <WhyPanel call={why} />
          </Pane>
        ) : (
          !isNarrow.value &&
          failure &&
          failure.trail.total > 0 && (
            <Pane label="Behind the failure" side="right" size={Math.round(innerWidth * 0.22)}>
              <FailureTrail failure={failure} />
            </Pane>
          )
        )}
      </div>
      {!isNarrow.value && <CallPane id={call} />}
    </>
  );
}
