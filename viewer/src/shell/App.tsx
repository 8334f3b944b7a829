import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";

import { FlameView } from "../charts/FlameView";
import { TimelineView } from "../charts/TimelineView";
import { DiffView } from "../diff/DiffView";
import { plural } from "../format";
import { completed, tapeNameOf } from "../ids";
import { adjust, go, hrefOf, inTree, place } from "../place";
import { Recordings } from "../recordings/Recordings";
import { ExceptionsView } from "../reports/ExceptionsView";
import { SqlView } from "../reports/SqlView";
import { StatsView } from "../reports/StatsView";
import { SummaryView } from "../reports/SummaryView";
import { wantedStep } from "../search/CallList";
import { Hits } from "../search/Hits";
import { ObjectLife } from "../search/ObjectLife";
import { SearchField } from "../search/SearchField";
import type { Path } from "../server/answers";
import { ask } from "../server/ask";
import { useAnswer } from "../server/useAnswer";
import { lostContact, tapes } from "../server/tapes";
import { TreeView } from "../tree/TreeView";
import { NOT_ASKING } from "../why/questions";
import { Icon } from "../widgets/Icon";
import { Pane } from "../widgets/Pane";
import { Failure, Waiting } from "../widgets/states";
import { Toast } from "../widgets/toast";
import { ALL_KEYS, Help } from "./Help";
import { useShortcuts } from "./shortcuts";
import { isMine, setLens, setWeight, topOnShow } from "./switches";
import { NothingSelected, TapeStatus } from "./TapeStatus";
import { ThemeButton } from "./ThemeButton";

const VIEWS: [string, string, (props: { call: string; path: Path }) => JSX.Element][] = [
  ["", "Tree", TreeView],
  ["summary", "Summary", SummaryView],
  ["exceptions", "Exceptions", ExceptionsView],
  ["sql", "SQL", SqlView],
  ["methods", "Methods", StatsView],
  ["flames", "Flame graph", FlameView],
  ["timeline", "Timeline", TimelineView],
  ["diff", "Diff", DiffView],
];

/** The id of a call that exists goes there. Anything else, such as the number 1.5, is searched for. */
async function search(text: string, step: 1 | -1) {
  const { find, call = "" } = place.peek();
  const tape = tapeNameOf(call);
  const id = /^(.+:)?\d+\.\d+$/.test(text) && completed(tape === null || text.includes(":") ? text : `${tape}:${text}`);
  const exists = id && text !== find && (await ask("row", { call: id }).then(Boolean, () => false));
  if (exists) go(inTree(id));
  else {
    if (text !== find) go({ find: text || undefined, object: undefined, in: undefined });
    wantedStep.value = text ? step : 0;
  }
}

export function App() {
  const { view = "", call, find, object, weight, scope, why } = place.value;
  const View = VIEWS.find(([name]) => name === view)?.[2] ?? TreeView;
  const [first, ...others] = tapes.value;
  const title = others.length > 0 ? plural(others.length + 1, "tape") : first?.path.split(/[/\\]/).at(-1);
  useEffect(() => void (document.title = title ? `${title} · Calltape` : "Calltape"), [title]);
  const { data: current, latest: path, error } = useAnswer("path", call ? { call } : undefined);
  useLayoutEffect(() => void (topOnShow.value = path?.top), [path]);
  // Call 1 of a recording that has no root is answered with its first.
  const found = current?.ids.at(-1) ?? call;
  useLayoutEffect(() => {
    if (found !== call) adjust({ call: found });
  }, [found, call]);
  useShortcuts({
    ...Object.fromEntries(VIEWS.map(([name], index) => [index + 1, () => go({ view: name })])),
    m: () => setLens(isMine() ? "" : "mine"),
    w: () => setWeight(weight ? "" : "time"),
    t: () => go({ scope: scope ? "" : "tree", zoom: undefined }),
    r: () => document.querySelector<HTMLElement>(".recordings")?.focus(),
    Escape: () => go(why && View === TreeView ? NOT_ASKING : { find: undefined, object: undefined, in: undefined }),
  });
  return (
    <>
      <header class="top">
        <h1 title={tapes.value.map(({ path }) => path).join("\n")}>
          <Icon name="tape" /> Calltape <span class="faint clipped">{title}</span>
        </h1>
        <nav aria-label="Views">
          {VIEWS.map(([name, caption, Shown], index) => (
            <a
              key={name}
              href={hrefOf({ view: name })}
              aria-current={Shown === View && "page"}
              title={`Key ${index + 1}`}
            >
              {caption}
            </a>
          ))}
        </nav>
        <TapeStatus />
        <SearchField
          placeholder="Search names and values"
          value={find}
          onSearch={(text, step) => void search(text, step)}
        />
        <ThemeButton />
        <Help keys={ALL_KEYS} />
      </header>
      {lostContact.value && (
        <div class="banner" role="alert">
          {lostContact.value}
        </div>
      )}
      {first ? (
        <div class="workspace">
          <Pane label="List of recordings" side="left" size={280}>
            <Recordings />
          </Pane>
          <main class="column grow">
            {error !== undefined ? (
              <Failure message={error}>Choose a recording on the left.</Failure>
            ) : !call ? (
              <NothingSelected />
            ) : path ? (
              <View call={call} path={path} />
            ) : (
              <Waiting />
            )}
          </main>
          {(object ?? find) && (
            <Pane label="Side panel" side="right" size={340}>
              {object ? <ObjectLife object={object} /> : <Hits text={find ?? ""} />}
            </Pane>
          )}
        </div>
      ) : (
        !lostContact.value && <Waiting />
      )}
      <Toast />
    </>
  );
}
