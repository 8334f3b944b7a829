// The list, the view and the side panel, as far as the window has room for them.

import { useLayoutEffect } from "preact/hooks";

import { CallPane } from "../call/CallPanel";
import { adjust, go, type Place, place } from "../place";
import { useFirstChoice } from "../recordings/opening";
import { Recordings } from "../recordings/Recordings";
import { Hits } from "../search/Hits";
import { ObjectLife } from "../search/ObjectLife";
import { generation } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { TreeView } from "../tree/TreeView";
import { NOT_ASKING } from "../why/questions";
import { Pane } from "../widgets/Pane";
import { Failure, Waiting } from "../widgets/states";
import { useShortcuts } from "./shortcuts";
import { pathOnShow } from "./switches";
import { NothingSelected } from "./TapeStatus";
import { viewOnShow } from "./views";
import { hasRoomForOneSide, isNarrow } from "./widths";

const NO_SIDE_PANEL: Place = { find: undefined, object: undefined, in: undefined };

export function Workspace() {
  const { call, find, object, why } = place.value;
  const View = viewOnShow();
  const { data: current, latest: path, error } = useAnswer("path", call ? { call } : undefined);
  useLayoutEffect(() => void (pathOnShow.value = path), [path]);
  // Call 1 of a recording that has no root is answered with its first.
  const found = current?.ids.at(-1) ?? call;
  useLayoutEffect(() => {
    if (found !== call) adjust({ call: found });
  }, [found, call]);
  useFirstChoice();

  const hasTrail = why !== undefined && View === TreeView;
  const isTrailAlone = hasTrail && isNarrow.value;
  const hasSidePanel = (object ?? find) !== undefined && !isTrailAlone;
  const hasList = !isTrailAlone && !(hasSidePanel && hasRoomForOneSide.value);
  useShortcuts({
    r: () => {
      if (!hasList) go({ ...NO_SIDE_PANEL, ...(isNarrow.peek() && NOT_ASKING) });
      setTimeout(() => document.querySelector<HTMLElement>(".recordings")?.focus());
    },
    Escape: () => go(hasTrail ? NOT_ASKING : NO_SIDE_PANEL),
  });
  return (
    <>
      <div class="workspace">
        <Pane label="List of recordings" side="left" size={isNarrow.value ? 250 : 280} isHidden={!hasList}>
          <Recordings />
        </Pane>
        <main class="column grow">
          {error !== undefined ? (
            <Failure message={error}>Choose a recording from the list (r).</Failure>
          ) : !call ? (
            <NothingSelected />
          ) : path ? (
            <View call={call} path={path} />
          ) : (
            <Waiting />
          )}
        </main>
        {(object ?? find) && (
          <Pane label="Side panel" side="right" size={isNarrow.value ? 300 : 340} isHidden={!hasSidePanel}>
            {object ? <ObjectLife object={object} /> : <Hits key={generation.value} text={find ?? ""} />}
          </Pane>
        )}
      </div>
      {isNarrow.value && View === TreeView && call && path && error === undefined && <CallPane id={call} />}
    </>
  );
}
