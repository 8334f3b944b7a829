// Where a tree's rows come from.

import type { Row } from "../server/answers";
import { ask } from "../server/ask";

export interface Page {
  from?: string;
  until?: string | null;
  /** The last rows of that range instead of the first. */
  last?: boolean;
  /** The rows around the child that has this call. With `toward` they come nested all the way down to it. */
  around?: string;
  toward?: string;
}

export interface TreeSource {
  /** The rows under a call; with none, the top rows. */
  rows(parent: string | undefined, page: Page, signal: AbortSignal): Promise<Row[]>;
  /** A call with as much under it as is worth copying. Without this, what is loaded is all there is. */
  subtree?(call: string): Promise<Row>;
}

/** `isTop` takes all that stands beside the root too, which is what is left of a tree that has lost its own. */
function everything(root: string, isTop: boolean, hide?: string): TreeSource {
  return {
    async rows(parent, page, signal) {
      if (parent === undefined && !isTop) return [await ask("row", { call: root }, signal)];
      return ask("page", { call: parent ?? root, top: parent === undefined, hide, ...page }, signal);
    },
    subtree: (call) => ask("folded", { call, hide }),
  };
}

/** The lenses of a place, by the names that the server has for them. */
const LENSES: Record<string, string | undefined> = { mine: "own", outline: "outline", failure: "failure" };

/** A call under which the lens shows nothing opens to everything. */
export function through(name: string | undefined, root: string, isTop: boolean, hide?: string): TreeSource {
  const lens = LENSES[name ?? ""];
  if (!lens) return everything(root, isTop, hide);
  return {
    async rows(parent, page, signal) {
      if (parent === undefined) return [await ask("folded", { call: root, hide, lens }, signal)];
      const folded = page.from ? undefined : await ask("folded", { call: parent, hide, lens }, signal);
      return folded?.children ?? ask("page", { call: parent, hide, ...page }, signal);
    },
    subtree: (call) => ask("folded", { call, hide, lens }),
  };
}

export function fixed(tree: Row): TreeSource {
  const left: Row = { kind: "folded", key: "", text: "… left out of this export", first: null };
  return { rows: (parent) => Promise.resolve([parent === undefined ? tree : left]) };
}
