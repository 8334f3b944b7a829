import { useEffect, useRef, useState } from "preact/hooks";

import { nameOf, simpleName } from "../format";
import { withoutTape } from "../ids";
import { flag, go, place } from "../place";
import type { Hit, Rows } from "../server/answers";
import { ask, type Parameters } from "../server/ask";
import { useAnswer } from "../server/useAnswer";
import { rootOnShow } from "../shell/switches";
import { CallLink, Segments } from "../widgets/controls";
import { IconButton } from "../widgets/Icon";
import { Await, Empty } from "../widgets/states";
import { attempt } from "../widgets/toast";
import { CallList } from "./CallList";
import { idIn } from "./search";

const CONTEXT = 14;

export function Hits({ text }: { text: string }) {
  const { regex, case: mindsCase, within, root } = place.value;
  const parameters = { text, regex, case: mindsCase, under: within && rootOnShow() };
  const answer = useAnswer("find", parameters);
  const id = idIn(text);
  const named = useAnswer("row", id ? { call: id } : undefined).data;
  return (
    <>
      <header class="toolbar">
        <Segments
          label="Search in"
          options={[
            ["", "Everywhere"],
            ["tree", root ? `Under ${withoutTape(root)}` : "This tree"],
          ]}
          value={within}
          onChange={(under) => go({ within: under || undefined })}
        />
        <span class="group">
          <button
            class="quiet"
            aria-pressed={!!mindsCase}
            title="Letter case matters"
            onClick={() => go({ case: flag(!mindsCase) })}
          >
            Aa
          </button>
          <button
            class="quiet code"
            aria-pressed={!!regex}
            title="Regular expression"
            onClick={() => go({ regex: flag(!regex) })}
          >
            .*
          </button>
        </span>
        <span class="push" />
        <IconButton icon="close" label="Close the search (Esc)" onClick={() => go({ find: undefined })} />
      </header>
      {named?.kind === "call" && (
        <CallLink id={named.id} class="toolbar named-call">
          <span class="link">Call {withoutTape(named.id)}</span>
          <span class="code clipped">{nameOf(named)}</span>
        </CallLink>
      )}
      <Await answer={answer}>
        {(hits) =>
          hits.total === 0 ? (
            <Empty title={`“${text}” was not found`}>
              Names and all recorded values are searched. A number has to match as a whole.
            </Empty>
          ) : (
            <HitList key={answer.request} first={hits} parameters={parameters} />
          )
        }
      </Await>
    </>
  );
}

function HitList({ first, parameters }: { first: Rows<Hit>; parameters: Parameters }) {
  // A later page's total is that of the hits from it on.
  const [later, setLater] = useState<Rows<Hit>>();
  const [abort] = useState(() => new AbortController());
  useEffect(() => () => abort.abort(), []);
  const rows = [...first.rows, ...(later?.rows ?? [])];
  const askedAfter = useRef<string>(undefined);
  const loadMore = () => {
    const after = rows.at(-1)?.id;
    if (askedAfter.current === after) return;
    askedAfter.current = after;
    const more = ask("find", { ...parameters, after }, abort.signal);
    const add = (page: Rows<Hit>) =>
      setLater({ rows: [...(later?.rows ?? []), ...page.rows], total: rows.length + page.total });
    attempt(more.then(add));
  };
  return (
    <CallList
      label="Hits"
      noun="hit"
      rows={rows}
      total={later?.total ?? first.total}
      loadMore={loadMore}
      row={(hit) => <HitRow hit={hit} />}
    />
  );
}

function HitRow({ hit }: { hit: Hit }) {
  const { part = "", text = "" } = hit.matches[0] ?? {};
  const [start, end] = rangeOfMatch(text);
  return (
    <>
      <span class={hit.own ? "title own clipped" : "title clipped"}>
        {hit.class === "dev.calltape.Calltape" ? hit.test : `${simpleName(hit.class)}.${hit.method}`}
      </span>
      <span class="id">{withoutTape(hit.id)}</span>
      <span class="detail clipped">
        <span class="badge">{part}</span>{" "}
        <span class="code">
          {start > CONTEXT ? `…${text.slice(start - CONTEXT, start)}` : text.slice(0, start)}
          <mark>{text.slice(start, end)}</mark>
          {text.slice(end, end + 200)}
        </span>
      </span>
    </>
  );
}

function rangeOfMatch(text: string): [number, number] {
  const { find = "", regex, case: mindsCase } = place.value;
  try {
    const found = new RegExp(regex ? find : find.replace(/\W/g, "\\$&"), mindsCase ? "" : "i").exec(text);
    return found ? [found.index, found.index + found[0].length] : [0, 0];
  } catch {
    // The server's expressions have some syntax that a browser's lack.
    return [0, 0];
  }
}
