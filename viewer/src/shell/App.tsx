import { useEffect } from "preact/hooks";

import { fileName, plural } from "../format";
import { go, hrefOf, place } from "../place";
import { search } from "../search/search";
import { SearchField } from "../search/SearchField";
import { lostContact, tapes, version } from "../server/tapes";
import { Icon } from "../widgets/Icon";
import { Empty, Waiting } from "../widgets/states";
import { Toast } from "../widgets/toast";
import { ALL_KEYS, Help } from "./Help";
import { useShortcuts } from "./shortcuts";
import { isMine, nextWeight, setLens } from "./switches";
import { TapeStatus } from "./TapeStatus";
import { ThemeButton } from "./ThemeButton";
import { freshStarts, TurnoverNews } from "./Turnover";
import { viewOnShow, VIEWS } from "./views";
import { Workspace } from "./Workspace";

export function App() {
  const { find, scope } = place.value;
  const [first, ...others] = tapes.value;
  const title = others.length > 0 ? plural(others.length + 1, "tape") : first && fileName(first.path);
  useEffect(() => void (document.title = title ? `${title} · Calltape` : "Calltape"), [title]);
  useShortcuts({
    ...Object.fromEntries(VIEWS.map(([name], index) => [index + 1, () => go({ view: name })])),
    m: () => setLens(isMine() ? "" : "mine"),
    w: nextWeight,
    t: () => go({ scope: scope ? "" : "tree", zoom: undefined }),
  });
  return (
    <>
      <header class="top">
        <h1 title={tapes.value.map(({ path }) => path).join("\n")}>
          <Icon name="tape" /> <span>Calltape</span> <span class="faint clipped">{title}</span>
        </h1>
        <nav aria-label="Views">
          {VIEWS.map(([name, caption, View], index) => (
            <a
              key={name}
              href={hrefOf({ view: name })}
              aria-current={View === viewOnShow() && "page"}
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
      <TurnoverNews />
      {first ? (
        <Workspace key={freshStarts.value} />
      ) : version.value > 0 ? (
        <Empty title="There is no tape now">
          The next run will appear here. A run that passes leaves none, unless it has --keep-tapes all.
        </Empty>
      ) : (
        !lostContact.value && <Waiting />
      )}
      <Toast />
    </>
  );
}
