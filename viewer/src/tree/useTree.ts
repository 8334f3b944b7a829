import { useEffect, useMemo, useRef } from "preact/hooks";

import type { Path } from "../server/answers";
import { tapeOf, version } from "../server/tapes";
import { attempt } from "../widgets/toast";
import { through } from "./sources";
import { TreeModel } from "./TreeModel";

/** A call further below the root is shown under a nearer ancestor. */
const MAX_LEVELS = 400;

/** The call that a path's tree begins at: the one that is wanted, if the path passes it. */
export function rootOf({ top, ids }: Path, wanted: string | undefined): string {
  const level = ids.indexOf(wanted ?? top);
  return (ids.length - level > MAX_LEVELS ? ids.at(-MAX_LEVELS / 4) : ids[level]) ?? top;
}

/** The server's tree under a call. It grows with its tape, and starts over if a later run replaces that or damage is found. */
export function useTree(root: string, top: string, lens: string | undefined, hide?: string): TreeModel {
  const tape = tapeOf(root);
  const model = useMemo(
    () => new TreeModel(through(lens, root, root === top, hide)),
    [root, lens, hide, tape?.started, tape?.complete ? tape.problems.length : 0],
  );
  useEffect(() => () => model.dispose(), [model]);
  const seen = useRef(version.value);
  useEffect(() => {
    if (seen.current !== version.value) attempt(model.refresh());
    seen.current = version.value;
  }, [version.value]);
  return model;
}
