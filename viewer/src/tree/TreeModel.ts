import { batch, signal } from "@preact/signals";

import type { Path } from "../server/answers";
import { messageOf } from "../server/ask";
import { type Branch, callOf, descendants, isOfPage, place, type TreeNode } from "./nodes";
import type { Page, TreeSource } from "./sources";

/** Opening all under a call stops at this many rows. */
export const MAX_OPENED_AT_ONCE = 1000;
/** As the server sends them. */
const PAGE_ROWS = 200;

/** A tree that loads its rows as they are wanted. */
export class TreeModel {
  /** The rows on show, from top to bottom. */
  readonly lines = signal<TreeNode[]>([]);
  readonly cursor = signal<TreeNode>();
  /** Why there is no tree. */
  readonly error = signal<string>();
  private readonly top: Branch = { level: -1, isOpen: true };
  private readonly abort = new AbortController();
  readonly ready: Promise<void>;
  private sought?: Path;
  private refreshed = Promise.resolve();
  private isRefreshDue = false;
  /** Is told whenever rows have arrived. */
  onLoaded?: () => void;

  constructor(readonly source: TreeSource) {
    this.ready = this.start().catch((error: unknown) => void (this.error.value = messageOf(error)));
  }

  private async start() {
    await this.load(this.top, {});
    const first = this.top.children?.find(callOf);
    if (first) await this.open(first);
  }

  dispose() {
    this.abort.abort();
  }

  loadedNodes() {
    return descendants(this.top, () => true);
  }

  private redraw() {
    this.lines.value = descendants(this.top, (node) => node.isOpen);
  }

  /** Loads a call's children anew, or a part of what an unread row stands for. */
  async load(node: Branch, page: Page) {
    while (node.loading) await node.loading;
    const { row, parent } = node;
    const fetch = async () => {
      if (row?.kind === "unread" && parent) {
        const range = { ...page, from: row.key, until: row.until };
        place(parent, await this.source.rows(callOf(parent)?.id, range, this.abort.signal), [node as TreeNode]);
      } else place(node, await this.source.rows(callOf(node)?.id, page, this.abort.signal));
    };
    node.loading = fetch().finally(() => {
      node.loading = undefined;
      this.redraw();
      this.onLoaded?.();
    });
    this.redraw();
    await node.loading;
  }

  async open(node: TreeNode) {
    if (!callOf(node)?.has_children) return;
    node.isOpen = true;
    if (node.children) this.redraw();
    else await (node.loading ?? this.load(node, {}));
  }

  close(node: TreeNode) {
    node.isOpen = false;
    this.redraw();
  }

  /** Level by level. Returns whether that was all. */
  async openAll(top: TreeNode): Promise<boolean> {
    const waiting = [top];
    for (const node of waiting) {
      if (waiting.length > MAX_OPENED_AT_ONCE) return false;
      await this.open(node);
      waiting.push(...(node.children ?? []));
    }
    return true;
  }

  closeAll(top: TreeNode) {
    for (const node of descendants(top, () => true)) node.isOpen = false;
    this.close(top);
  }

  /** Opens the way to a call and puts the cursor on it, or on the nearest call around it that this tree has. */
  async reveal(path: Path): Promise<"shown" | "folded" | "overtaken"> {
    this.sought = path;
    const [id, onPath] = [path.ids.at(-1), new Set<string | undefined>(path.ids)];
    const isOvertaken = () => this.sought !== path || this.abort.signal.aborted;
    const nextUnder = (node: Branch) => node.children?.find((child) => onPath.has(callOf(child)?.id));
    await this.ready;
    let node: Branch = this.top;
    while (callOf(node)?.id !== id && !isOvertaken()) {
      // Only rows that came as a page can be asked for again, with the call among them.
      const canAsk = !node.children || node.children.some(isOfPage);
      if (!nextUnder(node) && canAsk) await this.load(node, { toward: id });
      const next = nextUnder(node);
      if (!next) break;
      node = next;
    }
    if (isOvertaken()) return "overtaken";
    if (node.row) this.select(node as TreeNode);
    return callOf(node)?.id === id ? "shown" : "folded";
  }

  select(node: TreeNode) {
    this.sought = undefined;
    batch(() => {
      let wasHidden = false;
      for (let around: Branch | undefined = node.parent; around; around = around.parent) {
        [wasHidden, around.isOpen] = [wasHidden || !around.isOpen, true];
      }
      if (wasHidden) this.redraw();
      this.cursor.value = node;
    });
  }

  /** Catches up with a tape that has grown. */
  refresh(): Promise<void> {
    if (this.isRefreshDue) return Promise.resolve();
    this.isRefreshDue = true;
    const run = async () => {
      await this.ready;
      this.isRefreshDue = false;
      await this.refreshUnder(this.top);
      this.redraw();
    };
    this.refreshed = this.refreshed.then(run, run);
    return this.refreshed;
  }

  /** Of many children only the last can have changed; and nothing has under a call whose own row is the same. */
  private async refreshUnder(parent: Branch) {
    const { children } = parent;
    const last = children?.at(-1);
    if (!children || parent.loading || last?.row.kind === "unread") return;
    const isLong = children.length >= PAGE_ROWS || children.some(({ row }) => row.kind === "unread");
    const tail = last && isLong && isOfPage(last) ? last : undefined;
    const before = new Map(children.map((child) => [child, callOf(child)]));
    place(
      parent,
      await this.source.rows(callOf(parent)?.id, { from: tail?.row.key }, this.abort.signal),
      tail && [tail],
    );
    for (const [child, was] of before) {
      const now = callOf(child);
      const hasChanged = was?.ending === "unfinished" || was?.calls !== now?.calls;
      if (hasChanged && !child.row.children) await this.refreshUnder(child);
    }
  }
}
