// Keeps the rows that have been opened or closed in the URL.

import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";

import { withoutTape } from "../ids";
import { adjust, place } from "../place";
import { attempt } from "../widgets/toast";
import { type Branch, callOf, isOfPage, type TreeNode } from "./nodes";
import { MAX_OPENED_AT_ONCE, type TreeModel } from "./TreeModel";

const isOpenAtFirst = (node: TreeNode) => node.level === 0 || (!!node.row.children && !isOfPage(node));

/** The selection opens these by itself. */
function aroundCursor(model: TreeModel) {
  const around = new Set<Branch>();
  for (let node = model.cursor.peek()?.parent; node; node = node.parent) around.add(node);
  return around;
}

function wordsOf(model: TreeModel): string[] {
  const around = aroundCursor(model);
  return model.lines.peek().flatMap((node) => {
    const call = callOf(node);
    if (!call?.has_children || around.has(node) || node.isOpen === isOpenAtFirst(node)) return [];
    return (node.isOpen ? "" : "-") + withoutTape(call.id);
  });
}

/** Takes the words of the rows that are loaded. The others wait until theirs are. */
async function restore(model: TreeModel, words: Set<string>) {
  await model.ready;
  for (let size = -1; size !== words.size && words.size > 0;) {
    size = words.size;
    for (const node of model.loadedNodes()) {
      const id = withoutTape(callOf(node)?.id ?? "");
      if (words.delete(`-${id}`) && !aroundCursor(model).has(node)) model.close(node);
      if (words.delete(id)) await model.open(node);
    }
  }
}

export function useOpenRows(model: TreeModel) {
  const { open } = place.value;
  const state = useMemo((): { written?: string; isRestoring?: boolean } => ({}), [model]);
  const [restored, setRestored] = useState({});
  useLayoutEffect(() => {
    if (open === state.written) return;
    const words = new Set(open?.split(","));
    model.onLoaded = () => {
      if (words.size === 0 || state.isRestoring) return;
      state.isRestoring = true;
      const finish = () => {
        state.isRestoring = false;
        setRestored({});
      };
      attempt(restore(model, words).finally(finish));
    };
    model.onLoaded();
  }, [model, open]);
  useEffect(() => {
    if (state.isRestoring || !model.cursor.value) return;
    state.written = wordsOf(model).slice(0, MAX_OPENED_AT_ONCE).join(",") || undefined;
    if (state.written !== place.peek().open) adjust({ open: state.written });
  }, [model.lines.value, model.cursor.value, restored]);
}
