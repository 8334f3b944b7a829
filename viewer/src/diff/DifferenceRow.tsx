import { diffArrays } from "diff";

import { simpleName } from "../format";
import type { Difference } from "../server/answers";

/** A value is quoted from this many characters before the place where the two part. */
const CONTEXT = 28;
const MAX_COMPARED = 2000;

function headline({ kind, part }: Difference): string {
  switch (kind) {
    case "value":
      return `${part} differs`;
    case "outcome":
      return "outcome differs";
    case "only_in_a":
    case "only_in_b":
      return `${part} only in ${kind.slice(-1).toUpperCase()}`;
    case "order":
      return ["call", "write", "catch"].includes(part) ? `${part} at another place` : `${part} in another order`;
    case "volatile":
      return `${part} differs only in a UUID or a time`;
  }
}

/** Both texts in pieces, each with whether the other lacks it. Identities differ between any two runs, and do not count. */
function compare(a: string, b: string): [string, boolean][][] {
  const wordsOf = (text: string) => text.slice(0, MAX_COMPARED).match(/@[0-9a-f]+|[\p{L}\d_$]+|./gsu) ?? [];
  const sides = [wordsOf(a), wordsOf(b)] as const;
  const comparator = (left: string, right: string) => left === right || (left.startsWith("@") && right.startsWith("@"));
  const changes = diffArrays(sides[0].slice(), sides[1].slice(), { comparator });
  return sides.map((words, side) =>
    changes
      .filter(({ added, removed }) => !(side === 0 ? added : removed))
      .map(({ count, added, removed }) => [words.splice(0, count).join(""), added || removed]),
  );
}

export function DifferenceRow({ difference }: { difference: Difference }) {
  const { a, b } = difference;
  const call = a ?? b;
  const sides = compare(a?.value ?? a?.text ?? "", b?.value ?? b?.text ?? "");
  return (
    <>
      <span class="heading clipped">
        <strong class={call?.own ? "own" : undefined}>{call && `${simpleName(call.class)}.${call.method}`}</strong>{" "}
        <span class="faint">{headline(difference)}</span>
      </span>
      {sides.map((pieces, side) => (
        <span
          key={side}
          class={`code clipped version ${side === 0 ? "a" : "b"}`}
          title={pieces.map(([text]) => text).join("")}
        >
          {pieces.map(([text, differs], index) => {
            const isLongLead = index === 0 && pieces.length > 1 && text.length > CONTEXT;
            return differs ? <mark key={index}>{text}</mark> : isLongLead ? `…${text.slice(-CONTEXT)}` : text;
          })}
        </span>
      ))}
    </>
  );
}
