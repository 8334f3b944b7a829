// All that a link can restore lives in the URL's fragment. An absent key is its default.

import { signal } from "@preact/signals";

import { completed } from "./ids";

export interface Place {
  view?: string;
  theme?: string;
  /** The selected call, and the call that the tree begins at if that is not its recording's root. */
  call?: string;
  root?: string;
  /** "mine" for the user's own code. The tree has "outline" and "failure" too. */
  lens?: string;
  hide?: string;
  /** "time", or in the flame graph "wall" too. */
  weight?: string;
  /** The rows of the tree that have been opened, and with a minus those that have been closed. */
  open?: string;
  panel?: string;
  /** Within the selected call: the index of the current visit, or else a line whose last visit that is. */
  visit?: string;
  line?: string;
  /** Of that line's visits, the one that threw or caught this is meant: the first after this callee, if one is named. */
  exception?: string;
  after?: string;
  /** "failure" moves the selection on to where that call failed. */
  seek?: string;
  decompiled?: string;
  /** The call that the open trail begins in, and the name or the place of its value. */
  why?: string;
  about?: string;
  at?: string;
  /** Of the list of recordings. */
  order?: string;
  only?: string;
  name?: string;
  /** Of the search. */
  find?: string;
  regex?: string;
  case?: string;
  /** Set for the tree on show instead of all tapes. */
  within?: string;
  /** The object that is followed, and a call of its tape. */
  object?: string;
  in?: string;
  /** Of the reports: "tree" for the tree on show instead of all tapes. */
  scope?: string;
  by?: string;
  sort?: string;
  filter?: string;
  /** The flame that fills the width, and the call that the graph was narrowed to then. */
  zoom?: string;
  zoomIn?: string;
  /** The stretch of the timeline, and the tree that was on show when it was chosen. */
  from?: string;
  to?: string;
  stretchIn?: string;
  /** Of the diff. */
  a?: string;
  b?: string;
  difference?: string;
}

/** Browsers ignore a page that rewrites its URL as fast as a held key repeats. */
const REWRITE_DELAY_MS = 100;

function read(): Place {
  const found: Place = Object.fromEntries(
    [...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value),
  );
  return { ...found, call: found.call && completed(found.call), root: found.root && completed(found.root) };
}

export const place = signal(read());
let rewrite: number | undefined;

// The theme is no step to go back over.
addEventListener("popstate", () => {
  place.value = { ...read(), theme: place.peek().theme };
  writeUrl();
});

function fragment(of: Place): string {
  const entries = (Object.entries(of) as [string, string | undefined][]).filter(([, value]) => value);
  return `#${new URLSearchParams(entries as [string, string][]).toString().replace(/%3A|%2C/g, decodeURIComponent)}`;
}

const NOWHERE_WITHIN: Place = {
  visit: undefined,
  line: undefined,
  exception: undefined,
  after: undefined,
  seek: undefined,
};

/** A visit or a line means nothing in another call, nor do the open rows under another lens. */
function changed(from: Place, changes: Place): Place {
  const differs = (key: keyof Place) => key in changes && changes[key] !== from[key];
  return {
    ...from,
    ...((differs("call") || "visit" in changes) && NOWHERE_WITHIN),
    ...(differs("lens") && { open: undefined }),
    ...changes,
  };
}

export const hrefOf = (changes: Place) => fragment(changed(place.value, changes));

function writeUrl() {
  clearTimeout(rewrite);
  history.replaceState(null, "", fragment(place.peek()));
}

/** A step that the Back button undoes. */
export function go(changes: Place) {
  writeUrl();
  place.value = changed(place.peek(), changes);
  if (fragment(place.peek()) !== (location.hash || "#")) history.pushState(null, "", fragment(place.peek()));
}

// The browser would follow a link only later, by when an adjustment may have overwritten it.
addEventListener("click", (event) => {
  const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!href || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  writeUrl();
  history.pushState(null, "", href);
  place.value = read();
});

/** A change too small to go back to. */
export function adjust(changes: Place) {
  place.value = changed(place.peek(), changes);
  clearTimeout(rewrite);
  rewrite = window.setTimeout(writeUrl, REWRITE_DELAY_MS);
}

/** What shows a call in the tree. */
export const inTree = (call: string): Place => ({ view: undefined, call });

export const atVisit = (call: string, visit?: number | null): Place => ({ ...inTree(call), visit: visit?.toString() });

export const atLine = (call: string, line?: number, exception?: string, after?: string): Place => ({
  ...atVisit(call),
  line: line ? String(line) : undefined,
  exception,
  after,
});

/** What shows a failed test, and the line at which it failed. */
export const atFailure = (test: string): Place => ({ ...atVisit(test), root: test, lens: "failure", seek: "failure" });

export const flag = (isSet: boolean) => (isSet ? "1" : undefined);
