// What the summary says of the tapes themselves.

import { bytes, count, plural, sum } from "../format";
import type { TapeInfo } from "../server/answers";
import { Card } from "./Report";

const dateOf = ({ started }: TapeInfo) =>
  new Date(started).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export function Title({ tapes }: { tapes: TapeInfo[] }) {
  const [first, isAlone] = [tapes[0], tapes.length === 1];
  if (!first) return null;
  return (
    <header class="title">
      <h2>{isAlone ? first.main_class || "Unknown main class" : plural(tapes.length, "tape")}</h2>
      <p class="facts">
        {isAlone && first.tape && <span>{first.tape}</span>}
        <span>{dateOf(first)}</span>
        <span>Java {[...new Set(tapes.map((tape) => tape.java_version))].join(", ")}</span>
        {isAlone && <span>pid {first.pid}</span>}
        <span>{bytes(sum(tapes.map((tape) => tape.bytes)))}</span>
      </p>
    </header>
  );
}

export const Tapes = ({ tapes }: { tapes: TapeInfo[] }) => (
  <Card title="Tapes">
    {tapes.map((tape) => (
      <p key={tape.tape} class="entry">
        <span class="code clipped" title={`${tape.main_class}, pid ${tape.pid}`}>
          {tape.tape}
        </span>
        <span class="faint nowrap">
          {tape.tests > 0 && `${plural(tape.tests, "test")}, ${count(tape.failed_tests)} failed · `}
          {plural(tape.calls, "call")} · {dateOf(tape)}
        </span>
      </p>
    ))}
  </Card>
);
