import { useEffect, useRef } from "preact/hooks";

import { CallPanel } from "../call/CallPanel";
import { adjust, place } from "../place";
import type { Path } from "../server/answers";
import { tapeOf } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { focusView } from "../shell/shortcuts";
import { WhyPanel } from "../why/WhyPanel";
import { Pane } from "../widgets/Pane";
import { attempt, tell } from "../widgets/toast";
import { rowActions } from "./commands";
import { FailureHeading, FailureTrail } from "./Failure";
import { nearestCall } from "./nodes";
import { Tree } from "./Tree";
import { TreeToolbar } from "./TreeToolbar";
import { rootOf, useTree } from "./useTree";

export function TreeView({ call, path }: { call: string; path: Path }) {
  const { lens, hide, weight, why } = place.value;
  const root = rootOf(path, place.value.root);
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
    adjust({ root: root === path.top ? undefined : root });
  }, [model, call, isPathCurrent]);

  useEffect(() => {
    if (model.cursor.value && document.activeElement?.matches("body, nav a")) focusView();
  }, [model, model.cursor.value]);

  return (
    <>
      <TreeToolbar model={model} sentBy={path.sent_by} isTimed={isTimed} />
      {failure && <FailureHeading failure={failure} />}
      <div class="abreast">
        <Tree
          model={model}
          label="Calls"
          byTime={weight === "time"}
          isTimed={isTimed}
          actions={rowActions}
          onSelect={({ id }) => adjust({ call: id })}
        />
        {why ? (
          <Pane label="Why" side="right" size={Math.round(innerWidth * 0.3)}>
            <WhyPanel call={why} />
          </Pane>
        ) : (
          failure &&
          failure.trail.total > 0 && (
            <Pane label="Behind the failure" side="right" size={Math.round(innerWidth * 0.22)}>
              <FailureTrail failure={failure} />
            </Pane>
          )
        )}
      </div>
      <Pane label="Selected call" side="bottom" size={Math.round(innerHeight * 0.36)}>
        <CallPanel id={call} isTimed={isTimed} />
      </Pane>
    </>
  );
}
