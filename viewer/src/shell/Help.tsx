import { useRef } from "preact/hooks";

import { IconButton } from "../widgets/Icon";
import { useShortcuts } from "./shortcuts";

/** Headings, each with keys and what they do. */
export type KeyList = Record<string, [string, string][]>;

export const TREE_KEYS: [string, string][] = [
  ["↑ ↓", "Move; also k and j"],
  ["← →", "Close and open; with Shift, all under it"],
  ["Home End", "First and last sibling"],
  ["c C", "Copy the row, or the subtree"],
];

export const ALL_KEYS: KeyList = {
  Anywhere: [
    ["1–8", "The views, in their order"],
    ["/", "Search; an id such as 1.7 goes to that call"],
    ["n N", "Next and previous hit or use"],
    ["r", "To the recordings; Enter comes back"],
    ["m", "My code or everything"],
    ["w", "Weigh by calls or time"],
    ["t", "Report on the selected tree or on all"],
    ["d", "Light or dark"],
    ["Esc", "Leave a field; close the trail or the side panel"],
  ],
  Tree: [
    ...TREE_KEYS,
    ["p", "Open the heaviest path"],
    ["e E", "To an exception's origin, then its causes'; to its catcher"],
    ["o", "Follow the call's first object"],
    ["f F", "Focus on the call, and undo that"],
    ["x X", "Hide the call's package, or show all"],
    ["s", "Source or ancestors"],
    ["a b", "Take the call as a side of the diff"],
  ],
  "Lines of a call": [
    [". ,", "Step forward and back"],
    ["i u", "Into the line’s call, or out to the caller"],
    ["> <", "Next and previous iteration"],
    ["y", "Ask why of the line’s last value"],
  ],
  "Reports and pictures": [
    ["↑ ↓ ← →", "Move"],
    ["Enter", "Show it in the tree"],
    ["+ - 0", "Zoom in, out, and all the way out"],
  ],
};

export function Help({ keys }: { keys: KeyList }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, close] = [() => dialog.current?.showModal(), () => dialog.current?.close()];
  useShortcuts({ "?": open });
  return (
    <>
      <IconButton icon="keys" label="Keys (?)" onClick={open} />
      <dialog ref={dialog} aria-label="Keys" onClick={(event) => event.target === dialog.current && close()}>
        <header class="toolbar">
          <h2>Keys</h2>
          <span class="push" />
          <IconButton icon="close" label="Close" onClick={close} />
        </header>
        <div class="keys">
          {Object.entries(keys).map(([heading, list]) => (
            <section key={heading}>
              <h3>{heading}</h3>
              {list.map(([names, effect]) => (
                <p key={names}>
                  <span>
                    {names.split(" ").map((name) => (
                      <kbd key={name}>{name}</kbd>
                    ))}
                  </span>
                  {effect}
                </p>
              ))}
            </section>
          ))}
        </div>
      </dialog>
    </>
  );
}
