import { useEffect } from "preact/hooks";

import { count, fileName, nameOf, plural } from "../format";
import { completed, withoutTape } from "../ids";
import { adjust, go, inTree, place } from "../place";
import { useFocusOnArrival } from "../reports/Report";
import type { Difference, Path } from "../server/answers";
import { tapeOf, tapes } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { isMine, LensSwitch } from "../shell/switches";
import { rowActions } from "../tree/rowActions";
import { Tree } from "../tree/Tree";
import { rootOf, useTree } from "../tree/useTree";
import { CallLink } from "../widgets/controls";
import { Pane } from "../widgets/Pane";
import { Await, Empty } from "../widgets/states";
import { attempt } from "../widgets/toast";
import { VirtualList } from "../widgets/VirtualList";
import { DifferenceRow } from "./DifferenceRow";

const ROW_PX = 50;

export function DiffView() {
  const listed = useAnswer("recordings", { offset: 0 });
  const wholeTapes = tapes.value.flatMap(({ name, error }) =>
    name && !error ? [[`${name}:`, "the whole tape"] as const] : [],
  );
  const recordings = (listed.data?.rows ?? []).map(({ call }) => [call.id, nameOf(call)] as const);
  const runs = [...(wholeTapes.length > 1 ? wholeTapes : []), ...recordings];
  const { a = runs[0]?.[0], b = runs.find(([id]) => id !== a)?.[0] } = place.value;
  const answer = useAnswer("diff", a && b ? { a, b, own: isMine() } : undefined);
  const field = (side: "a" | "b", value = "") => (
    <label class="side">
      <span class={`badge ${side}`}>{side.toUpperCase()}</span>
      <input
        aria-label={`Side ${side.toUpperCase()}`}
        list="runs"
        placeholder="An id, such as 2.1"
        key={value}
        defaultValue={value}
        onChange={({ currentTarget }) =>
          go({ a, b, [side]: currentTarget.value.trim() || undefined, difference: undefined })
        }
      />
    </label>
  );
  return (
    <>
      <div class="toolbar">
        <LensSwitch />
        {field("a", a)}
        {field("b", b)}
        <datalist id="runs">
          {runs.map(([id, caption]) => (
            <option key={id} value={id} label={caption} />
          ))}
        </datalist>
        {answer.data && (
          <span class="faint push">
            {plural(answer.data.total, "difference")} in {plural(answer.data.calls, "call")}
            {answer.data.total > answer.data.rows.length && `; the first ${count(answer.data.rows.length)} are listed`}
          </span>
        )}
      </div>
      {a && b && (
        <div class="compared" role="group" aria-label="Compared">
          <RunName side="a" run={a} />
          <RunName side="b" run={b} />
        </div>
      )}
      {a && b ? (
        <Await answer={answer}>
          {({ rows, calls, gaps }) =>
            rows.length === 0 ? (
              <Empty
                title={`No difference in ${gaps.length > 0 ? "what was recorded of " : ""}${plural(calls, "call")}`}
              >
                Identities and hash codes are ignored.
              </Empty>
            ) : (
              <Differences rows={rows} sides={[a, b]} />
            )
          }
        </Await>
      ) : (
        listed.data && (
          <Empty title="Choose two runs to compare">
            Type their ids above, or select a call in the tree and press a, then another and press b. To compare whole
            tapes, give calltape view both.
          </Empty>
        )
      )}
    </>
  );
}

function RunName({ side, run }: { side: string; run: string }) {
  const [tape, isWhole] = [tapeOf(run), run.endsWith(":")];
  const row = useAnswer("row", isWhole ? undefined : { call: completed(run) }).data;
  if (!tape || !(row ?? (isWhole && [`${tape.name}:`, ":"].includes(run)))) return <p />;
  // A name has the folders that tell it from the others.
  const file = tape.name === null ? fileName(tape.path) : `${tape.name}.tape`;
  return (
    <p title={tape.path}>
      <span class={`badge ${side}`}>{side.toUpperCase()}</span> <strong>{file}</strong>{" "}
      <span class="faint clipped">{row?.kind === "call" ? nameOf(row) : "as a whole"}</span>
    </p>
  );
}

function Differences({ rows, sides }: { rows: Difference[]; sides: [string, string] }) {
  const cursor = rows[Number(place.value.difference)] ? Number(place.value.difference) : 0;
  useFocusOnArrival();
  // A call that only one side has leaves the other where it last was.
  const latest = (side: "a" | "b") =>
    (rows.slice(0, cursor + 1).findLast((row) => row[side]) ?? rows.find((row) => row[side]))?.[side]?.id;
  return (
    <>
      <VirtualList
        role="listbox"
        label="Differences"
        class="differences"
        count={rows.length}
        rowHeight={ROW_PX}
        cursor={cursor}
        cursorKey={cursor}
        onCursor={(index) => adjust({ difference: String(index) })}
        onActivate={(index) => go(inTree((rows[index]?.a ?? rows[index]?.b)?.id ?? ""))}
        row={(index) => rows[index] && <DifferenceRow difference={rows[index]} />}
      />
      <Pane label="Both trees" side="bottom" size={Math.round(innerHeight * 0.45)}>
        <div class="halves">
          {(["a", "b"] as const).map((side, index) => {
            const run = sides[index] ?? "";
            const call = latest(side) ?? completed(run.endsWith(":") ? `${run}1` : run);

            return <Side key={side} side={side} run={completed(run)} call={call} isAbsent={!rows[cursor]?.[side]} />;
          })}
        </div>
      </Pane>
    </>
  );
}

function OpenedTree({ label, path, run }: { label: string; path: Path; run: string }) {
  const model = useTree(rootOf(path, run), path.top, isMine() ? "mine" : undefined);
  useEffect(() => attempt(model.reveal(path)), [model, path.ids.at(-1)]);
  return <Tree model={model} label={label} byTime={false} isTimed={false} actions={rowActions} />;
}

function Side({ side, run, call, isAbsent }: { side: string; run: string; call: string; isAbsent: boolean }) {
  const path = useAnswer("path", { call }).latest;
  const name = side.toUpperCase();
  return (
    <div class="column grow">
      <header class="toolbar">
        <span class={`badge ${side}`}>{name}</span>
        <span class="faint">{isAbsent ? "does not have this call" : withoutTape(call)}</span>
        <CallLink id={call} class="link push">
          Show in the tree
        </CallLink>
      </header>
      {path && <OpenedTree label={`Calls of ${name}`} path={path} run={run} />}
    </div>
  );
}
