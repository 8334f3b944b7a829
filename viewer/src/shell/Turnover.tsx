// What the page does and says when tapes go and come, as when the tests are run again.

import { signal } from "@preact/signals";

import { plural } from "../format";
import { tapeNameOf } from "../ids";
import { adjust, type Place, place } from "../place";
import { tapeOf, tapes, type Turnover } from "../server/tapes";
import { NOT_ASKING } from "../why/questions";
import { IconButton } from "../widgets/Icon";
import { tell } from "../widgets/toast";

const IDS = ["call", "root", "why", "in", "a", "b", "zoomIn", "stretchIn"] as const;

/** For each id in a place: what goes when its tape does. */
const DEPENDENTS: [keyof Place, Place][] = [
  ["call", { call: undefined, root: undefined, open: undefined, zoom: undefined, from: undefined, to: undefined }],
  ["why", NOT_ASKING],
  ["in", { in: undefined, object: undefined }],
  ["a", { a: undefined, difference: undefined }],
  ["b", { b: undefined, difference: undefined }],
];

const AS_IT_PASSED = "as happens when all tests of a JVM pass";

const news = signal<string>();
/** Since a tape last came. A build clears the old ones long before its tests begin. */
let removed = 0;
let hasLostRun = false;

/** Rises when the tape on show has gone. */
export const freshStarts = signal(0);

/** For a tape that is no longer alone. The selected call stays the same one, so its line does too. */
function putNameInIds(name: string) {
  const before = place.peek();
  // An answer may have named a call of the new tape already.
  const nameless = IDS.filter((key) => before[key] && tapeNameOf(before[key]) === null);
  const named = nameless.map((key) => [key, `${name}:${before[key] ?? ""}`] as const);
  adjust({ ...before, ...Object.fromEntries(named) });
}

export function followTurnover({ gone, come, all }: Turnover) {
  const isGone = (id: string | undefined) => id !== undefined && gone.some((tape) => tape === tapeOf(id));
  const wasOnShow = isGone(place.peek().call) || gone.length === tapes.peek().length;
  for (const [key, dependents] of DEPENDENTS) if (isGone(place.peek()[key])) adjust(dependents);
  if (wasOnShow) freshStarts.value++;
  const alone = tapes.peek().find((tape) => tape.name === null && !gone.includes(tape));
  const name = all.find(({ path }) => path === alone?.path)?.name;
  if (name) putNameInIds(name);

  // Such a tape was of the run that is under way, so no later one replaces it.
  const ended = gone.filter((tape) => tape.has_writer).length;
  removed += gone.length - ended;
  const time = new Date().toLocaleTimeString("en-GB");
  if (come.length > 0 && removed > 0) news.value = `A new run replaced ${plural(removed, "tape")} at ${time}.`;
  else if (gone.length > ended) news.value = `${plural(removed, "tape")} went away at ${time}.`;
  else if (ended > 0 && wasOnShow) news.value = `The tape on show was removed at ${time}, ${AS_IT_PASSED}.`;
  else if (ended > 0) tell(`A tape was removed, ${AS_IT_PASSED}`);
  else if (hasLostRun) news.value = `A new run is on show since ${time}.`;
  else tell(`The list has ${plural(come.length, "new tape")}`);
  if (come.length > 0) [removed, hasLostRun] = [0, false];
  else hasLostRun ||= wasOnShow;
}

export function TurnoverNews() {
  return (
    <div class="news" role="status">
      {news.value}
      {news.value && <IconButton icon="close" label="Dismiss" onClick={() => (news.value = undefined)} />}
    </div>
  );
}
